package hlab.fs;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.local.LocalFs;

/** The file: scheme on {@link RawLocalFiles}, with Hadoop's usual checksum files. */
public final class LocalFiles extends LocalFileSystem {
  private static boolean isInstalled;

  public LocalFiles() {
    super(new RawLocalFiles());
  }

  /**
   * Makes this the JVM's local file system, unless the user has named another. It is not in
   * core-site.xml, because programs without the kit's jar read that file too.
   */
  public static synchronized void install() {
    if (isInstalled) {
      return;
    }
    isInstalled = true;
    Configuration site = new Configuration();
    if (site.get("fs.file.impl") == null
        && LocalFs.class.getName().equals(site.get("fs.AbstractFileSystem.file.impl"))) {
      Configuration.addDefaultResource("hlab/fs/nio-site.xml");
    }
  }
}
