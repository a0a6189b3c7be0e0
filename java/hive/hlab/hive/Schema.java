package hlab.hive;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.jdo.JDOHelper;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.model.MTable;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.datanucleus.api.jdo.JDOPersistenceManagerFactory;
import org.datanucleus.store.schema.SchemaAwareStoreManager;

/** The metastore's tables. Hive's SQL scripts are not among its jars, but its mapping of classes is. */
final class Schema {
  // DataNucleus numbers its rows from this.
  private static final String SEQUENCES =
      "CREATE TABLE SEQUENCE_TABLE (SEQUENCE_NAME VARCHAR(256) PRIMARY KEY, NEXT_VAL BIGINT NOT NULL)";
  private static final Pattern MAPPED = Pattern.compile("<class name=\"(\\w+)\"");

  private Schema() {}

  static void create(HiveConf conf, String url) throws Exception {
    conf.setVar(ConfVars.METASTORECONNECTURLKEY, url);
    Properties settings = new Properties();
    settings.putAll(conf.getValByRegex("^(datanucleus|javax\\.jdo)\\."));
    settings.put("datanucleus.connectionPoolingType", "None");
    settings.put("datanucleus.schema.autoCreateAll", "true");
    JDOPersistenceManagerFactory factory =
        (JDOPersistenceManagerFactory) JDOHelper.getPersistenceManagerFactory(settings);
    SchemaAwareStoreManager store =
        (SchemaAwareStoreManager) factory.getNucleusContext().getStoreManager();
    store.createSchemaForClasses(mappedClasses(), new Properties());
    factory.close();
    TxnDbUtil.prepDb(conf); // for UPDATE and DELETE
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute(SEQUENCES);
    }
  }

  private static Set<String> mappedClasses() throws IOException {
    Matcher found = MAPPED.matcher(IOUtils.toString(Schema.class.getResource("/package.jdo"), "UTF-8"));
    Set<String> names = new TreeSet<>();
    while (found.find()) {
      names.add(MTable.class.getPackage().getName() + "." + found.group(1));
    }
    return names;
  }
}
