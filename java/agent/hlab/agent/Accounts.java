package hlab.agent;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.util.Locale;
import java.util.StringTokenizer;

/** Which account of this machine is at the other end of a connection. Linux's tables tell. */
final class Accounts {
  private static final String ROOT = "0";
  private static final String IPV4_IN_IPV6 = "0000000000000000FFFF0000";
  // Fields of a row, counted from the one after the two addresses.
  private static final int STATE = 0;
  private static final int UID = 4;
  private static final int INODE = 6;
  // A table that changes while it is read can skip a row.
  private static final int LOOKS = 3;
  private static final String ESTABLISHED = "01";
  // WSL2's link to Windows, set to carry packets from 127.0.0.1. Only root can make such a link.
  private static final String MIRRORED = "/proc/sys/net/ipv4/conf/loopback0/route_localnet";
  // Between two Linux sockets, too, every packet goes round through Windows.
  private static final int RESET_MILLISECONDS = 20;

  private static String owner;

  private Accounts() {}

  /** Whether it is the cluster's owner, root, or Windows on the machine that runs this WSL2. */
  static boolean isTrusted(Socket socket) {
    try {
      String uid = SocketOwners.ofPeer(socket);
      if (uid == null) {
        String[] row = rowOf(socket.getRemoteSocketAddress(), socket.getLocalSocketAddress());
        if (row == null) {
          return isWindows(socket);
        }
        // A socket that its process has closed has no inode, and may be shown as root's.
        uid = row[INODE].equals("0") ? "" : row[UID];
      }
      return uid.equals(ROOT) || uid.equals(owner());
    } catch (IOException unknown) {
      return false; // Whoever cannot be identified is turned away.
    }
  }

  /**
   * Under mirrored networking, Windows connects from 127.0.0.1 and has no row here. Nor has a Linux
   * socket that was closed with a reset, but that reset ends this side of the connection too.
   */
  private static boolean isWindows(Socket socket) throws IOException {
    String peer = socket.getInetAddress().getHostAddress();
    if (!peer.equals("127.0.0.1") || find(MIRRORED, "1") == null) {
      return false;
    }
    try {
      Thread.sleep(RESET_MILLISECONDS);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return false;
    }
    SocketAddress theirs = socket.getRemoteSocketAddress();
    SocketAddress ours = socket.getLocalSocketAddress();
    String[] own = rowOf(theirs, ours) == null ? rowOf(ours, theirs) : null;
    return own != null && own[STATE].equals(ESTABLISHED);
  }

  /** The row of the socket that leads from one address to another, or null. */
  private static String[] rowOf(SocketAddress from, SocketAddress to) throws IOException {
    String local = hex((InetSocketAddress) from);
    String remote = hex((InetSocketAddress) to);
    String prefix = local.indexOf(':') == 8 ? IPV4_IN_IPV6 : "";
    String[] row = null;
    for (int look = 0; look < LOOKS && row == null; look++) {
      row = find("/proc/net/tcp", ": " + local + " " + remote + " ");
      if (row == null) {
        row = find("/proc/net/tcp6", ": " + prefix + local + " " + prefix + remote + " ");
      }
    }
    return row;
  }

  private static String owner() throws IOException {
    if (owner == null) {
      owner = find("/proc/self/status", "Uid:\t")[0];
    }
    return owner;
  }

  /** The fields that follow the first occurrence of some text in a file. */
  private static String[] find(String file, String text) throws IOException {
    if (!new File(file).exists()) {
      return null;
    }
    try (BufferedReader rows = new BufferedReader(new FileReader(file))) {
      for (String row = rows.readLine(); row != null; row = rows.readLine()) {
        int at = row.indexOf(text);
        if (at >= 0) {
          StringTokenizer words = new StringTokenizer(row.substring(at + text.length()));
          String[] fields = new String[words.countTokens()];
          for (int i = 0; i < fields.length; i++) {
            fields[i] = words.nextToken();
          }
          return fields;
        }
      }
    }
    return null;
  }

  /** As the tables print an address: each group of four bytes backwards. */
  private static String hex(InetSocketAddress address) {
    byte[] bytes = address.getAddress().getAddress();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      text.append(Integer.toHexString(0x100 | bytes[i ^ 3] & 0xFF).substring(1));
    }
    text.append(':').append(Integer.toHexString(0x10000 | address.getPort()).substring(1));
    return text.toString().toUpperCase(Locale.ROOT);
  }
}
