package hlab.bridge;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileSystem.Statistics;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.MROutputFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskID;

/**
 * Keeps apart the files and the file-system counters of tasks that share the master's JVM. Hadoop
 * makes one of these on the task's thread as each uber task begins; containers use another class.
 */
public final class UberTaskFiles extends MROutputFiles {
  private static Map<Statistics, long[]> atStart;

  @Override
  public void setConf(Configuration conf) {
    super.setConf(conf);
    if (conf != null && conf.getBoolean(PythonProcess.UBERIZED, false)) {
      atStart = new IdentityHashMap<>();
      for (Statistics statistics : allStatistics()) {
        atStart.put(statistics, ofThisThread(statistics));
        statistics.reset();
      }
    }
  }

  /** Hadoop would shuffle to the very name that holds the map's output for the next reducer. */
  @Override
  public Path getInputFileForWrite(TaskID map, long size) throws IOException {
    Path usual = super.getInputFileForWrite(map, size);
    return getConf().getBoolean(MRJobConfig.TASK_ISMAP, true)
        ? usual
        : usual.suffix(".for-" + getConf().get(MRJobConfig.TASK_PARTITION));
  }

  /** Drops what the master's own threads wrote to HDFS (history, mostly) since the task began. */
  static void keepOwnStatistics() {
    for (Statistics statistics : allStatistics()) {
      if (atStart != null && !statistics.getScheme().equals("file")) {
        long[] before = atStart.getOrDefault(statistics, new long[4]);
        long[] now = ofThisThread(statistics);
        statistics.reset();
        statistics.incrementBytesRead(now[0] - before[0]);
        statistics.incrementBytesWritten(now[1] - before[1]);
        statistics.incrementReadOps((int) (now[2] - before[2]));
        statistics.incrementWriteOps((int) (now[3] - before[3]));
      }
    }
  }

  @SuppressWarnings("deprecation") // Task fills its counters from this very list
  private static Iterable<Statistics> allStatistics() {
    return FileSystem.getAllStatistics();
  }

  private static long[] ofThisThread(Statistics statistics) {
    Statistics.StatisticsData own = statistics.getThreadStatistics();
    return new long[] {own.getBytesRead(), own.getBytesWritten(), own.getReadOps(), own.getWriteOps()};
  }
}
