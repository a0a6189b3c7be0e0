package hlab.agent;

import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Applies one {@link Patch} to its class, and counts the methods that it has changed. */
final class Patches extends ClassVisitor implements Opcodes {
  private static final String LISTENERS = "hlab/agent/Listeners";

  int applied;
  private final Patch patch;
  private boolean hasFrames;

  Patches(Patch patch, ClassVisitor next) {
    super(ASM5, next);
    this.patch = patch;
  }

  @Override
  public void visit(
      int version, int access, String name, String generic, String base, String[] more) {
    hasFrames = (version & 0xFFFF) >= V1_6;
    super.visit(version, access, name, generic, base, more);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    return (access & ACC_BRIDGE) != 0 ? method : patch(method, name, descriptor);
  }

  private MethodVisitor patch(MethodVisitor method, String name, String descriptor) {
    // Not a switch on the enum, whose helper class would have to load during a transformation.
    switch (patch.name() + " " + name) {
      case "SOCKET_GUARD bind":
      case "CHANNEL_GUARD bind":
        boolean hasBacklog = descriptor.startsWith("(Ljava/net/SocketAddress;I)");
        return hasBacklog ? new NarrowFirstArgument(method) : method;
      case "SOCKET_GUARD accept":
      case "CHANNEL_GUARD accept":
        return descriptor.startsWith("()") ? new AdmitResult(method, descriptor) : method;
      case "OWN_ADDRESS getLocalHost":
        return returnOwnAddress(method, descriptor);
      case "JETTY_GUARD handle":
      case "OLD_JETTY_GUARD handle":
      case "SPARK_JETTY_GUARD handle":
        return new AskGuard(method, "hlab/agent/JettyGuard", "(Ljava/lang/Object;)V", 1);
      case "WEBHDFS_GUARD channelRead0":
        return new AskGuard(method, "hlab/web/NettyGuard", descriptor, 2);
      case "BLOCK_TRANSFER run":
      case "BLOCK_PIPELINE writeBlock":
        return new StayUntilTaken(method);
      case "SHORT_RETRY sleepAndLogInterrupts":
        return new ShortenFirstArgument(method);
      case "JOURNAL_FORMAT format":
        return new FormatAgain(method);
      case "HEARTBEAT rebootNodeStatusUpdaterAndRegisterWithRM":
        return new UnstopBeforeStart(method);
      case "MASTERS_SHARE isPlaceBlacklisted":
      case "WAITING_REASON updateNodeInfoForAMDiagnostics": // it would blame a blacklist
        return new ReturnIf(method, "mustWait", descriptor);
      case "FIRST_MASTER canRunAppAM":
        return new ReturnIf(method, "isFirstOfFairQueue", descriptor);
      default:
        return method;
    }
  }

  /** Counts only once it has found its place in the method. */
  private abstract class Change extends MethodVisitor {
    boolean isMade;

    Change(MethodVisitor next) {
      super(ASM5, next);
    }

    @Override
    public void visitEnd() {
      applied += isMade ? 1 : 0;
      super.visitEnd();
    }
  }

  /**
   * Hadoop puts the machine's own name in links and proxy addresses. On Debian and Ubuntu that is
   * 127.0.1.1, where no daemon listens.
   */
  private MethodVisitor returnOwnAddress(MethodVisitor method, String descriptor) {
    method.visitCode();
    method.visitMethodInsn(INVOKESTATIC, "hlab/agent/Addresses", "own", descriptor, false);
    method.visitInsn(ARETURN);
    method.visitMaxs(0, 0);
    method.visitEnd();
    applied++;
    return null;
  }

  /** Starts bind with: endpoint = Listeners.narrow(endpoint, this). */
  private final class NarrowFirstArgument extends Change {
    NarrowFirstArgument(MethodVisitor next) {
      super(next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      isMade = true;
      String address = "Ljava/net/SocketAddress;";
      String descriptor = "(" + address + "Ljava/lang/Object;)" + address;
      visitVarInsn(ALOAD, 1);
      visitVarInsn(ALOAD, 0);
      visitMethodInsn(INVOKESTATIC, LISTENERS, "narrow", descriptor, false);
      visitVarInsn(ASTORE, 1);
    }
  }

