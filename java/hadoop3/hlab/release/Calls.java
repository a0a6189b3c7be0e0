package hlab.release;

import hlab.jvm.Private;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.http.HttpServer2;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.v2.app.job.impl.TaskAttemptImpl;
import org.eclipse.jetty.webapp.WebAppContext;

/** Hadoop 3's form of what differs between the releases. The base classes beside it have the rest. */
public final class Calls {
  public static final Class<?> RPC_ENGINE = ProtobufRpcEngine2.class;

  private Calls() {}

  public static void fatalError(TaskUmbilicalProtocol master, TaskAttemptID attempt, String message)
      throws IOException {
    master.fatalError(attempt, message, false);
  }

  /** What only this release's application master keeps of a job. */
  public static void forgetJob() {
    Private.<Map<?, ?>>get(TaskAttemptImpl.class, null, "RESOURCE_REQUEST_CACHE").clear();
  }

  public static void keepFilesIn(HttpServer2 server, File folder) {
    Private.<WebAppContext>get(HttpServer2.class, server, "webAppContext").setTempDirectory(folder);
  }
}
