package hlab.compress;

import io.airlift.compress.Compressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes Hadoop's block format, which {@link BlockInput} describes, with one chunk a block. */
final class BlockOutput extends OutputStream {
  private static final int LENGTHS = 8;

  private final OutputStream out;
  private final Compressor compressor;
  private final int blockSize;
  private final ByteArrayOutputStream block = new ByteArrayOutputStream();

  BlockOutput(OutputStream out, Compressor compressor, int bufferSize) throws IOException {
    this.out = out;
    this.compressor = compressor;
    // Hadoop's reader holds a chunk in a buffer of this size, even one that compressing enlarged.
    blockSize = 2 * bufferSize - compressor.maxCompressedLength(bufferSize);
    if (blockSize <= 0) {
      throw new IOException("The codec's buffersize is " + bufferSize + ". Give it 1024 or more.");
    }
  }

  @Override
  public void write(int value) throws IOException {
    block.write(value);
    if (block.size() == blockSize) {
      writeBlock();
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int end = offset + length, count; offset < end; offset += count) {
      count = Math.min(end - offset, blockSize - block.size());
      block.write(bytes, offset, count);
      if (block.size() == blockSize) {
        writeBlock();
      }
    }
  }

  /** Hadoop's reader stops at an empty block, and would miss a file that is joined after it. */
  @Override
  public void close() throws IOException {
    if (block.size() > 0) {
      writeBlock();
    }
  }

  private void writeBlock() throws IOException {
    int room = compressor.maxCompressedLength(block.size());
    byte[] stored = new byte[LENGTHS + room];
    int length = compressor.compress(block.toByteArray(), 0, block.size(), stored, LENGTHS, room);
    ByteBuffer.wrap(stored).putInt(block.size()).putInt(length);
    out.write(stored, 0, LENGTHS + length);
    block.reset();
  }
}
