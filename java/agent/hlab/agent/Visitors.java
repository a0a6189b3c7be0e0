package hlab.agent;

import java.util.Locale;

/**
 * Which HTTP requests a page of the cluster answers. A browser runs as the cluster's owner, so any
 * site that it has open can reach these ports; only its headers say which site is asking.
 */
public abstract class Visitors {
  /** A refusal must not be framed, or another site could have its link clicked unseen. */
  protected static final String[][] REFUSAL_HEADERS = {
    {"Content-Type", "text/html"}, {"X-Frame-Options", "DENY"}, {"Cache-Control", "no-store"}
  };

  protected abstract String header(String name);

  /** The page that says why the request is refused, or null. It holds nothing of the request. */
  public final String refusal(String method, boolean hasQuery) {
    String host = header("Host");
    // Under a name that its author's DNS points here, a foreign page would be of the same origin.
    if (host != null && !Addresses.has("name", name(host))) {
      return "hadoop-lab answers only under the cluster's own host names, such as localhost.\n";
    }
    boolean opensPage = method.equals("GET") && isNavigation();
    // A link from elsewhere may open a page. It cannot read it, and with no query does nothing.
    if ((opensPage && !hasQuery) || isFromOwnPage(host)) {
      return null;
    }
    // Following the link repeats the request, this time from a page of the cluster.
    return "hadoop-lab does not answer other sites' pages.\n"
        + (opensPage ? "If you chose this address yourself, <a href=\"\">open it</a>.\n" : "");
  }

  /** Browsers send the Sec-Fetch headers to localhost, but not to other hosts over plain HTTP. */
  private boolean isNavigation() {
    String kind = header("Sec-Fetch-Dest");
    return kind == null ? header("Upgrade-Insecure-Requests") != null : kind.equals("document");
  }

  /** No page can change this header without sending its Origin. PowerShell borrows the prefix. */
  private boolean isBrowser() {
    String agent = header("User-Agent");
    return agent != null && agent.startsWith("Mozilla/") && !agent.contains("PowerShell/");
  }

  private boolean isFromOwnPage(String host) {
    String source = header("Origin") != null ? header("Origin") : header("Referer");
    if (source == null) {
      // A browser that does not say where it comes from may be on a page that hides its address.
      String site = header("Sec-Fetch-Site");
      return site == null ? !isBrowser() : site.equals("none") || site.equals("same-origin");
    }
    String[] parts = source.split("/", 4);
    if (parts.length < 3 || !parts[0].matches("https?:")) {
      return false;
    }
    String port = parts[2].substring(parts[2].lastIndexOf(':') + 1);
    return parts[2].equalsIgnoreCase(host)
        || (Addresses.has("name", name(parts[2])) && Addresses.has("page", port));
  }

  private static String name(String hostAndPort) {
    return hostAndPort.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
  }
}
