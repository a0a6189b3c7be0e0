package hlab.master;

import hlab.master.ClassUses.Method;
import hlab.master.ClassUses.Use;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows the job's code from a class that a task loads, and finds the first thing in it that is
 * not known to be {@link Harmless}. The driver's code is left out unless a task calls it.
 */
final class CodeCheck {
  private static final String TOOL_RUN = "run([Ljava/lang/String;)I";
  private static final List<String> CALLED_BY_JAVA =
      Arrays.asList("<clinit>", "<init>", "readObject", "readResolve", "writeObject", "writeReplace");
  // Hadoop's tables by class. An entry for one of the job's classes goes with its attempt.
  private static final List<String> REGISTRARS = Arrays.asList("define", "setFactory");

  private final JobClasses classes;
  private final Harmless harmless;
  private final boolean readsAll;
  private final Map<String, ClassUses> reached = new HashMap<>();
  private final Set<String> called = new HashSet<>();
  private final Map<String, List<Method>> notYetCalled = new HashMap<>();
  private final Deque<Method> toRead = new ArrayDeque<>();
  private String obstacle;

  CodeCheck(JobClasses classes) throws IOException {
    this(classes, new Harmless("harmless.txt"), false);
  }

  private CodeCheck(JobClasses classes, Harmless harmless, boolean readsAll) {
    this.classes = classes;
    this.harmless = harmless;
    this.readsAll = readsAll;
  }

  /** For {@link DriverCheck}, where every method counts. */
  static CodeCheck ofDrivers(JobClasses classes) throws IOException {
    return new CodeCheck(classes, new Harmless("harmless.txt", "harmless-drivers.txt"), true);
  }

  /** Why this class, or one that was checked before it, cannot share a JVM; or null. */
  synchronized String obstacle(String name) {
    try {
      if (reach(name) == null && !harmless.has(name, "")) {
        refuse("the job uses " + name);
      }
      while (obstacle == null && !toRead.isEmpty()) {
        read(toRead.remove());
      }
    } catch (IOException | RuntimeException fault) {
      refuse("the code of " + name + " could not be read: " + fault);
    }
    return obstacle;
  }

  private void refuse(String reason) {
    obstacle = obstacle == null ? reason : obstacle;
  }

  /** Null for a library's class. */
  private ClassUses reach(String name) throws IOException {
    if (reached.containsKey(name) || classes.own(name) == null) {
      return reached.get(name);
    }
    if (classes.isInLibraryPackage(name)) {
      refuse(name + " is in a package of the cluster's own jars");
    }
    ClassUses found = new ClassUses(classes.own(name));
    reached.put(name, found);
    for (String parent : found.parents) {
      reach(parent);
    }
    for (Method method : found.methods) {
      if (readsAll || called.contains(method.signature) || mayBeCalledByLibraries(method)) {
        toRead.add(method);
      } else {
        notYetCalled.computeIfAbsent(method.signature, first -> new ArrayList<>()).add(method);
      }
    }
    return found;
  }

  private static boolean mayBeCalledByLibraries(Method method) {
    return CALLED_BY_JAVA.contains(method.name)
        || !(method.is(Modifier.STATIC | Modifier.PRIVATE) || method.signature.equals(TOOL_RUN));
  }

  private void read(Method method) throws IOException {
    if (method.is(Modifier.NATIVE) || method.signature.equals("finalize()V")) {
      refuse(method + " is a native method or a finalizer");
    }
    for (Use use : method.uses) {
      if (reach(use.type) != null && called.add(use.signature)) {
        toRead.addAll(notYetCalled.getOrDefault(use.signature, new ArrayList<>()));
      }
      String library = libraryOf(use);
      if (library != null && !isHarmless(library, use, method)) {
        refuse(method + " uses " + library + (use.member.isEmpty() ? "" : "." + use.member));
      }
    }
  }

  /** The library class that has the member, or from which the job inherits it; else null. */
  private String libraryOf(Use use) {
    String type = use.type;
    for (ClassUses own = reached.get(type); own != null; own = reached.get(type)) {
      if (use.member.isEmpty() || own.declared.contains(use.signature)) {
        return null;
      }
      type = own.parents.get(0);
    }
    return type;
  }

  private boolean isHarmless(String library, Use use, Method user) {
    if (REGISTRARS.contains(use.member)) {
      List<Use> literals =
          user.uses.stream().filter(it -> it.member.isEmpty()).collect(Collectors.toList());
      if (literals.isEmpty() || literals.stream().anyMatch(it -> classes.own(it.type) == null)) {
        return false;
      }
    }
    return !use.setsStatic && harmless.has(library, use.member);
  }
}
