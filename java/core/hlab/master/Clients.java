package hlab.master;

import hlab.jvm.Private;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.api.MRClientProtocol;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.client.MRClientService;
import org.apache.hadoop.mapreduce.v2.app.security.authorize.MRAMPolicyProvider;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.yarn.ipc.YarnRPC;

/** Serves Hadoop's own client protocol, and leaves the web pages for when they are wanted. */
final class Clients extends AbstractService implements ClientService {
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);
  private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final AppContext context;
  private Server server;
  private Pages pages;
  private volatile long lastCall = System.nanoTime();

  Clients(AppContext context) {
    super(Clients.class.getName());
    this.context = context;
  }

  @Override
  protected void serviceStart() throws IOException {
    Configuration conf = getConfig();
    Object handler =
        Private.get(MRClientService.class, new MRClientService(context), "protocolHandler");
    Object watched =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {MRClientProtocol.class},
            (proxy, method, arguments) -> {
              lastCall = System.nanoTime();
              return Private.invoke(method, handler, arguments);
            });
    server =
        YarnRPC.create(conf)
            .getServer(
                MRClientProtocol.class,
                watched,
                new InetSocketAddress(0),
                conf,
                context.getClientToAMTokenSecretManager(),
                conf.getInt(
                    MRJobConfig.MR_AM_JOB_CLIENT_THREAD_COUNT,
                    MRJobConfig.DEFAULT_MR_AM_JOB_CLIENT_THREAD_COUNT),
                MRJobConfig.MR_AM_JOB_CLIENT_PORT_RANGE);
    if (conf.getBoolean(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHORIZATION, false)) {
      server.refreshServiceAcl(conf, new MRAMPolicyProvider());
    }
    server.start();
    pages = new Pages(context, conf);
  }

  /** Lets a client that follows the job take its result here; a late one asks the history server. */
  void awaitQuiet() throws InterruptedException {
    long start = System.nanoTime();
    while (server.getNumOpenConnections() > 0
        && System.nanoTime() - Math.max(start, lastCall) < QUIET_NANOS
        && System.nanoTime() - start < LONGEST_NANOS) {
      Thread.sleep(10);
    }
  }

  @Override
  protected void serviceStop() throws IOException {
    if (pages != null) {
      server.stop();
      pages.holder.close(); // a thread in accept() would delay the JVM's exit by 0.3 s
    }
  }

  @Override
  public InetSocketAddress getBindAddress() {
    int port = server.getListenerAddress().getPort();
    return NetUtils.createSocketAddrForHost(context.getNMHostname(), port);
  }

  @Override
  public int getHttpPort() {
    return pages.port;
  }
}
