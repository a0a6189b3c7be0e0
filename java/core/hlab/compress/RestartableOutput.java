package hlab.compress;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;

/** A SequenceFile finishes and resets its stream for each record or block. */
final class RestartableOutput extends CompressionOutputStream {
  private final StreamCodec codec;
  private OutputStream current;
  private boolean isFinished;

  private RestartableOutput(OutputStream out, StreamCodec codec) {
    super(out);
    this.codec = codec;
  }

  /** Its type spares a JVM that only lists the codecs from loading this class. */
  static CompressionOutputStream over(OutputStream out, StreamCodec codec) {
    return new RestartableOutput(out, codec);
  }

  private OutputStream current() throws IOException {
    if (isFinished) {
      throw new IOException("write beyond end of stream");
    }
    if (current == null) {
      current = codec.compressing(new CloseShieldOutputStream(out));
    }
    return current;
  }

  @Override
  public void write(int value) throws IOException {
    current().write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    current().write(bytes, offset, length);
  }

  @Override
  public void finish() throws IOException {
    if (!isFinished) {
      current().close();
      current = null;
      isFinished = true;
    }
  }

  @Override
  public void resetState() {
    isFinished = false;
  }
}
