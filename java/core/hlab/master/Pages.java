package hlab.master;

import hlab.jvm.Reuse;
import hlab.release.Calls;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.webapp.AMWebApp;
import org.apache.hadoop.yarn.webapp.WebApp;
import org.apache.hadoop.yarn.webapp.WebApps;

/**
 * The application master's web app, which takes longer to start than a small job takes to run. This
 * holds its port, and starts it there for the first visitor.
 */
final class Pages {
  private static final int REQUEST_MS = 2_000;

  final int port;
  final ServerSocket holder;
  private final AppContext context;
  private final Configuration conf;

  Pages(AppContext context, Configuration conf) throws IOException {
    this.context = context;
    this.conf = conf;
    holder = bind(conf.getRange(MRJobConfig.MR_AM_WEBAPP_PORT_RANGE, "0"));
    port = holder.getLocalPort();
    Thread waiter = new Thread(this::startWhenWanted, "web app starter");
    waiter.setDaemon(true);
    waiter.start();
  }

  private static ServerSocket bind(Configuration.IntegerRanges ports) throws IOException {
    BindException taken = new BindException("No port in " + ports);
    for (int port : ports) {
      try {
        return new ServerSocket(port, 0, InetAddress.getLocalHost()); // the proxy may be elsewhere
      } catch (BindException fault) {
        taken = fault;
      }
    }
    throw taken;
  }

  private void startWhenWanted() {
    List<Socket> visitors = new ArrayList<>();
    try {
      awaitVisitor(visitors);
      Reuse.refuse("its web pages were started");
      WebApp app =
          WebApps.$for("mapreduce", AppContext.class, context, "ws")
              .withHttpPolicy(conf, HttpConfig.Policy.HTTP_ONLY)
              .at("0.0.0.0", port, false)
              .build(new AMWebApp());
      // Not in java.io.tmpdir, which belongs to uber tasks.
      String local = System.getenv("LOCAL_DIRS").split(",")[0];
      Calls.keepFilesIn(app.httpServer(), new File(local, "pages-" + context.getApplicationAttemptId()));
      // The port changes hands at the last moment, and all who came meanwhile are answered.
      holder.setSoTimeout(1);
      while (awaitVisitor(visitors)) {}
      holder.close();
      app.httpServer().start();
    } catch (IOException | RuntimeException fault) {
      if (!visitors.isEmpty()) { // otherwise the job may simply be over
        LogFactory.getLog(Pages.class).error("Could not serve the application master's pages", fault);
      }
    }
    for (Socket visitor : visitors) {
      try (Socket closed = visitor) {
        askAgain(visitor);
      } catch (IOException gone) {
        // It did not wait.
      }
    }
  }

  private boolean awaitVisitor(List<Socket> visitors) throws IOException {
    try {
      return visitors.add(holder.accept());
    } catch (SocketTimeoutException nobody) {
      return false;
    }
  }

  /** Redirects to the very same address, which the ResourceManager's proxy follows. */
  private static void askAgain(Socket visitor) throws IOException {
    visitor.setSoTimeout(REQUEST_MS);
    BufferedReader request =
        new BufferedReader(
            new InputStreamReader(visitor.getInputStream(), StandardCharsets.ISO_8859_1));
    String[] words = String.valueOf(request.readLine()).split(" ");
    for (String header = "?"; header != null && !header.isEmpty(); ) {
      header = request.readLine();
    }
    String target = words.length == 3 && words[1].matches("/([^/\\\\].*)?") ? words[1] : "/";
    String reply =
        "HTTP/1.1 307 Temporary Redirect\r\nLocation: "
            + target
            + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    visitor.getOutputStream().write(reply.getBytes(StandardCharsets.ISO_8859_1));
  }
}