  /** Ends accept with: return Listeners.admit(accepted, this). */
  private final class AdmitResult extends Change {
    private final String socket;

    AdmitResult(MethodVisitor next, String descriptor) {
      super(next);
      this.socket = descriptor.substring("()".length());
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == ARETURN) {
        visitVarInsn(ALOAD, 0);
        String descriptor = "(" + socket + "Ljava/lang/Object;)" + socket;
        visitMethodInsn(INVOKESTATIC, LISTENERS, "admit", descriptor, false);
        isMade = true;
      }
      super.visitInsn(opcode);
    }
  }

  /** Starts a request handler with: if (!Guard.admits(its arguments)) return. */
  private final class AskGuard extends Change {
    private final String guard;
    private final String descriptor;
    private final int arguments;

    AskGuard(MethodVisitor next, String guard, String handler, int arguments) {
      super(next);
      this.guard = guard;
      this.descriptor = handler.replace(")V", ")Z");
      this.arguments = arguments;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      isMade = true;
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

  /** Starts a method with: if (MastersShare.test(this, or its first argument)) return [true]. */
  private final class ReturnIf extends Change {
    private final String test;
    private final boolean isVoid;

    ReturnIf(MethodVisitor next, String test, String descriptor) {
      super(next);
      this.test = test;
      this.isVoid = descriptor.endsWith("V");
    }

    @Override
    public void visitCode() {
      super.visitCode();
      isMade = true;
      visitVarInsn(ALOAD, 0);
      visitMethodInsn(INVOKESTATIC, "hlab/yarn/MastersShare", test, "(Ljava/lang/Object;)Z", false);
      Label otherwise = new Label();
      visitJumpInsn(IFEQ, otherwise);
      visitInsn(isVoid ? NOP : ICONST_1);
      visitInsn(isVoid ? RETURN : IRETURN);
      visitLabel(otherwise);
      visitFrame(F_SAME, 0, null, 0, null);
      visitInsn(NOP);
    }
  }

  /** A DataNode that calls a NameNode a moment too early would sleep for 5 s. */
  private final class ShortenFirstArgument extends Change {
    ShortenFirstArgument(MethodVisitor next) {
      super(next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      isMade = true;
      visitVarInsn(ILOAD, 1);
      visitIntInsn(BIPUSH, 20);
      visitInsn(IDIV);
      visitVarInsn(ISTORE, 1);
    }
  }

  /** Has a DataNode's connection to another opened and closed by hlab.fs.BlockCopies. */
  private final class StayUntilTaken extends Change {
    StayUntilTaken(MethodVisitor next) {
      super(next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String type, String name, String kind, boolean isInterface) {
      boolean isOurs =
          opcode == INVOKESTATIC && (name.equals("connect") || name.equals("closeStream"));
      isMade |= isOurs;
      super.visitMethodInsn(opcode, isOurs ? "hlab/fs/BlockCopies" : type, name, kind, isInterface);
    }
  }

  /**
   * Hadoop 2 ignores -force, and formats only an empty journal. A switch to high availability that
   * was killed could then never be run again.
   */
  private final class FormatAgain extends Change {
    FormatAgain(MethodVisitor next) {
      super(next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String type, String name, String kind, boolean isInterface) {
      if (name.equals("analyzeStorage") && kind.contains(";Z)")) {
        visitInsn(POP); // checkCurrentIsEmpty
        visitInsn(ICONST_0);
        isMade = true;
      }
      super.visitMethodInsn(opcode, type, name, kind, isInterface);
    }
  }

  /**
   * After a ResourceManager's restart, Hadoop starts the new heartbeat thread and only then clears
   * isStopped. A thread that looks first ends at once, and the node never gets work again.
   */
  private final class UnstopBeforeStart extends Change {
    UnstopBeforeStart(MethodVisitor next) {
      super(next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String type, String name, String kind, boolean isInterface) {
      if (type.equals("java/lang/Thread") && name.equals("start")) {
        visitVarInsn(ALOAD, 0);
        visitInsn(ICONST_0);
        visitFieldInsn(PUTFIELD, patch.target, "isStopped", "Z");
        isMade = true;
      }
      super.visitMethodInsn(opcode, type, name, kind, isInterface);
    }
  }
}
