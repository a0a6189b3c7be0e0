package hlab.jvm;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import sun.misc.Unsafe;

/** Reaches what Hadoop and the JDK keep private. Both are locked, so the names hold. */
public final class Private {
  static final Unsafe UNSAFE = get(Unsafe.class, null, "theUnsafe");

  private Private() {}

  /** A field of that class; the target is null for a static one. */
  @SuppressWarnings("unchecked")
  public static <T> T get(Class<?> owner, Object target, String name) {
    try {
      return (T) open(owner.getDeclaredField(name)).get(target);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(fault);
    }
  }

  public static void set(Class<?> owner, Object target, String name, Object value) {
    try {
      open(owner.getDeclaredField(name)).set(target, value);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(fault);
    }
  }

  /** Sets a static final field, which must happen before the code that reads it is compiled. */
  public static void setFinal(Class<?> owner, String name, Object value) {
    try {
      Field field = owner.getDeclaredField(name);
      UNSAFE.ensureClassInitialized(owner);
      UNSAFE.putObjectVolatile(
          UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), value);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(fault);
    }
  }

  /** Sets the class's static references to null, final ones too, without initialising it. */
  public static void clearStatics(Class<?> owner) {
    for (Field field : owner.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
        UNSAFE.putObject(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), null);
      }
    }
  }

  /** Calls the class's one method of that name and length, and throws what it throws. */
  @SuppressWarnings("unchecked")
  public static <T> T call(Class<?> owner, Object target, String name, Object... arguments)
      throws Exception {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return (T) invoke(open(method), target, arguments);
      }
    }
    throw new NoSuchMethodException(owner.getName() + "." + name);
  }

  public static Object invoke(Method method, Object target, Object... arguments) throws Exception {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof Error) {
        throw (Error) thrown.getCause();
      }
      throw thrown.getCause() instanceof Exception ? (Exception) thrown.getCause() : thrown;
    }
  }

  public static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }
}
