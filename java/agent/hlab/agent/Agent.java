package hlab.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.ProtectionDomain;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;

/**
 * Keeps every listener of a JVM on the node's own address, and turns other accounts and machines
 * away. The agent's argument is the file that {@link Addresses} reads.
 *
 * <p>The shuffle, Pipes and three ports of each application master bind the wildcard whatever the
 * configuration says, no server of Hadoop's has a hook for refusing a peer, and the DataNode's
 * WebHDFS runs no servlet filter. So the only place for all this is in {@link Patches}.
 */
public final class Agent implements ClassFileTransformer {
  private int patchedClasses;

  public static void premain(String addresses, Instrumentation jvm) throws Exception {
    try {
      Addresses.follow(new File(addresses));
    } catch (IOException | RuntimeException unreadable) {
      stop("The access list " + addresses + " is damaged (" + unreadable + "). Run: hlab up");
    }
    // This also loads Patch now: a transformer cannot load what it needs itself.
    for (Patch patch : Patch.values()) {
      if (patch.daemon != null && isDaemon(patch.daemon) && !isThere(patch)) {
        stop(patch, "the class is not on the class path");
      }
    }
    if (isDaemon("") && !isThere(Patch.JETTY_GUARD) && !isThere(Patch.OLD_JETTY_GUARD)) {
      stop(Patch.JETTY_GUARD, "the class is not on the class path");
    }
    Class<?>[] loaded = {
      ServerSocket.class, Class.forName("sun.nio.ch.ServerSocketChannelImpl"), InetAddress.class
    };
    Agent agent = new Agent();
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(loaded);
    if (agent.patchedClasses < loaded.length) {
      stop(Patch.SOCKET_GUARD, "this JVM is not Java 8");
    }
  }

  /** A class that has another name would otherwise run unpatched, with nothing to show it. */
  private static boolean isThere(Patch patch) {
    return ClassLoader.getSystemResource(patch.target + ".class") != null;
  }

  private static boolean isDaemon(String name) {
    for (String property : System.getProperties().stringPropertyNames()) {
      // Hadoop's launchers mark each daemon with -Dproc_NAME.
      if (property.startsWith("proc_" + name)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] code) {
    Patch patch = Patch.of(name);
    if (patch == null) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(code);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      Patches patches = new Patches(patch, writer);
      reader.accept(patches, 0);
      if (patches.applied != patch.methods) {
        stop(patch, "it fits " + patches.applied + " methods, not " + patch.methods);
      }
      patchedClasses++;
      return writer.toByteArray();
    } catch (RuntimeException | LinkageError unreadable) {
      // The JVM would swallow it, and load the class unpatched.
      stop(patch, unreadable.toString());
      return null;
    }
  }

  private static void stop(Patch patch, String reason) {
    stop(
        String.format(
            "hadoop-lab's patch %s does not apply to %s: %s. Take other versions of Hadoop's jars"
                + " off the class path (HADOOP_CLASSPATH, share/hadoop), and use the kit's Java",
            patch, patch.target.replace('/', '.'), reason));
  }

  /** Writes a record as log4j would, which is where hlab looks for a daemon's last error. */
  private static void stop(String message) {
    System.err.printf("%tF %<tT FATAL hlab.agent: %s%n", System.currentTimeMillis(), message);
    Runtime.getRuntime().halt(1);
  }
}
