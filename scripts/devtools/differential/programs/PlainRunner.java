import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.Permission;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Runs Hadoop tools in one JVM. A line in is [class, argument...]; a line out is an exit code. */
public class PlainRunner {
  public static void main(String[] unused) throws Exception {
    System.setSecurityManager(new LoopbackOnly());
    PrintStream codes = System.out;
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = requests.readLine()) != null; ) {
      codes.println(run(new Gson().fromJson(line, String[].class)));
    }
    System.exit(0);
  }

  private static int run(String[] words) {
    String[] arguments = Arrays.copyOfRange(words, 1, words.length);
    try {
      Tool tool = (Tool) Class.forName(words[0]).newInstance();
      // Pydoop's Submitter reads the generic options itself.
      boolean isPydoop = words[0].startsWith("it.crs4.");
      return isPydoop ? tool.run(arguments) : ToolRunner.run(new Configuration(), tool, arguments);
    } catch (Exception fault) {
      fault.printStackTrace();
      return 1;
    }
  }

  /** Lists a folder in name order, as HDFS does. That order numbers the maps of equal splits. */
  public static class SortedFiles extends LocalFileSystem {
    public SortedFiles() {
      super(
          new RawLocalFileSystem() {
            @Override
            public FileStatus[] listStatus(Path folder) throws IOException {
              FileStatus[] files = super.listStatus(folder);
              // As HDFS lists them: by the signed bytes of their names.
              Arrays.sort(files, Comparator.comparing(
                  file -> StandardCharsets.UTF_8.encode(file.getPath().getName())));
              return files;
            }
          });
    }
  }

  /** Pipes listens on every interface. */
  private static class LoopbackOnly extends SecurityManager {
    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkPermission(Permission permission, Object context) {}

    @Override
    public void checkAccept(String address, int port) {
      try {
        if (!InetAddress.getByName(address).isLoopbackAddress()) {
          throw new SecurityException("Refused a connection from " + address);
        }
      } catch (UnknownHostException fault) {
        throw new SecurityException(fault);
      }
    }
  }
}
