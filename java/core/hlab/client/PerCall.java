package hlab.client;

import hlab.jvm.Private;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.security.Permission;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;

/** Makes the JVM's streams, working folder and System.exit those of the calling thread's call. */
final class PerCall {
  private PerCall() {}

  static void install() {
    System.setIn(new Input());
    System.setOut(new Printer(Line.STDOUT));
    System.setErr(new Printer(Line.STDERR));
    Properties properties = new CallProperties();
    properties.putAll(System.getProperties());
    System.setProperties(properties);
    Private.setFinal(Configuration.class, "defaultResources", new SiteFiles());
    System.setSecurityManager(new ExitTrap());
  }

  private static final class Input extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return length == 0 ? 0 : Call.CURRENT.get().readStdin(bytes, offset, length);
    }
  }

  private static final class Output extends OutputStream {
    private final char stream;
    private final PrintStream ownLog = System.err;

    Output(char stream) {
      this.stream = stream;
    }

    @Override
    public void write(int one) {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      Call call = Call.CURRENT.get();
      if (call != null) {
        call.line.print(stream, bytes, offset, length);
      } else if (stream == Line.STDERR) {
        ownLog.write(bytes, offset, length);
      }
    }
  }

  /** Waits for a slow reader before taking PrintStream's lock, so that it holds up no other call. */
  private static final class Printer extends PrintStream {
    private final boolean waits;

    Printer(char stream) {
      super(new Output(stream));
      waits = stream == Line.STDOUT; // log4j writes to stderr under locks of its own
    }

    private void awaitRoom() {
      Call call = Call.CURRENT.get();
      if (waits && call != null && !Thread.holdsLock(this)) {
        call.line.awaitRoom();
      }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      awaitRoom();
      super.write(bytes, offset, length);
    }

    @Override
    public void println(String text) {
      awaitRoom();
      super.println(text);
    }

    @Override
    public void println(Object value) {
      println(String.valueOf(value));
    }

    @Override
    public boolean checkError() {
      Call call = Call.CURRENT.get();
      return call != null && call.line.hasOutputFailed();
    }

    @Override
    public void close() {}
  }

  private static final class CallProperties extends Properties {
    @Override
    public String getProperty(String name) {
      Call call = Call.CURRENT.get();
      String own = call == null ? null : call.properties.get(name);
      return own == null ? super.getProperty(name) : own;
    }
  }

  /** Hadoop reads YARN's and MapReduce's files once their classes load; HDFS commands must not. */
  private static final class SiteFiles extends CopyOnWriteArrayList<String> {
    SiteFiles() {
      super(Private.<List<String>>get(Configuration.class, null, "defaultResources"));
    }

    @Override
    public Iterator<String> iterator() {
      Call call = Call.CURRENT.get();
      if (call == null || !call.isForHdfs()) {
        return super.iterator();
      }
      return stream().filter(name -> name.matches("(core-|hdfs-|hadoop-|hlab/).*")).iterator();
    }
  }

  private static final class ExitTrap extends SecurityManager {
    @Override
    public void checkExit(int status) {
      Call call = Call.CURRENT.get();
      if (call != null) {
        call.exit(status);
        throw new Call.Exit();
      }
    }

    /** Closing its file systems stops a call's work in HDFS; this stops it on the local disk. */
    @Override
    public void checkWrite(String file) {
      Call call = Call.CURRENT.get();
      if (call != null && call.isCancelled()) {
        checkExit(1);
      }
    }

    @Override
    public void checkRead(String file) {}

    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkPermission(Permission permission, Object context) {}
  }
}
