package hlab.fs;

import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.net.NetUtils;

/**
 * A DataNode sends a copy of a block and hangs up, without waiting for an answer. A closed socket
 * has no account, so a busy DataNode on this machine would take the copy for another account's.
 * The agent routes those calls here, where the sender stays until the other side has hung up.
 */
public final class BlockCopies {
  private static final ThreadLocal<SocketChannel> SENDING = new ThreadLocal<>();
  private static final int PATIENCE_MS = 30_000;
  private static final int PAUSE_MS = 2;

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
        ByteBuffer ignored = ByteBuffer.allocate(256);
        for (int waited = 0; waited < PATIENCE_MS; waited += PAUSE_MS) {
          if (channel.read((ByteBuffer) ignored.clear()) < 0) {
            break;
          }
          Thread.sleep(PAUSE_MS);
        }
      } catch (IOException gone) {
        // There is no one left to wait for.
      } catch (InterruptedException stopping) {
        Thread.currentThread().interrupt();
      }
    }
    IOUtils.closeStream(stream);
  }
}
