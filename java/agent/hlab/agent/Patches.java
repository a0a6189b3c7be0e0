package hlab.agent;

import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Every change that the agent makes to the JDK's and Hadoop's classes. */
final class Patches extends ClassVisitor implements Opcodes {
  private static final String LISTENERS = "hlab/agent/Listeners";
  private static final String JETTY = "org/mortbay/jetty/Server";
  private static final String WEBHDFS =
      "org/apache/hadoop/hdfs/server/datanode/web/webhdfs/WebHdfsHandler";
  private static final String HEARTBEAT =
      "org/apache/hadoop/yarn/server/nodemanager/NodeStatusUpdaterImpl";
  private static final String TRANSFER =
      "org/apache/hadoop/hdfs/server/datanode/DataNode$DataTransfer";
  private static final String XCEIVER = "org/apache/hadoop/hdfs/server/datanode/DataXceiver";
  private static final String ACTOR = "org/apache/hadoop/hdfs/server/datanode/BPServiceActor";

  int applied;
  private final String owner;

  Patches(String owner, ClassVisitor next) {
    super(ASM5, next);
    this.owner = owner;
  }

  /** How many of a class's methods must be changed. */
  static int countFor(String name) {
    switch (name) {
      case "java/net/ServerSocket":
      case "sun/nio/ch/ServerSocketChannelImpl":
        return 2;
      case "java/net/InetAddress":
      case JETTY:
      case WEBHDFS:
      case HEARTBEAT:
      case TRANSFER:
      case XCEIVER:
      case ACTOR:
        return 1;
      default:
        return 0;
    }
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    MethodVisitor patched = (access & ACC_BRIDGE) != 0 ? method : patch(method, name, descriptor);
    applied += patched == method ? 0 : 1;
    return patched;
  }

  private MethodVisitor patch(MethodVisitor method, String name, String descriptor) {
    if (name.equals("bind") && descriptor.startsWith("(Ljava/net/SocketAddress;I)")) {
      return new NarrowFirstArgument(method);
    } else if (name.equals("accept") && descriptor.startsWith("()")) {
      return new AdmitResult(method, descriptor.substring(2));
    } else if (name.equals("getLocalHost")) {
      return returnOwnAddress(method, descriptor);
    } else if (owner.equals(JETTY) && name.equals("handle")) {
      return new AskGuard(method, "hlab/web/JettyGuard", descriptor, 1, false);
    } else if (owner.equals(WEBHDFS) && name.equals("channelRead0")) {
      return new AskGuard(method, "hlab/web/NettyGuard", descriptor, 2, true);
    } else if (name.equals("rebootNodeStatusUpdaterAndRegisterWithRM")) {
      return new UnstopBeforeStart(method);
    } else if (name.equals(owner.equals(TRANSFER) ? "run" : "writeBlock")) {
      return new StayUntilTaken(method);
    } else if (name.equals("sleepAndLogInterrupts")) {
      return new ShortenFirstArgument(method);
    }
    return method;
  }

  /**
   * Hadoop puts the machine's own name in links and proxy addresses. On Debian and Ubuntu that is
   * 127.0.1.1, where no daemon listens.
   */
  private static MethodVisitor returnOwnAddress(MethodVisitor method, String descriptor) {
    method.visitCode();
    method.visitMethodInsn(INVOKESTATIC, "hlab/agent/Addresses", "own", descriptor, false);
    method.visitInsn(ARETURN);
    method.visitMaxs(0, 0);
    method.visitEnd();
    return null;
  }

  /** Starts bind with: endpoint = Listeners.narrow(endpoint, this). */
  private static final class NarrowFirstArgument extends MethodVisitor {
    NarrowFirstArgument(MethodVisitor next) {
      super(ASM5, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      String address = "Ljava/net/SocketAddress;";
      String descriptor = "(" + address + "Ljava/lang/Object;)" + address;
      visitVarInsn(ALOAD, 1);
      visitVarInsn(ALOAD, 0);
      visitMethodInsn(INVOKESTATIC, LISTENERS, "narrow", descriptor, false);
      visitVarInsn(ASTORE, 1);
    }
  }

  /** Ends accept with: return Listeners.admit(accepted, this). */
  private static final class AdmitResult extends MethodVisitor {
    private final String socket;

    AdmitResult(MethodVisitor next, String socket) {
      super(ASM5, next);
      this.socket = socket;
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == ARETURN) {
        visitVarInsn(ALOAD, 0);
        String descriptor = "(" + socket + "Ljava/lang/Object;)" + socket;
        visitMethodInsn(INVOKESTATIC, LISTENERS, "admit", descriptor, false);
      }
      super.visitInsn(opcode);
    }
  }

  /** Starts a request handler with: if (!Guard.admits(its arguments)) return. */
  private static final class AskGuard extends MethodVisitor {
    private final String guard;
    private final String descriptor;
    private final int arguments;
    private final boolean hasFrames;

    AskGuard(MethodVisitor next, String guard, String handler, int arguments, boolean hasFrames) {
      super(ASM5, next);
      this.guard = guard;
      this.descriptor = handler.replace(")V", ")Z");
      this.arguments = arguments;
      this.hasFrames = hasFrames;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (int argument = 1; argument <= arguments; argument++) {
        visitVarInsn(ALOAD, argument);
      }
      visitMethodInsn(INVOKESTATIC, guard, "admits", descriptor, false);
      Label admitted = new Label();
      visitJumpInsn(IFNE, admitted);
      visitInsn(RETURN);
      visitLabel(admitted);
      if (hasFrames) {
        visitFrame(F_SAME, 0, null, 0, null);
      }
      visitInsn(NOP);
    }
  }

  /** A DataNode that calls a NameNode a moment too early would sleep for 5 s. */
  private static final class ShortenFirstArgument extends MethodVisitor {
    ShortenFirstArgument(MethodVisitor next) {
      super(ASM5, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitVarInsn(ILOAD, 1);
      visitIntInsn(BIPUSH, 20);
      visitInsn(IDIV);
      visitVarInsn(ISTORE, 1);
    }
  }

  /** Has a DataNode's connection to another opened and closed by hlab.fs.BlockCopies. */
  private static final class StayUntilTaken extends MethodVisitor {
    StayUntilTaken(MethodVisitor next) {
      super(ASM5, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String type, String name, String kind, boolean isFace) {
      boolean isOurs =
          opcode == INVOKESTATIC && (name.equals("connect") || name.equals("closeStream"));
      super.visitMethodInsn(opcode, isOurs ? "hlab/fs/BlockCopies" : type, name, kind, isFace);
    }
  }

  /**
   * After a ResourceManager's restart, Hadoop starts the new heartbeat thread and only then clears
   * isStopped. A thread that looks first ends at once, and the node never gets work again.
   */
  private static final class UnstopBeforeStart extends MethodVisitor {
    UnstopBeforeStart(MethodVisitor next) {
      super(ASM5, next);
    }

    @Override
    public void visitMethodInsn(int opcode, String type, String name, String kind, boolean isFace) {
      if (type.equals("java/lang/Thread") && name.equals("start")) {
        visitVarInsn(ALOAD, 0);
        visitInsn(ICONST_0);
        visitFieldInsn(PUTFIELD, HEARTBEAT, "isStopped", "Z");
      }
      super.visitMethodInsn(opcode, type, name, kind, isFace);
    }
  }
}
