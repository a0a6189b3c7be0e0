package hlab.check;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.Credentials;

/** Gives a graded program's jobs to LocalJobRunner, and saves their counters when it ends. */
public class LocalJobs extends ClientProtocolProvider {
  private static final List<Callable<Counters>> JOBS = new CopyOnWriteArrayList<>();

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    return new LocalJobRunner(conf) {
      @Override
      public JobStatus submitJob(JobID id, String folder, Credentials credentials)
          throws IOException {
        if (JOBS.isEmpty()) {
          String file = new Configuration().get("hlab.check.counters");
          Runtime.getRuntime().addShutdownHook(new Thread(() -> saveCounters(file)));
        }
        JobStatus status = super.submitJob(id, folder, credentials);
        JOBS.add(() -> getJobCounters(id));
        return status;
      }
    };
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol client) {}

  private static void saveCounters(String file) {
    try (PrintWriter out = new PrintWriter(file, "UTF-8")) {
      for (Callable<Counters> job : JOBS) {
        for (CounterGroup group : job.call()) {
          for (Counter counter : group) {
            out.println(group.getName() + "\t" + counter.getName() + "\t" + counter.getValue());
          }
        }
      }
    } catch (Exception fault) {
      fault.printStackTrace();
    }
  }
}
