package hlab.release;

import java.io.File;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.Shell.CommandExecutor;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;

public abstract class BaseExecutor extends DefaultContainerExecutor {
  protected abstract CommandExecutor insteadOf(
      CommandExecutor cold, String name, Path pidFile, Resource size, File folder, Map<String, String> variables);

  @Override
  protected CommandExecutor buildCommandExecutor(
      String wrapper, String name, String user, Path pidFile, Resource size, File folder,
      Map<String, String> variables, String[] numa) {
    CommandExecutor cold =
        super.buildCommandExecutor(wrapper, name, user, pidFile, size, folder, variables, numa);
    return numa != null && numa.length > 0 ? cold : insteadOf(cold, name, pidFile, size, folder, variables);
  }
}
