package hlab.compress;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.apache.commons.io.IOUtils;

/**
 * Each codec's streams. Snappy and LZ4 are written in Hadoop's block format, and also read in the
 * frames that their own tools write. The libraries load only when a job uses one of these.
 */
public final class Formats {
  private static final byte[] SNAPPY_FRAME = {(byte) 0xff, 0x06, 0x00, 0x00};
  private static final byte[] LZ4_FRAME = {0x04, 0x22, 0x4d, 0x18};
  private static final int SNAPPY_WINDOW = 1 << 16;

  private Formats() {}

  public static OutputStream toSnappy(OutputStream out, int bufferSize) throws IOException {
    return new BlockOutput(out, new SnappyCompressor(), bufferSize);
  }

  public static InputStream fromSnappy(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(stored, SNAPPY_FRAME.length);
    return startsWith(in, SNAPPY_FRAME)
        ? new FramedSnappyCompressorInputStream(
            new BufferedInputStream(in), SNAPPY_WINDOW, FramedSnappyDialect.STANDARD)
        : new BlockInput(in, new SnappyDecompressor());
  }

  public static OutputStream toLz4(OutputStream out, int bufferSize) throws IOException {
    return new BlockOutput(out, new Lz4Compressor(), bufferSize);
  }

  public static InputStream fromLz4(InputStream stored) throws IOException {
    PushbackInputStream in = new PushbackInputStream(stored, LZ4_FRAME.length);
    return startsWith(in, LZ4_FRAME)
        ? new FramedLZ4CompressorInputStream(new BufferedInputStream(in), true)
        : new BlockInput(in, new Lz4Decompressor());
  }

  public static OutputStream toZstandard(OutputStream out, int level) throws IOException {
    return new ZstdOutputStream(out, RecyclingBufferPool.INSTANCE, level).setChecksum(true);
  }

  public static InputStream fromZstandard(InputStream in) throws IOException {
    return new ZstdInputStream(in, RecyclingBufferPool.INSTANCE);
  }

  private static boolean startsWith(PushbackInputStream in, byte[] magic) throws IOException {
    byte[] start = new byte[magic.length];
    int count = IOUtils.read(in, start);
    in.unread(start, 0, count);
    return count == magic.length && Arrays.equals(start, magic);
  }
}
