package hlab.compress;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.bzip2.BZip2DummyCompressor;
import org.apache.hadoop.io.compress.bzip2.BZip2DummyDecompressor;

/**
 * A codec made of a library's streams. Hadoop's Snappy, LZ4 and Zstandard codecs need its native
 * library, so the kit's jar, which is first on the class path, has classes of the same names.
 * Those names are also stored in SequenceFiles, which any other Hadoop can therefore read.
 *
 * <p>Hadoop's callers insist on a Compressor, and only hand it back. They get the placeholder that
 * its own Java bzip2 codec gives them.
 */
public abstract class StreamCodec implements Configurable, CompressionCodec {
  private Configuration conf;

  /** Closing the result ends the compressed data. */
  protected abstract OutputStream compressing(OutputStream out) throws IOException;

  protected abstract InputStream decompressing(InputStream in) throws IOException;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  protected int setting(String name, int usual) {
    return conf == null ? usual : conf.getInt(name, usual);
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out) throws IOException {
    return RestartableOutput.over(out, this);
  }

  @Override
  public CompressionOutputStream createOutputStream(OutputStream out, Compressor unused)
      throws IOException {
    return createOutputStream(out);
  }

  @Override
  public CompressionInputStream createInputStream(InputStream in) throws IOException {
    return RestartableInput.over(in, this);
  }

  @Override
  public CompressionInputStream createInputStream(InputStream in, Decompressor unused)
      throws IOException {
    return createInputStream(in);
  }

  @Override
  public Class<? extends Compressor> getCompressorType() {
    return BZip2DummyCompressor.class;
  }

  @Override
  public Compressor createCompressor() {
    return new BZip2DummyCompressor();
  }

  @Override
  public Class<? extends Decompressor> getDecompressorType() {
    return BZip2DummyDecompressor.class;
  }

  @Override
  public Decompressor createDecompressor() {
    return new BZip2DummyDecompressor();
  }
}
