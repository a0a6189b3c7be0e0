package hlab.web;

import java.io.IOException;
import javax.servlet.http.HttpServletResponse;
import org.mortbay.jetty.HttpConnection;
import org.mortbay.jetty.Request;

/** The agent puts this before every request to any of Hadoop's Jetty servers. */
public final class JettyGuard extends Visitors {
  private final Request request;

  private JettyGuard(Request request) {
    this.request = request;
  }

  public static boolean admits(HttpConnection connection) throws IOException {
    Request request = connection.getRequest();
    String refusal =
        new JettyGuard(request).refusal(request.getMethod(), request.getQueryString() != null);
    if (refusal == null) {
      // YARN's proxy passes this header on to the application master, but none of those that vouch
      // for it.
      if (String.valueOf(request.getRequestURI()).startsWith("/proxy/")) {
        connection.getRequestFields().remove("User-Agent");
      }
      return true;
    }
    request.setHandled(true);
    HttpServletResponse response = connection.getResponse();
    response.setStatus(HttpServletResponse.SC_FORBIDDEN);
    for (String[] header : REFUSAL_HEADERS) {
      response.setHeader(header[0], header[1]);
    }
    response.getWriter().write(refusal);
    return false;
  }

  @Override
  String header(String name) {
    return request.getHeader(name);
  }
}
