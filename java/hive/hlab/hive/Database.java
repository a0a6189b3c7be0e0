package hlab.hive;

import java.io.File;
import java.nio.file.Files;
import java.sql.SQLException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;

/** The metastore's Derby database, and its rows as a snapshot carries them. */
public final class Database {
  // Each table and column in which Hive or Spark keeps a full address.
  private static final String[][] LOCATIONS = {
    {"DBS", "DB_LOCATION_URI"}, {"SDS", "LOCATION"}, {"FUNC_RU", "RESOURCE_URI"},
    {"SERDE_PARAMS", "PARAM_VALUE"}, {"TABLE_PARAMS", "PARAM_VALUE"},
  };

  private final File folder;
  private final File saved;

  Database(File storage) {
    folder = new File(storage, "metastore_db").getAbsoluteFile();
    saved = new File(storage, "saved").getAbsoluteFile();
  }

  /** Takes "create" or "save", and the folder that holds the database. */
  public static void main(String[] arguments) throws Exception {
    Database database = new Database(new File(arguments[1]));
    if (arguments[0].equals("create")) {
      database.create(new HiveConf());
    } else if (database.folder.exists()) {
      database.save();
    }
  }

  /** Makes it if need be, and names it in the configuration. */
  void open(HiveConf conf) throws Exception {
    conf.setVar(ConfVars.METASTORE_CONNECTION_DRIVER, Derby.DRIVER);
    if (!folder.exists()) {
      create(new HiveConf(conf));
    }
    conf.setVar(ConfVars.METASTORECONNECTURLKEY, Derby.url(folder));
    try (Derby derby = new Derby(folder)) {
      follow(derby, FileSystem.getDefaultUri(conf).resolve("/").toString());
      derby.commit();
    }
  }

  /** The folder gets its name last, so that a start which is killed leaves no half of a database. */
  private void create(HiveConf conf) throws Exception {
    File draft = new File(folder + ".new");
    FileUtil.fullyDelete(draft);
    Schema.create(conf, Derby.url(draft) + ";create=true");
    try (Derby derby = new Derby(draft)) {
      derby.run("CREATE TABLE HLAB_HDFS (ADDRESS VARCHAR(999))");
      if (saved.exists()) {
        load(derby);
      }
      derby.commit();
    }
    Derby.shutDown(draft);
    Files.move(draft.toPath(), folder.toPath());
  }

  private void save() throws SQLException {
    FileUtil.fullyDeleteContents(saved);
    try (Derby derby = new Derby(folder)) {
      for (String table : derby.tables()) {
        derby.run("CALL SYSCS_UTIL.SYSCS_EXPORT_TABLE('APP', ?, ?, NULL, NULL, 'UTF-8')", table, rows(table));
      }
    }
    Derby.shutDown(folder);
  }

  private void load(Derby derby) throws SQLException {
    for (String table : derby.tables()) {
      if (new File(rows(table)).length() > 0) {
        derby.run("DELETE FROM \"" + table + "\"");
        derby.run("CALL SYSCS_UTIL.SYSCS_IMPORT_TABLE('APP', ?, ?, NULL, NULL, 'UTF-8', 0)", table, rows(table));
      }
    }
    // HiveServer2 compiles such a view at its start, which could run a function of the snapshot's.
    derby.run("UPDATE TBLS SET IS_REWRITE_ENABLED = 'N'");
  }

  private String rows(String table) {
    return new File(saved, table + ".csv").getPath();
  }

  /** HDFS gets another address with another port offset, and when a snapshot is restored elsewhere. */
  private static void follow(Derby derby, String hdfs) throws SQLException {
    for (String last : derby.column("SELECT ADDRESS FROM HLAB_HDFS WHERE ADDRESS <> ?", hdfs)) {
      for (String[] place : LOCATIONS) {
        String update = "UPDATE %1$s SET %2$s = CAST(? AS VARCHAR(999)) || SUBSTR(%2$s, ?)"
            + " WHERE LOCATE(?, %2$s) = 1";
        derby.run(String.format(update, place[0], place[1]), hdfs, last.length() + 1, last);
      }
    }
    derby.run("DELETE FROM HLAB_HDFS");
    derby.run("INSERT INTO HLAB_HDFS VALUES (?)", hdfs);
  }
}
