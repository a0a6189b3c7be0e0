package hlab.compress;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.hadoop.io.compress.CompressionInputStream;

/** A SequenceFile refills the buffer under its stream, and resets it, for each record or block. */
final class RestartableInput extends CompressionInputStream {
  private final StreamCodec codec;
  private final byte[] one = new byte[1];
  private InputStream current;
  private boolean hasEnded;

  private RestartableInput(InputStream in, StreamCodec codec) throws IOException {
    super(in);
    this.codec = codec;
  }

  /** Its type spares a JVM that only lists the codecs from loading this class. */
  static CompressionInputStream over(InputStream in, StreamCodec codec) throws IOException {
    return new RestartableInput(in, codec);
  }

  @Override
  public int read() throws IOException {
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (hasEnded || length == 0) {
      return length == 0 ? 0 : -1;
    }
    int count = 0;
    try {
      if (current == null) {
        current = codec.decompressing(new CloseShieldInputStream(in));
      }
      while (count == 0) {
        count = current.read(bytes, offset, length);
      }
    } catch (IOException fault) {
      String ending = codec.getDefaultExtension();
      throw new IOException("Cannot decompress the " + ending + " data: " + fault.getMessage(), fault);
    }
    if (count < 0) {
      resetState(); // the shuffle never closes its streams, and Zstandard's hold native memory
      hasEnded = true;
    }
    return count;
  }

  @Override
  public int available() {
    return hasEnded ? 0 : 1;
  }

  @Override
  public void resetState() throws IOException {
    if (current != null) {
      current.close();
    }
    current = null;
    hasEnded = false;
  }

  @Override
  public void close() throws IOException {
    try {
      resetState();
    } finally {
      super.close();
    }
  }
}
