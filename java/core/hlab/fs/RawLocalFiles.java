package hlab.fs;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop runs chmod, ls or readlink for each file. This does not. */
public final class RawLocalFiles extends RawLocalFileSystem {
  /** The system property with the caller's umask, in a JVM that works for another process. */
  public static final String UMASK = "hlab.umask";

  private static final int HADOOP_BITS = 01777;
  private static final int SET_ID_BITS = 06000;

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    File file = pathToFile(path);
    try {
      // As chmod does, leave a folder's set-group-ID bit alone.
      int kept = file.isDirectory() ? (int) Files.getAttribute(file.toPath(), "unix:mode") : 0;
      Files.setAttribute(file.toPath(), "unix:mode", permission.toShort() | kept & SET_ID_BITS);
    } catch (IOException refused) {
      super.setPermission(path, permission); // for Hadoop's own exception and message
    }
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus plain = super.getFileStatus(path);
    Map<String, Object> unix;
    try {
      unix = Files.readAttributes(pathToFile(path).toPath(), "unix:mode,owner,group");
    } catch (NoSuchFileException gone) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    return new FileStatus(
        plain.getLen(),
        plain.isDirectory(),
        plain.getReplication(),
        plain.getBlockSize(),
        plain.getModificationTime(),
        plain.getAccessTime(),
        new FsPermission((short) ((int) unix.get("mode") & HADOOP_BITS)),
        ((UserPrincipal) unix.get("owner")).getName(),
        ((UserPrincipal) unix.get("group")).getName(),
        plain.getPath());
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    boolean isLink = Files.isSymbolicLink(pathToFile(path).toPath());
    return isLink ? super.getFileLinkStatus(path) : getFileStatus(path);
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File folder, FsPermission permission)
      throws IOException {
    return super.mkOneDirWithMode(path, folder, permission == null ? masked(0777) : permission);
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, FsPermission permission) throws IOException {
    boolean byUmask = permission == null && !pathToFile(path).exists();
    return super.createOutputStreamWithMode(path, append, byUmask ? masked(0666) : permission);
  }

  /** Null leaves the mode to this process's own umask. */
  private static FsPermission masked(int mode) {
    Integer umask = Integer.getInteger(UMASK);
    return umask == null ? null : new FsPermission((short) (mode & ~umask));
  }
}
