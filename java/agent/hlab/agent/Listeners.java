package hlab.agent;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** What the JDK's server sockets call once {@link Agent} has patched them. */
public final class Listeners {
  private static final ThreadLocal<Boolean> ACCEPTING_AGAIN = new ThreadLocal<>();
  /** Never let in, so that hlab up can see a refusal without being another account or machine. */
  private static final String PROBE_ADDRESS = "127.255.255.254";

  private Listeners() {}

  /** The address to bind in place of the one asked for; null asks for any port anywhere. */
  public static SocketAddress narrow(SocketAddress asked, Object server) {
    if (asked != null && !(asked instanceof InetSocketAddress)) {
      return asked;
    }
    InetSocketAddress wanted = asked == null ? new InetSocketAddress(0) : (InetSocketAddress) asked;
    if (wanted.isUnresolved() || wanted.getAddress().isLoopbackAddress()) {
      return asked;
    }
    // Hadoop's servers use channels, and Hive's have fixed ports. What is left is Pipes, whose
    // child dials localhost.
    boolean isAnywhere = wanted.getAddress().isAnyLocalAddress() && wanted.getPort() == 0;
    boolean isPipes = server instanceof ServerSocket && isAnywhere;
    return new InetSocketAddress(
        isPipes ? InetAddress.getLoopbackAddress() : Addresses.own(), wanted.getPort());
  }

  // Close a connection that is not welcome and accept the next: an exception would stop a DataNode.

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
    // When accepting again, the loop above does the checking, and the stack stays flat.
    if (ACCEPTING_AGAIN.get() != null || isWelcome(socket)) {
      return false;
    }
    connection.close();
    return true;
  }

  private static boolean isWelcome(Socket socket) {
    InetAddress peer = socket.getInetAddress();
    if (peer.getHostAddress().equals(PROBE_ADDRESS)) {
      return false;
    }
    boolean isLocal = peer.isLoopbackAddress() || socket.getLocalAddress().isLoopbackAddress();
    return Addresses.allows(peer) || (isLocal && Accounts.isTrusted(socket));
  }
}
