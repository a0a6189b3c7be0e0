package hlab.agent;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** What the JDK's server sockets call once {@link Agent} has patched them. */
public final class Listeners {
  static volatile InetAddress address;

  private Listeners() {}

  /** The address to bind in place of the one asked for; null asks for any port anywhere. */
  public static SocketAddress narrow(SocketAddress asked) {
    if (asked == null) {
      return new InetSocketAddress(address, 0);
    }
    if (!(asked instanceof InetSocketAddress)) {
      return asked;
    }
    InetSocketAddress socket = (InetSocketAddress) asked;
    if (socket.isUnresolved() || socket.getAddress().isLoopbackAddress()) {
      return asked;
    }
    return new InetSocketAddress(address, socket.getPort());
  }
}
