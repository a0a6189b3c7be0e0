package hlab.bridge;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;

/** A list of byte strings in Python's marshal format, which Python reads and writes at C speed. */
final class Frame {
  private static final int HEADER = 9; // the frame's length, '[', and the number of strings
  private static final int LIMIT = 128 << 20;

  private ByteBuffer buffer = allocate(1 << 16);
  private int count;

  Frame() {
    clear();
  }

  private static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  Frame clear() {
    buffer.clear();
    buffer.position(HEADER);
    count = 0;
    return this;
  }

  int size() {
    return buffer.position();
  }

  Frame add(byte[] bytes, int length) {
    if (buffer.remaining() < length + 5) {
      int used = buffer.position();
      buffer = allocate(used + length + Math.min(used + 5, 1 << 20)).put(buffer.array(), 0, used);
    }
    buffer.put((byte) 's').putInt(length).put(bytes, 0, length);
    count++;
    return this;
  }

  Frame add(BinaryComparable bytes) {
    return add(bytes.getBytes(), bytes.getLength());
  }

  Frame add(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return add(bytes, bytes.length);
  }

  void writeTo(OutputStream out) throws IOException {
    buffer.putInt(0, size() - 4).put(4, (byte) '[').putInt(5, count);
    out.write(buffer.array(), 0, size());
    out.flush();
  }

  void readFrom(DataInputStream in) throws IOException {
    int length = Integer.reverseBytes(in.readInt());
    if (length < 5 || length > LIMIT) {
      throw new PythonFailure("Python sent a message of " + length + " bytes, which is too long.");
    }
    if (buffer.capacity() < length) {
      buffer = allocate(length + (1 << 18));
    }
    in.readFully(buffer.array(), 0, length);
    buffer.limit(length).position(5);
  }

  boolean hasNext() {
    return buffer.hasRemaining();
  }

  /** Steps over the next string, which then ends at the buffer's position. */
  private int skip() {
    buffer.get();
    int length = buffer.getInt();
    buffer.position(buffer.position() + length);
    return length;
  }

  String nextString() {
    int length = skip();
    return new String(buffer.array(), buffer.position() - length, length, StandardCharsets.UTF_8);
  }

  long nextLong() {
    return Long.parseLong(nextString());
  }

  /** The next string, as little-endian ints. */
  ByteBuffer nextInts() {
    int length = skip();
    return ByteBuffer.wrap(buffer.array(), buffer.position() - length, length)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  void nextInto(Writable target) {
    int length = skip();
    if (target instanceof Text) {
      ((Text) target).set(buffer.array(), buffer.position() - length, length);
    } else {
      ((BytesWritable) target).set(buffer.array(), buffer.position() - length, length);
    }
  }
}
