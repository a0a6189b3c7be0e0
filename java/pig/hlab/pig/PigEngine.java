package hlab.pig;

import hlab.jvm.Engine;
import hlab.jvm.Private;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.apache.pig.JVMReuseImpl;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.JobControlCompiler;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigInputFormat;
import org.apache.pig.backend.hadoop.executionengine.physicalLayer.relationalOperators.POStore;
import org.apache.pig.builtin.Distinct;
import org.apache.pig.data.SchemaTupleBackend;
import org.apache.pig.impl.io.FileSpec;
import org.apache.pig.impl.util.ObjectSerializer;
import org.joda.time.DateTimeZone;

/** Pig's jobs, and what their tasks leave in a JVM. */
public final class PigEngine extends Engine {
  @Override
  public boolean hasMade(Configuration job) {
    return job.getRaw(PigInputFormat.PIG_INPUTS) != null;
  }

  /** AvroStorage is built on Avro 1.7, which Pig brings along where Hadoop's is newer. */
  @Override
  public boolean needsOwnLibraries(Configuration job) {
    List<FileSpec> files = new ArrayList<>(PigEngine.<FileSpec>listed(job, PigInputFormat.PIG_INPUTS));
    for (String name : Arrays.asList(JobControlCompiler.PIG_MAP_STORES, JobControlCompiler.PIG_REDUCE_STORES)) {
      PigEngine.<POStore>listed(job, name).forEach(store -> files.add(store.getSFile()));
    }
    return !VersionInfo.getVersion().startsWith("2.")
        && files.stream().anyMatch(file -> file.getFuncName().contains("Avro"));
  }

  @SuppressWarnings("unchecked")
  private static <T> List<T> listed(Configuration job, String name) {
    try {
      Object list = ObjectSerializer.deserialize(job.get(name));
      return list == null ? Collections.emptyList() : (List<T>) list;
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  @Override
  public void forgetTasks() {
    new JVMReuseImpl().cleanupStaticData();
    // Pig's own clean-up is for the tasks of one script. These hold a script's settings.
    DateTimeZone.setDefault(DateTimeZone.forTimeZone(TimeZone.getDefault()));
    Private.set(SchemaTupleBackend.class, null, "stb", null);
    Private.set(Distinct.class, null, "initialized", false);
  }
}
