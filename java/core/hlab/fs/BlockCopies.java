package hlab.fs;

import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.net.SocketInputStream;

/**
 * A DataNode sends a copy of a block and hangs up, without waiting for an answer. A closed socket
 * has no account, so a busy DataNode on this machine would take the copy for another account's.
 * The agent routes those calls here, where the sender stays until the other side has hung up.
 */
public final class BlockCopies {
  private static final ThreadLocal<SocketChannel> SENDING = new ThreadLocal<>();
  private static final int PATIENCE_MS = 30_000;

  private BlockCopies() {}

  public static void connect(Socket socket, SocketAddress to, int timeout) throws IOException {
    NetUtils.connect(socket, to, timeout);
    SENDING.set(socket.getInetAddress().isLoopbackAddress() ? socket.getChannel() : null);
  }

  public static void closeStream(Closeable stream) {
    SocketChannel channel = SENDING.get();
    if (channel != null && stream instanceof DataOutputStream) {
      SENDING.remove();
      try {
        ((DataOutputStream) stream).flush();
        channel.shutdownOutput();
        SocketInputStream answer = new SocketInputStream(channel, PATIENCE_MS);
        while (answer.read() >= 0) {
          // Only its end matters.
        }
      } catch (IOException gone) {
        // There is no one left to wait for.
      }
    }
    IOUtils.closeStream(stream);
  }
}
