package hlab.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.ProtectionDomain;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * Keeps every listener of a JVM on the node's own address, which is the agent's argument.
 *
 * <p>The shuffle, Pipes and three ports of each application master bind the wildcard whatever the
 * configuration says, so the only place to stop them is the JDK's own bind methods.
 */
public final class Agent implements ClassFileTransformer {
  private int patched;

  public static void premain(String address, Instrumentation jvm) throws Exception {
    Listeners.address = InetAddress.getByName(address);
    Class<?>[] sockets = {ServerSocket.class, Class.forName("sun.nio.ch.ServerSocketChannelImpl")};
    Agent agent = new Agent();
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(sockets);
    jvm.removeTransformer(agent);
    // The JVM swallows a transformer's failure, and an unguarded JVM must not start.
    if (agent.patched != sockets.length) {
      throw new IllegalStateException("hadoop-lab cannot guard this JVM's sockets: it needs Java 8");
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] code) {
    if (loaded == null) {
      return null;
    }
    ClassReader reader = new ClassReader(code);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new BindFinder(writer), 0);
    return writer.toByteArray();
  }

  private final class BindFinder extends ClassVisitor {
    BindFinder(ClassVisitor next) {
      super(Opcodes.ASM5, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      boolean bind =
          name.equals("bind")
              && descriptor.startsWith("(Ljava/net/SocketAddress;I)")
              && (access & Opcodes.ACC_BRIDGE) == 0;
      if (!bind) {
        return method;
      }
      patched++;
      return new NarrowFirstArgument(method);
    }
  }

  private static final class NarrowFirstArgument extends MethodVisitor {
    NarrowFirstArgument(MethodVisitor next) {
      super(Opcodes.ASM5, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitVarInsn(Opcodes.ALOAD, 1);
      visitMethodInsn(
          Opcodes.INVOKESTATIC,
          "hlab/agent/Listeners",
          "narrow",
          "(Ljava/net/SocketAddress;)Ljava/net/SocketAddress;",
          false);
      visitVarInsn(Opcodes.ASTORE, 1);
    }
  }
}
