package hlab.agent;

import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.ServerSocket;
import java.security.ProtectionDomain;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/**
 * Keeps every listener of a JVM on the node's own address, and turns strangers away. The agent's
 * argument is the file that {@link Listeners} reads.
 *
 * <p>The shuffle, Pipes and three ports of each application master bind the wildcard whatever the
 * configuration says, and no server of Hadoop's has a hook for refusing a peer. So the only place
 * for both is the JDK's own bind and accept methods.
 */
public final class Agent implements ClassFileTransformer {
  private static final String LISTENERS = "hlab/agent/Listeners";

  private int patched;

  public static void premain(String addresses, Instrumentation jvm) throws Exception {
    Listeners.read(new File(addresses));
    Class<?>[] sockets = {ServerSocket.class, Class.forName("sun.nio.ch.ServerSocketChannelImpl")};
    Agent agent = new Agent();
    jvm.addTransformer(agent, true);
    jvm.retransformClasses(sockets);
    jvm.removeTransformer(agent);
    // The JVM swallows a transformer's failure, and an unguarded JVM must not start.
    if (agent.patched != 2 * sockets.length) {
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
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new MethodFinder(writer), 0);
    return writer.toByteArray();
  }

  private final class MethodFinder extends ClassVisitor {
    MethodFinder(ClassVisitor next) {
      super(Opcodes.ASM5, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      if ((access & Opcodes.ACC_BRIDGE) != 0) {
        return method;
      }
      if (name.equals("bind") && descriptor.startsWith("(Ljava/net/SocketAddress;I)")) {
        patched++;
        return new NarrowFirstArgument(method);
      }
      if (name.equals("accept") && descriptor.startsWith("()")) {
        patched++;
        return new AdmitResult(method, descriptor.substring(2));
      }
      return method;
    }
  }

  /** Starts bind with: endpoint = Listeners.narrow(endpoint, this). */
  private static final class NarrowFirstArgument extends MethodVisitor {
    NarrowFirstArgument(MethodVisitor next) {
      super(Opcodes.ASM5, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      String address = "Ljava/net/SocketAddress;";
      visitVarInsn(Opcodes.ALOAD, 1);
      visitVarInsn(Opcodes.ALOAD, 0);
      visitMethodInsn(
          Opcodes.INVOKESTATIC,
          LISTENERS,
          "narrow",
          "(" + address + "Ljava/lang/Object;)" + address,
          false);
      visitVarInsn(Opcodes.ASTORE, 1);
    }
  }

  /** Ends accept with: return Listeners.admit(accepted, this). */
  private static final class AdmitResult extends MethodVisitor {
    private final String socket;

    AdmitResult(MethodVisitor next, String socket) {
      super(Opcodes.ASM5, next);
      this.socket = socket;
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.ARETURN) {
        visitVarInsn(Opcodes.ALOAD, 0);
        String descriptor = "(" + socket + "Ljava/lang/Object;)" + socket;
        visitMethodInsn(Opcodes.INVOKESTATIC, LISTENERS, "admit", descriptor, false);
      }
      super.visitInsn(opcode);
    }
  }
}
