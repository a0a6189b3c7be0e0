package hlab.master;

import hlab.fs.LocalFiles;
import hlab.jvm.Private;

/** A task in a container of its own: Hadoop's YarnChild, on the kit's local file system. */
public final class Child {
  public static final String YARN_CHILD = "org.apache.hadoop.mapred.YarnChild";

  private Child() {}

  public static void main(String[] arguments) throws Exception {
    LocalFiles.install();
    Private.call(Class.forName(YARN_CHILD), null, "main", (Object) arguments);
  }
}
