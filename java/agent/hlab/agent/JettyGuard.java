package hlab.agent;

import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * The agent puts this before every request to a Jetty server. Hadoop, Hive and Spark each have
 * their own Jetty, in its own package, so methods are called by name.
 */
public final class JettyGuard extends Visitors {
  private final Object request;

  private JettyGuard(Object request) {
    this.request = request;
  }

  public static boolean admits(Object connection) throws IOException {
    Object request = call(connection, "getRequest");
    boolean hasQuery = call(request, "getQueryString") != null;
    String refusal = new JettyGuard(request).refusal((String) call(request, "getMethod"), hasQuery);
    if (refusal == null) {
      // YARN's proxy passes this header on to the application master, but none of those that vouch
      // for it.
      if (System.getProperty("proc_resourcemanager") != null
          && String.valueOf(call(request, "getRequestURI")).startsWith("/proxy/")) {
        boolean isOld = connection.getClass().getName().startsWith("org.mortbay.");
        Object fields = isOld ? call(connection, "getRequestFields") : call(request, "getHttpFields");
        call(fields, "remove", "User-Agent");
      }
      return true;
    }
    Object response = call(connection, "getResponse");
    call(request, "setHandled", true);
    call(response, "setStatus", 403);
    for (String[] header : REFUSAL_HEADERS) {
      call(response, "setHeader", header[0], header[1]);
    }
    ((Writer) call(response, "getWriter")).write(refusal);
    return false;
  }

  @Override
  protected String header(String name) {
    return (String) call(request, "getHeader", name);
  }

  private static Object call(Object target, String name, Object... arguments) {
    Class<?>[] types = new Class<?>[arguments.length];
    for (int i = 0; i < types.length; i++) {
      Object it = arguments[i];
      types[i] =
          it instanceof Boolean ? boolean.class : it instanceof Integer ? int.class : String.class;
    }
    try {
      Method method = target.getClass().getMethod(name, types);
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException unlike) {
      throw new IllegalStateException("This Jetty has no " + name + Arrays.toString(types), unlike);
    }
  }
}
