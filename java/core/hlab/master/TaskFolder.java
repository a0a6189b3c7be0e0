package hlab.master;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/** The working folder as YARN made it, with the job's files and an empty tmp. */
final class TaskFolder {
  private static final Path ROOT = Paths.get(".");

  private final Map<Path, String> shipped = new HashMap<>();

  TaskFolder() throws IOException {
    try (Stream<Path> paths = Files.walk(ROOT)) {
      for (Path path : paths.toArray(Path[]::new)) {
        shipped.put(path, describe(path));
      }
    }
  }

  /** Deletes what an attempt has added, and throws if it has changed anything else. */
  void reset() throws IOException {
    for (Map.Entry<Path, String> entry : shipped.entrySet()) {
      if (!describe(entry.getKey()).equals(entry.getValue())) {
        throw new IOException(entry.getKey() + " was changed");
      }
    }
    for (Path path : shipped.keySet()) {
      if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        for (File added : path.toFile().listFiles(file -> !shipped.containsKey(file.toPath()))) {
          if (!FileUtil.fullyDelete(added)) {
            throw new IOException(added + " could not be deleted");
          }
        }
      }
    }
  }

  /** A link's target is left out: containers on one node share it too. */
  private static String describe(Path path) throws IOException {
    PosixFileAttributes file =
        Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (file.isSymbolicLink()) {
      return "link to " + Files.readSymbolicLink(path);
    }
    return file.permissions() + (file.isDirectory() ? "" : file.size() + " " + file.lastModifiedTime());
  }
}
