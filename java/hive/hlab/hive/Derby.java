package hlab.hive;

import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One transaction in a Derby database. */
final class Derby implements AutoCloseable {
  static final String DRIVER = "org.apache.derby.jdbc.EmbeddedDriver";

  private final Connection connection;

  Derby(File folder) throws SQLException {
    connection = DriverManager.getConnection(url(folder));
    connection.setAutoCommit(false);
  }

  static String url(File folder) {
    return "jdbc:derby:" + folder;
  }

  static void shutDown(File folder) {
    try {
      DriverManager.getConnection(url(folder) + ";shutdown=true");
    } catch (SQLException done) {
      // This is how Derby answers.
    }
  }

  void run(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      statement.execute();
    }
  }

  List<String> column(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(sql, values)) {
      return column(statement.executeQuery(), 1);
    }
  }

  /** Each comes after those that it refers to. */
  Set<String> tables() throws SQLException {
    Set<String> ordered = new LinkedHashSet<>();
    for (String table : column("SELECT TABLENAME FROM SYS.SYSTABLES WHERE TABLETYPE = 'T'")) {
      addAfterParents(table, ordered);
    }
    return ordered;
  }

  void commit() throws SQLException {
    connection.commit();
  }

  @Override
  public void close() throws SQLException {
    connection.rollback();
    connection.close();
  }

  private void addAfterParents(String table, Set<String> ordered) throws SQLException {
    if (!ordered.contains(table)) {
      for (String parent : column(connection.getMetaData().getImportedKeys(null, "APP", table), 3)) {
        addAfterParents(parent, ordered);
      }
      ordered.add(table);
    }
  }

  private PreparedStatement prepare(String sql, Object[] values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int index = 0; index < values.length; index++) {
      statement.setObject(index + 1, values[index]);
    }
    return statement;
  }

  private static List<String> column(ResultSet rows, int number) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(number));
    }
    return values;
  }
}
