package org.apache.hadoop.io.compress;

import static org.apache.hadoop.fs.CommonConfigurationKeys.IO_COMPRESSION_CODEC_ZSTD_LEVEL_DEFAULT;
import static org.apache.hadoop.fs.CommonConfigurationKeys.IO_COMPRESSION_CODEC_ZSTD_LEVEL_KEY;

import hlab.compress.Formats;
import hlab.compress.StreamCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Takes the place of Hadoop's class; {@link StreamCodec} says why. */
public class ZStandardCodec extends StreamCodec {
  /** Programs ask this before they use the native classes behind Hadoop's codec. */
  public static boolean isNativeCodeLoaded() {
    return false;
  }

  @Override
  protected OutputStream compressing(OutputStream out) throws IOException {
    int level =
        setting(IO_COMPRESSION_CODEC_ZSTD_LEVEL_KEY, IO_COMPRESSION_CODEC_ZSTD_LEVEL_DEFAULT);
    return Formats.toZstandard(out, level);
  }

  @Override
  protected InputStream decompressing(InputStream in) throws IOException {
    return Formats.fromZstandard(in);
  }

  @Override
  public String getDefaultExtension() {
    return ".zst";
  }
}
