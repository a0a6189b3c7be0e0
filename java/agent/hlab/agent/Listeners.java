package hlab.agent;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * What the JDK's server sockets call once {@link Agent} has patched them.
 *
 * <p>The file's first entry is the node's address; the others are the IPv4 addresses and networks
 * that may connect, besides loopback. It is read again when it changes, so that a new worker needs
 * no restart of the others.
 */
public final class Listeners {
  private static final ThreadLocal<Boolean> ACCEPTING_AGAIN = new ThreadLocal<>();
  private static volatile InetAddress address;
  private static File file;
  private static long modified;
  private static List<int[]> networks;

  private Listeners() {}

  static synchronized void read(File addresses) throws IOException {
    long stamp = addresses.lastModified();
    List<int[]> listed = new ArrayList<>();
    try (BufferedReader lines = new BufferedReader(new FileReader(addresses))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.isEmpty() || line.startsWith("#")) {
          continue;
        }
        String[] parts = line.split("/");
        InetAddress entry = InetAddress.getByName(parts[0]);
        address = address == null ? entry : address;
        int hostBits = parts.length > 1 ? 32 - Integer.parseInt(parts[1]) : 0;
        listed.add(new int[] {bits(entry), (int) (-1L << hostBits)});
      }
    }
    file = addresses;
    modified = stamp;
    networks = listed;
  }

  /** The address to bind in place of the one asked for; null asks for any port anywhere. */
  public static SocketAddress narrow(SocketAddress asked, Object server) {
    if (asked != null && !(asked instanceof InetSocketAddress)) {
      return asked;
    }
    InetSocketAddress wanted = asked == null ? new InetSocketAddress(0) : (InetSocketAddress) asked;
    if (wanted.isUnresolved() || wanted.getAddress().isLoopbackAddress()) {
      return asked;
    }
    // Hadoop's servers use channels. A plain wildcard socket is Pipes, whose child dials localhost.
    boolean isPipes = server instanceof ServerSocket && wanted.getAddress().isAnyLocalAddress();
    return new InetSocketAddress(
        isPipes ? InetAddress.getLoopbackAddress() : address, wanted.getPort());
  }

  // A stranger is dropped and the next caller taken, since an exception would stop a DataNode.

  public static Socket admit(Socket accepted, Object server) throws IOException {
    while (dropped(accepted, accepted)) {
      try {
        ACCEPTING_AGAIN.set(true);
        accepted = ((ServerSocket) server).accept();
      } finally {
        ACCEPTING_AGAIN.remove();
      }
    }
    return accepted;
  }

  public static SocketChannel admit(SocketChannel accepted, Object server) throws IOException {
    while (accepted != null && dropped(accepted.socket(), accepted)) {
      try {
        ACCEPTING_AGAIN.set(true);
        accepted = ((ServerSocketChannel) server).accept();
      } finally {
        ACCEPTING_AGAIN.remove();
      }
    }
    return accepted;
  }

  private static boolean dropped(Socket socket, Closeable connection) throws IOException {
    InetAddress peer = socket.getInetAddress();
    // When accepting again, the loop above does the checking, and the stack stays flat.
    if (ACCEPTING_AGAIN.get() != null || peer.isLoopbackAddress() || isListed(peer)) {
      return false;
    }
    connection.close();
    return true;
  }

  private static synchronized boolean isListed(InetAddress peer) {
    if (file.lastModified() != modified) {
      try {
        read(file);
      } catch (IOException | RuntimeException unreadable) {
        // The last good list holds.
      }
    }
    for (int[] network : networks) {
      if (peer.getAddress().length == 4 && ((bits(peer) ^ network[0]) & network[1]) == 0) {
        return true;
      }
    }
    return false;
  }

  private static int bits(InetAddress entry) {
    return ByteBuffer.wrap(entry.getAddress()).getInt();
  }
}
