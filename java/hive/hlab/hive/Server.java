package hlab.hive;

import java.io.File;
import java.net.URI;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.servlet.jsp.JspFactory;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hive.service.server.HiveServer2;
import org.apache.jasper.runtime.JspFactoryImpl;
import org.slf4j.LoggerFactory;

/** Hive's metastore and HiveServer2 in one JVM, which saves the memory of a second. */
public final class Server {
  private interface Work {
    void run() throws Throwable;
  }

  private Server() {}

  /** Takes the folder that holds the metastore's database. */
  public static void main(String[] arguments) {
    orExit(() -> {
      HiveConf.setLoadMetastoreConfig(true);
      HiveConf.setLoadHiveServer2Config(true);
      HiveConf conf = new HiveConf(HiveMetaStore.HMSHandler.class);
      new Database(new File(arguments[0])).open(conf);
      serveMetastore(conf);
      JspFactory.setDefaultFactory(new JspFactoryImpl()); // as the unused compiler of pages would
      HiveServer2 server = new HiveServer2();
      server.init(new HiveConf());
      server.start();
    });
  }

  /** Returns once it answers. */
  private static void serveMetastore(HiveConf conf) throws InterruptedException {
    int port = URI.create(conf.getVar(ConfVars.METASTOREURIS)).getPort();
    Lock lock = new ReentrantLock();
    Condition started = lock.newCondition();
    AtomicBoolean isServing = new AtomicBoolean();
    Work serve = () -> HiveMetaStore.startMetaStore(
        port, ShimLoader.getHadoopThriftAuthBridge(), conf, lock, started, isServing);
    lock.lock();
    new Thread(() -> orExit(serve), "metastore").start();
    while (!isServing.get()) {
      started.await();
    }
    lock.unlock();
  }

  /** One half alone would look like a daemon that works. */
  private static void orExit(Work work) {
    try {
      work.run();
    } catch (Throwable fault) {
      LoggerFactory.getLogger(Server.class).error("Hive cannot go on: " + fault, fault);
      System.exit(1);
    }
  }
}
