package hlab.submit;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A run's files in HDFS. All that it writes is in a scratch folder until it has succeeded. */
final class Storage implements AutoCloseable {
  private static final int COPY_BUFFER = 1 << 17;

  private final Configuration conf;
  private final CountDownLatch hungUp;
  private Path scratch;

  static final class Listing {
    boolean matched;
    final List<List<Object>> files = new ArrayList<>();
    final List<String> hidden = new ArrayList<>();
  }

  Storage(Configuration conf, CountDownLatch hungUp) {
    this.conf = conf;
    this.hungUp = hungUp;
  }

  private FileSystem fs(Path path) throws IOException {
    return path.getFileSystem(conf);
  }

  /** The files at or below a path, or else a glob's matches. */
  Listing find(String pattern, boolean glob) throws IOException {
    Listing listing = new Listing();
    Path path = new Path(pattern);
    FileStatus[] matches;
    try {
      matches = glob ? fs(path).globStatus(path) : new FileStatus[] {fs(path).getFileStatus(path)};
    } catch (FileNotFoundException missing) {
      return listing;
    }
    for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
      listing.matched = true;
      walk(match, !glob, listing);
    }
    return listing;
  }

  private void walk(FileStatus status, boolean named, Listing listing) throws IOException {
    Path path = status.getPath();
    if (!named && (path.getName().startsWith("_") || path.getName().startsWith("."))) {
      listing.hidden.add(path.toString());
    } else if (status.isDirectory()) {
      for (FileStatus child : fs(path).listStatus(path)) {
        walk(child, false, listing);
      }
    } else {
      listing.files.add(Arrays.asList(path.toString(), status.getLen(), status.getBlockSize()));
    }
  }

  /** A path's full name, and whether it exists. */
  List<Object> locate(String name) throws IOException {
    Path path = new Path(name);
    return Arrays.asList(fs(path).makeQualified(path).toString(), fs(path).exists(path));
  }

  String makeScratch(String parent) throws IOException {
    Path wanted = new Path(parent, "_hlab-" + UUID.randomUUID());
    FileSystem fs = fs(wanted);
    if (((DistributedFileSystem) fs).isInSafeMode()) { // the client would wait it out
      throw new IOException("HDFS is in safe mode, and takes no writes. See why: hlab doctor");
    }
    if (!fs.exists(wanted.getParent())) {
      fs.mkdirs(wanted.getParent()); // with the usual permissions, not the scratch folder's
    }
    fs.mkdirs(wanted, new FsPermission((short) 0700));
    scratch = fs.makeQualified(wanted);
    return scratch.toString();
  }

  /** Copies local files, each followed in the list by its target. */
  void put(String[] pairs) throws IOException, InterruptedException {
    // A small file's time is all round trips, so several go at once.
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      List<Future<?>> copies = new ArrayList<>();
      for (int i = 0; i < pairs.length; i += 2) {
        String source = pairs[i];
        Path target = new Path(pairs[i + 1]);
        FileSystem fs = fs(target);
        copies.add(pool.submit(() -> {
          try (InputStream in = new FileInputStream(source);
              OutputStream out = fs.create(target, false)) {
            copy(in, out);
            return null;
          }
        }));
      }
      for (Future<?> copy : copies) {
        copy.get();
      }
    } catch (ExecutionException fault) {
      throw new IOException(fault.getCause().getMessage(), fault);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Copies a folder to a new local one. */
  void get(String folder, String local) throws IOException {
    Path path = new Path(folder);
    Files.createDirectory(new File(local).toPath());
    for (FileStatus child : fs(path).listStatus(path)) {
      File target = new File(local, child.getPath().getName());
      if (child.isDirectory()) {
        get(child.getPath().toString(), target.getPath());
        continue;
      }
      try (InputStream in = fs(path).open(child.getPath());
          OutputStream out = new FileOutputStream(target)) {
        copy(in, out);
      }
    }
  }

  private void copy(InputStream in, OutputStream out) throws IOException {
    byte[] buffer = new byte[COPY_BUFFER];
    for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
      if (hungUp.getCount() == 0) {
        throw new IOException("The copy was cancelled.");
      }
      out.write(buffer, 0, length);
    }
  }

  String read(Path file) throws IOException {
    try (InputStream in = fs(file).open(file)) {
      return IOUtils.toString(in, "UTF-8");
    }
  }

  void delete(String name) throws IOException {
    Path path = new Path(name);
    if (!path.toString().startsWith(scratch + "/")) {
      throw new IOException(name + " is outside this run's scratch folder");
    }
    fs(path).delete(path, true);
  }

  /** Gives a finished folder its name. An old output goes only once the new one is in place. */
  void publish(String finished, String name, boolean overwrite) throws IOException {
    Path output = new Path(name);
    Path old = scratch.suffix("-old"); // outside the scratch folder, which is always deleted
    FileSystem fs = fs(output);
    boolean replaces = overwrite && fs.exists(output);
    if (replaces && !fs.rename(output, old)) {
      throw new IOException("Cannot replace " + name);
    }
    try {
      // Unlike FileSystem.rename, this refuses a target that has appeared meanwhile.
      ((DistributedFileSystem) fs).rename(new Path(finished), output, Options.Rename.NONE);
    } catch (IOException fault) {
      if (replaces) {
        fs.rename(old, output);
      }
      throw fault;
    }
    if (replaces) {
      fs.delete(old, true);
    }
  }

  void keepScratch() {
    scratch = null;
  }

  @Override
  public void close() throws IOException {
    if (scratch != null) {
      fs(scratch).delete(scratch, true);
    }
  }
}
