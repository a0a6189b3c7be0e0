package hlab.hive;

import java.io.File;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.session.SessionState.ResourceType;

/**
 * After ADD FILE, a map join's small table is read in a JVM of its own, as Hive does by default.
 * Only there are the added files in the working folder, where a script or a function expects them.
 */
public final class AddedFiles implements ExecuteWithHookContext {
  @Override
  public void run(HookContext query) {
    HiveConf conf = query.getConf();
    if (!Utilities.getResourceFiles(conf, ResourceType.FILE).isEmpty()) {
      conf.setBoolVar(ConfVars.SUBMITLOCALTASKVIACHILD, true);
    }
    if (conf.getVar(ConfVars.HIVE_HADOOP_CLASSPATH) == null) {
      conf.setVar(ConfVars.HIVE_HADOOP_CLASSPATH, ":" + new File(conf.getJar()).getParent() + "/*");
    }
  }
}
