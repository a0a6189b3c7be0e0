package hlab.master;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.FieldVisitor;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;

/** What each method of a class file uses. */
final class ClassUses extends ClassVisitor {
  /** The superclass, then the interfaces. */
  final List<String> parents = new ArrayList<>();
  /** The signatures of its fields and methods. */
  final Set<String> declared = new HashSet<>();
  final List<Method> methods = new ArrayList<>();
  private String className;

  /** A field, a method or, with an empty member, a class literal. */
  static final class Use {
    final String type;
    final String member;
    final String signature;
    final boolean setsStatic;

    Use(String type, String member, String descriptor, boolean setsStatic) {
      this.type = type.replace('/', '.');
      this.member = member;
      this.signature = member + descriptor;
      this.setsStatic = setsStatic;
    }
  }

  final class Method extends MethodVisitor {
    final String name;
    final String signature;
    final List<Use> uses = new ArrayList<>();
    private final int access;

    Method(int access, String name, String descriptor) {
      super(Opcodes.ASM5);
      this.access = access;
      this.name = name;
      this.signature = name + descriptor;
    }

    boolean is(int modifiers) {
      return (access & modifiers) != 0;
    }

    @Override
    public void visitFieldInsn(int code, String type, String field, String descriptor) {
      uses.add(new Use(type, field, descriptor, code == Opcodes.PUTSTATIC));
    }

    @Override
    public void visitMethodInsn(int code, String type, String method, String descriptor, boolean of) {
      if (!type.startsWith("[")) {
        uses.add(new Use(type, method, descriptor, false));
      }
    }

    @Override
    public void visitInvokeDynamicInsn(String method, String descriptor, Handle maker, Object... from) {
      visitLdcInsn(maker);
      Arrays.stream(from).forEach(this::visitLdcInsn);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
      if (caught == null || caught.matches("java/lang/(Throwable|Error|ThreadDeath)")) {
        uses.add(new Use("java.lang.Throwable", "finally", "", false));
      }
    }

    @Override
    public void visitLdcInsn(Object constant) {
      if (constant instanceof Handle) {
        Handle target = (Handle) constant;
        visitMethodInsn(0, target.getOwner(), target.getName(), target.getDesc(), false);
      } else if (constant instanceof Type && ((Type) constant).getSort() == Type.OBJECT) {
        uses.add(new Use(((Type) constant).getInternalName(), "", "", false));
      }
    }

    @Override
    public String toString() {
      return className + "." + name;
    }
  }

  ClassUses(byte[] classFile) {
    super(Opcodes.ASM5);
    new ClassReader(classFile).accept(this, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  @Override
  public void visit(int version, int access, String name, String generic, String parent, String[] more) {
    className = name.replace('/', '.');
    parents.add(parent);
    parents.addAll(Arrays.asList(more));
    parents.replaceAll(type -> type.replace('/', '.'));
  }

  @Override
  public FieldVisitor visitField(int access, String name, String descriptor, String generic, Object value) {
    declared.add(name + descriptor);
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String generic, String[] thrown) {
    Method method = new Method(access, name, descriptor);
    declared.add(method.signature);
    methods.add(method);
    return method;
  }
}
