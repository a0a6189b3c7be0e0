package hlab.web;

import hlab.agent.Addresses;
import java.util.Locale;

/**
 * Which HTTP requests a page of the cluster answers. A browser runs as the cluster's owner, so any
 * site that it has open can reach these ports; only its headers say which site is asking.
 */
abstract class Visitors {
  abstract String header(String name);

  /** Why the request is refused, or null. */
  final String refusal(String method, boolean hasQuery) {
    String host = header("Host");
    // Under a name that its author's DNS points here, a foreign page would be of the same origin.
    if (host != null && !Addresses.has("name", name(host))) {
      return "hadoop-lab answers only under the cluster's own host names, such as localhost.\n";
    }
    // A link from elsewhere may open a page. It cannot read it, and with no query does nothing.
    boolean opensPage =
        method.equals("GET") && !hasQuery && "document".equals(header("Sec-Fetch-Dest"));
    if (opensPage || isFromOwnPage(host)) {
      return null;
    }
    return "hadoop-lab does not answer other sites' pages. Paste this address into a new tab.\n";
  }

  private boolean isFromOwnPage(String host) {
    String source = header("Origin") != null ? header("Origin") : header("Referer");
    if (source == null) {
      // A page can hide where it is, but not that it is elsewhere. Programs send none of these.
      String site = header("Sec-Fetch-Site");
      return site == null || site.equals("none") || site.equals("same-origin");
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
