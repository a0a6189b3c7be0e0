package hlab.agent;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Locale;
import java.util.StringTokenizer;

/** Which account of this machine is at the other end of a connection. Linux's tables tell. */
final class Accounts {
  private static final String ROOT = "0";
  private static final String IPV4_IN_IPV6 = "0000000000000000FFFF0000";
  // Fields of a row, counted from the one after the two addresses.
  private static final int UID = 4;
  private static final int INODE = 6;
  // A table that changes while it is read can skip a row.
  private static final int LOOKS = 3;

  private static String owner;

  private Accounts() {}

  static boolean isOwnerOrRoot(Socket socket) {
    String theirs = hex(socket.getInetAddress(), socket.getPort());
    String ours = hex(socket.getLocalAddress(), socket.getLocalPort());
    String prefix = socket.getInetAddress().getAddress().length == 4 ? IPV4_IN_IPV6 : "";
    try {
      for (int look = 0; look < LOOKS; look++) {
        String[] row = find("/proc/net/tcp", ": " + theirs + " " + ours + " ");
        if (row == null) {
          row = find("/proc/net/tcp6", ": " + prefix + theirs + " " + prefix + ours + " ");
        }
        if (row != null) {
          // A socket that its process has closed has no inode, and may be shown as root's.
          return !row[INODE].equals("0") && (row[UID].equals(ROOT) || row[UID].equals(owner()));
        }
      }
    } catch (IOException unknown) {
      // Whoever cannot be identified is turned away.
    }
    return false;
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
  private static String hex(InetAddress address, int port) {
    byte[] bytes = address.getAddress();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      text.append(Integer.toHexString(0x100 | bytes[i ^ 3] & 0xFF).substring(1));
    }
    text.append(':').append(Integer.toHexString(0x10000 | port).substring(1));
    return text.toString().toUpperCase(Locale.ROOT);
  }
}
