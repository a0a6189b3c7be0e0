package hlab.hive;

import hlab.jvm.Engine;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.mr.ExecMapper;
import org.apache.hadoop.hive.ql.io.IOContextMap;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.avro.AvroSerDe;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.VersionInfo;

/** Hive's jobs, and what their tasks leave in a JVM. */
public final class HiveEngine extends Engine {
  @Override
  public boolean hasMade(Configuration job) {
    return new File(job.get(MRJobConfig.JAR, "")).getName().startsWith("hive-exec-");
  }

  /** Hive's Avro is 1.8, and Hadoop 2's 1.7. Hadoop 3's will do. */
  @Override
  public boolean needsOwnLibraries(Configuration job) {
    MapWork maps = VersionInfo.getVersion().startsWith("2.") ? Utilities.getMapWork(job) : null;
    if (maps == null || maps.getClass() != MapWork.class) { // such as a merge of ORC files
      return false;
    }
    List<String> serDes = new ArrayList<>();
    maps.getPathToPartitionInfo().values().forEach(input -> serDes.add(input.getSerdeClassName()));
    for (BaseWork work : Arrays.asList(maps, Utilities.getReduceWork(job))) {
      for (Operator<?> step : work == null ? Collections.<Operator<?>>emptySet() : work.getAllOperators()) {
        if (step instanceof FileSinkOperator) {
          serDes.add(((FileSinkOperator) step).getConf().getTableInfo().getSerdeClassName());
        }
      }
    }
    return serDes.contains(AvroSerDe.class.getName());
  }

  @Override
  public void forgetTasks() {
    Utilities.clearWorkMap(new Configuration(false)); // a failed task leaves its operators there
    IOContextMap.clear();
    ExecMapper.setDone(false);
  }
}
