package hlab.client;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.shell.CommandFactory;
import org.apache.hadoop.fs.shell.FsCommand;
import org.apache.hadoop.fs.shell.ParallelPut;
import org.apache.hadoop.util.ToolRunner;

/** Hadoop's FsShell, with {@link ParallelPut}. */
final class Shell extends FsShell {
  @Override
  protected void registerCommands(CommandFactory commands) {
    commands.registerCommands(FsCommand.class);
    commands.addClass(ParallelPut.class, "-put");
    commands.addClass(ParallelPut.FromLocal.class, "-copyFromLocal");
  }

  static void runAndExit(String[] arguments) throws Exception {
    Shell shell = new Shell();
    shell.setConf(new Configuration());
    int status;
    try {
      status = ToolRunner.run(shell, arguments);
    } finally {
      shell.close();
    }
    System.exit(status);
  }
}
