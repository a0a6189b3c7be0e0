package hlab.agent;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.ProtectionDomain;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;

/**
 * Keeps every listener of a JVM on the node's own address, and turns strangers away. The agent's
 * argument is the file that {@link Addresses} reads.
 *
 * <p>The shuffle, Pipes and three ports of each application master bind the wildcard whatever the
 * configuration says, no server of Hadoop's has a hook for refusing a peer, and the DataNode's
 * WebHDFS runs no servlet filter. So the only place for all this is in {@link Patches}.
 */
public final class Agent implements ClassFileTransformer {
  private int patchedClasses;

  public static void premain(String addresses, Instrumentation jvm) throws Exception {
    Addresses.follow(new File(addresses));
    Class<?>[] loaded = {
      ServerSocket.class, Class.forName("sun.nio.ch.ServerSocketChannelImpl"), InetAddress.class
    };
    Patches.countFor(""); // loads the class now: a transformer cannot load what it needs itself
    Agent agent = new Agent();
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(loaded);
    if (agent.patchedClasses < loaded.length) {
      throw new IllegalStateException("hadoop-lab cannot guard this JVM's sockets: it needs Java 8");
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] code) {
    int expected = name == null ? 0 : Patches.countFor(name);
    if (expected == 0) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(code);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      Patches patches = new Patches(name, writer);
      reader.accept(patches, 0);
      if (patches.applied == expected) {
        patchedClasses++;
        return writer.toByteArray();
      }
    } catch (RuntimeException unreadable) {
      // The JVM would swallow it, and load the class unguarded.
    }
    return new byte[1]; // no class at all
  }
}
