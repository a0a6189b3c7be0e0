package hlab.client;

import hlab.jvm.Engine;
import java.io.File;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Points an {@link Engine}'s job at the jars that the nodes have, in place of uploading them.
 * Hadoop asks each provider just before it submits, which is the only hook that both engines pass.
 * This one always declines, so Hadoop's own is asked next.
 */
public final class InstalledJars extends ClientProtocolProvider {
  /** From the launcher, as a container's script spells them. */
  private final String[] jars = System.getProperty("hlab.installed.jars", "").split(",");

  @Override
  public ClientProtocol create(Configuration job) {
    Engine engine = Engine.find();
    if (!jars[0].isEmpty() && engine.hasMade(job)) {
      boolean goFirst = engine.needsOwnLibraries(job);
      // A container's class path has YARN's entries, and then MapReduce's.
      String name =
          goFirst
              ? YarnConfiguration.YARN_APPLICATION_CLASSPATH
              : MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH;
      List<String> entries = new ArrayList<>(Arrays.asList(job.getTrimmedStrings(name)));
      entries.removeAll(Arrays.asList(jars)); // a job may pass here twice
      entries.addAll(goFirst ? 0 : entries.size(), Arrays.asList(jars));
      job.set(name, String.join(",", entries));
      String jobJar = "/" + new File(job.get(MRJobConfig.JAR, "")).getName();
      if (Arrays.stream(jars).anyMatch(jar -> jar.endsWith(jobJar))) {
        job.unset(MRJobConfig.JAR);
      }
    }
    return null;
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration job) {
    return create(job);
  }

  @Override
  public void close(ClientProtocol unused) {}
}
