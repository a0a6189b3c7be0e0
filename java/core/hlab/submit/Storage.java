package hlab.submit;

import com.google.gson.annotations.SerializedName;
import hlab.bridge.Background;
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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A run's files in HDFS. All that it writes is in a scratch folder until it has succeeded. */
final class Storage implements AutoCloseable {
  private static final int COPY_BUFFER = 1 << 17;

  private final Configuration conf;
  private final CountDownLatch hungUp;
  private Path scratch;

  static final class Listing {
    final List<String> roots = new ArrayList<>();
    final List<List<Object>> files = new ArrayList<>();
    final List<String> hidden = new ArrayList<>();
  }

  static final class Published {
    @SerializedName("side_files")
    final List<String> sideFiles = new ArrayList<>();

    final List<String> displaced = new ArrayList<>();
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
      listing.roots.add(match.getPath().toString());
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

  void makeScratch(String name) throws IOException {
    Path wanted = new Path(name);
    FileSystem fs = fs(wanted);
    requireWritable(fs);
    if (!fs.exists(wanted.getParent())) {
      fs.mkdirs(wanted.getParent()); // with the usual permissions, not the scratch folder's
    }
    fs.mkdirs(wanted, new FsPermission((short) 0700));
    scratch = fs.makeQualified(wanted);
  }

  /** Deletes the scratch folder of a run that was killed. */
  void deleteScratch(String name) throws IOException {
    Path path = new Path(name);
    if (!path.getName().startsWith("_hlab-")) {
      throw new IOException(name + " is not a scratch folder");
    }
    requireWritable(fs(path));
    fs(path).delete(path, true);
  }

  private static void requireWritable(FileSystem fs) throws IOException {
    if (((DistributedFileSystem) fs).isInSafeMode()) { // the client would wait it out
      throw new IOException("HDFS is in safe mode, and takes no writes. See why: hlab doctor");
    }
  }

  /** Copies local files, each followed in the list by its target. */
  void put(String[] pairs) throws IOException, InterruptedException {
    try (Background pool = new Background(4)) {
      List<Future<?>> copies = new ArrayList<>();
      for (int i = 0; i < pairs.length; i += 2) {
        String source = pairs[i];
        Path target = new Path(pairs[i + 1]);
        FileSystem fs = fs(target);
        copies.add(pool.start(() -> {
          try (InputStream in = new FileInputStream(source);
              OutputStream out = fs.create(target, false)) {
            copy(in, out);
            return null;
          }
        }));
      }
      for (Future<?> copy : copies) {
        Background.await(copy);
      }
    }
  }

  /** Copies a folder or a file to a new local one. */
  void get(String name, String local) throws IOException {
    Path path = new Path(name);
    get(fs(path).getFileStatus(path), new File(local));
  }

  private void get(FileStatus source, File target) throws IOException {
    Path path = source.getPath();
    if (source.isDirectory()) {
      Files.createDirectory(target.toPath());
      for (FileStatus child : fs(path).listStatus(path)) {
        get(child, new File(target, child.getPath().getName()));
      }
      return;
    }
    try (InputStream in = fs(path).open(path); OutputStream out = new FileOutputStream(target)) {
      copy(in, out);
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

  /** Gives a finished folder its name, and moves the side files next to it along. */
  Published publish(String finished, String name, boolean overwrite) throws IOException {
    Published published = new Published();
    Path source = new Path(finished);
    Path output = new Path(name);
    move(source, output, overwrite, published);
    merge(source.getParent(), output.getParent(), "", published);
    return published;
  }

  private void merge(Path source, Path folder, String prefix, Published published)
      throws IOException {
    for (FileStatus child : fs(source).listStatus(source)) {
      Path target = new Path(folder, child.getPath().getName());
      if (child.isDirectory() && fs(target).isDirectory(target)) {
        merge(child.getPath(), target, prefix + target.getName() + "/", published);
      } else {
        move(child.getPath(), target, true, published);
        published.sideFiles.add(prefix + target.getName());
      }
    }
  }

  private void move(Path source, Path target, boolean replaces, Published published)
      throws IOException {
    DistributedFileSystem fs = (DistributedFileSystem) fs(target);
    if (replaces && fs.exists(target)) {
      // Also where the trash has been turned off: nobody asked for this very path to be deleted.
      Configuration withTrash = new Configuration(conf);
      withTrash.setLong("fs.trash.interval", 1);
      Trash trash = new Trash(fs, withTrash);
      if (!trash.moveToTrash(target)) {
        throw new IOException("Cannot move " + target + " to the trash, so it was not replaced.");
      }
      published.displaced.add("The old " + target + " is in " + trash.getCurrentTrashDir(target));
    }
    // Unlike FileSystem.rename, this refuses a target that has appeared meanwhile.
    fs.rename(source, target, Options.Rename.NONE);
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
