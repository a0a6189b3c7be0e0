package hlab.client;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The two FIFOs to one launcher. A frame is a kind, a length and that many bytes. */
final class Line implements Closeable {
  static final char STDOUT = '1';
  static final char STDERR = '2';
  private static final char HELLO = 'H';
  private static final char DECLINED = 'D';
  private static final char EXIT = 'X';
  private static final char STDIN = '0';
  private static final char STDIN_FAILED = 'F';
  private static final char STDOUT_FAILED = 'B';
  private static final int MOST_UNSENT = 1 << 20;
  private static final Frame LAST = new Frame('.', new byte[0]);

  private final DataInputStream in;
  private final DataOutputStream out;
  private final BlockingQueue<Frame> outgoing = new LinkedBlockingQueue<>();
  private final BlockingQueue<Frame> incoming = new LinkedBlockingQueue<>();
  private final Thread sender = new Thread(this::sendAll, "to launcher");
  private int unsent;
  private volatile boolean isOver;
  private volatile boolean stdoutFailed;

  private static final class Frame {
    final char kind;
    final byte[] bytes;

    Frame(char kind, byte[] bytes) {
      this.kind = kind;
      this.bytes = bytes;
    }
  }

  Line(File name) throws IOException {
    File up = new File(name + ".up");
    File down = new File(name + ".down");
    // Holding both ends for a moment keeps the opens from waiting for a launcher that has died.
    try (Closeable heldUp = new RandomAccessFile(up, "rw");
        Closeable heldDown = new RandomAccessFile(down, "rw")) {
      in = new DataInputStream(new BufferedInputStream(new FileInputStream(up)));
      out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(down), 1 << 16));
    } finally {
      up.delete();
      down.delete();
    }
    sender.start();
    send(HELLO, new byte[0]);
  }

  String[] readRequest() throws IOException {
    return new String(read().bytes, StandardCharsets.UTF_8).split("\0", -1);
  }

  /** Takes the launcher's frames until it has gone, for whatever reason. */
  void listen() {
    try {
      while (true) {
        Frame frame = read();
        if (frame.kind == STDOUT_FAILED) {
          stdoutFailed = true;
        } else {
          incoming.add(frame);
        }
      }
    } catch (IOException gone) {
      end();
    }
  }

  /** Input is read only when asked for, so that a command leaves alone what it does not use. */
  byte[] readStdin() throws IOException {
    send(STDIN, new byte[0]);
    try {
      Frame frame = incoming.take();
      if (frame == LAST) {
        incoming.add(LAST);
        // Never an end of file, which would let -put keep half of its input as the whole.
        throw new InterruptedIOException("The command was interrupted");
      }
      if (frame.kind == STDIN_FAILED) {
        throw new IOException(new String(frame.bytes, StandardCharsets.UTF_8));
      }
      return frame.bytes;
    } catch (InterruptedException interrupted) {
      throw new InterruptedIOException("The command was interrupted");
    }
  }

  /** Never waits, because its callers hold locks that all calls share. */
  void print(char stream, byte[] bytes, int offset, int length) {
    send(stream, Arrays.copyOfRange(bytes, offset, offset + length));
  }

  synchronized void awaitRoom() {
    try {
      while (unsent > MOST_UNSENT && !isOver) {
        wait();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean hasOutputFailed() {
    return stdoutFailed || isOver;
  }

  void decline() {
    send(DECLINED, new byte[0]);
  }

  void exit(int status) {
    send(EXIT, new byte[] {(byte) status});
  }

  /** Waits until the launcher has taken all that was sent. */
  void finish() {
    outgoing.add(LAST);
    while (sender.isAlive()) {
      try {
        sender.join();
      } catch (InterruptedException ignored) {
        // A hang-up interrupts this thread, and ends the sender as well.
      }
    }
  }

  @Override
  public void close() throws IOException {
    finish();
    in.close();
  }

  private Frame read() throws IOException {
    char kind = (char) in.readUnsignedByte();
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new Frame(kind, bytes);
  }

  private synchronized void send(char kind, byte[] bytes) {
    if (!isOver) {
      unsent += bytes.length;
      outgoing.add(new Frame(kind, bytes));
    }
  }

  private void sendAll() {
    try (DataOutputStream fifo = out) {
      for (Frame frame = outgoing.take(); frame != LAST; frame = outgoing.take()) {
        fifo.writeByte(frame.kind);
        fifo.writeInt(frame.bytes.length);
        fifo.write(frame.bytes);
        if (outgoing.isEmpty()) {
          fifo.flush();
        }
        sent(frame.bytes.length);
      }
    } catch (IOException | InterruptedException gone) {
      // The same as the end of the call.
    } finally {
      end();
    }
  }

  private synchronized void sent(int length) {
    unsent -= length;
    if (unsent < MOST_UNSENT / 2) {
      notifyAll();
    }
  }

  private synchronized void end() {
    isOver = true;
    outgoing.clear();
    outgoing.add(LAST);
    incoming.add(LAST);
    notifyAll();
  }
}
