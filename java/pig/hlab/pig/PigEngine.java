package hlab.pig;

import hlab.jvm.Engine;
import hlab.jvm.Private;
import java.util.TimeZone;
import org.apache.hadoop.conf.Configuration;
import org.apache.pig.JVMReuseImpl;
import org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.PigInputFormat;
import org.apache.pig.builtin.Distinct;
import org.apache.pig.data.SchemaTupleBackend;
import org.joda.time.DateTimeZone;

/** Pig's jobs, and what their tasks leave in a JVM. */
public final class PigEngine extends Engine {
  @Override
  public boolean hasMade(Configuration job) {
    return job.getRaw(PigInputFormat.PIG_INPUTS) != null;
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
