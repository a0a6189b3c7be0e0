package hlab.agent;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The node's etc/addresses file: lines of a keyword and a value. It is read again when it changes,
 * so that a new worker needs no restart of the others.
 */
public final class Addresses {
  private static volatile InetAddress own;
  private static File file;
  private static long modified;
  private static Set<String> lines;
  private static List<int[]> networks;

  private Addresses() {}

  static synchronized void follow(File addresses) throws IOException {
    long stamp = addresses.lastModified();
    Set<String> read = new HashSet<>();
    List<int[]> allowed = new ArrayList<>();
    InetAddress listen = null;
    try (BufferedReader text = new BufferedReader(new FileReader(addresses))) {
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        read.add(line);
        String[] parts = line.substring(line.indexOf(' ') + 1).split("/");
        if (line.startsWith("listen ")) {
          listen = InetAddress.getByName(parts[0]);
        } else if (line.startsWith("allow ")) {
          int hostBits = parts.length > 1 ? 32 - Integer.parseInt(parts[1]) : 0;
          allowed.add(new int[] {bits(InetAddress.getByName(parts[0])), (int) (-1L << hostBits)});
        }
      }
    }
    if (listen == null) {
      throw new IOException("it names no address to listen on");
    }
    own = own == null ? listen : own;
    file = addresses;
    modified = stamp;
    lines = read;
    networks = allowed;
  }

  public static InetAddress own() {
    return own;
  }

  public static synchronized boolean has(String keyword, String value) {
    refresh();
    return lines.contains(keyword + " " + value);
  }

  static synchronized boolean allows(InetAddress peer) {
    refresh();
    for (int[] network : networks) {
      if (peer.getAddress().length == 4 && ((bits(peer) ^ network[0]) & network[1]) == 0) {
        return true;
      }
    }
    return false;
  }

  private static void refresh() {
    if (file.lastModified() != modified) {
      try {
        follow(file);
      } catch (IOException | RuntimeException unreadable) {
        // The last good list holds.
      }
    }
  }

  private static int bits(InetAddress entry) {
    return ByteBuffer.wrap(entry.getAddress()).getInt();
  }
}
