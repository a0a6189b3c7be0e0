package hlab.bridge;

import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.util.ReflectionUtils;

/** The partition that Python chose for the record being written, or else a Java partitioner's. */
public final class PythonPartitioner extends Partitioner<Text, Text> implements Configurable {
  public static final String FALLBACK = "hlab.java.partitioner";
  static final int NONE = -1;
  static final ThreadLocal<int[]> CHOSEN = ThreadLocal.withInitial(() -> new int[] {NONE});

  private Configuration conf;
  private Partitioner<Text, Text> fallback;

  @Override
  @SuppressWarnings("unchecked")
  public void setConf(Configuration conf) {
    this.conf = conf;
    fallback = ReflectionUtils.newInstance(
        conf.getClass(FALLBACK, HashPartitioner.class, Partitioner.class), conf);
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Text key, Text value, int partitions) {
    int chosen = CHOSEN.get()[0];
    return chosen == NONE ? fallback.getPartition(key, value, partitions) : chosen;
  }
}
