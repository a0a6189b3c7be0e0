package hlab.compress;

import io.airlift.compress.Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.io.IOUtils;

/**
 * Reads Hadoop's block format for Snappy and LZ4. A block is its length when decompressed, then
 * chunks, each after its own length. Hadoop's own reader takes a file that was cut short for whole.
 */
final class BlockInput extends InputStream {
  private static final int LARGEST_CHUNK = 64 << 20;
  private static final int BEST_RATIO = 255; // LZ4's; Snappy's is lower

  private final InputStream in;
  private final Decompressor decompressor;
  private InputStream chunk = new ByteArrayInputStream(new byte[0]);
  private int restOfBlock;

  BlockInput(InputStream in, Decompressor decompressor) {
    this.in = in;
    this.decompressor = decompressor;
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? chunk.read() : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return hasMore() ? chunk.read(bytes, offset, length) : -1;
  }

  private boolean hasMore() throws IOException {
    while (chunk.available() == 0) {
      if (restOfBlock > 0) {
        readChunk();
        continue;
      }
      int first = in.read();
      if (first < 0) {
        return false;
      }
      byte[] rest = take(3);
      restOfBlock = ByteBuffer.allocate(4).put((byte) first).put(rest).getInt(0);
      require(restOfBlock >= 0);
    }
    return true;
  }

  private void readChunk() throws IOException {
    int length = ByteBuffer.wrap(take(4)).getInt();
    require(length > 0 && length <= LARGEST_CHUNK);
    byte[] stored = take(length);
    byte[] data =
        new byte[(int) Math.min((long) BEST_RATIO * length, Math.min(restOfBlock, LARGEST_CHUNK))];
    int count;
    try {
      count = decompressor.decompress(stored, 0, length, data, 0, data.length);
    } catch (RuntimeException malformed) {
      count = -1;
    }
    require(count >= 0);
    chunk = new ByteArrayInputStream(data, 0, count);
    restOfBlock -= count;
  }

  private byte[] take(int count) throws IOException {
    byte[] bytes = new byte[count];
    if (IOUtils.read(in, bytes) < count) {
      throw new IOException("it ends too early");
    }
    return bytes;
  }

  private static void require(boolean isSound) throws IOException {
    if (!isSound) {
      throw new IOException("it is damaged, or not compressed as its name says");
    }
  }
}
