package hlab.check;

import java.net.InetAddress;
import java.net.UnknownHostException;
import sun.net.spi.nameservice.NameService;
import sun.net.spi.nameservice.NameServiceDescriptor;

/** Hadoop looks up this machine's name to submit a job, and a sandbox can ask nobody. */
public class NoNetwork implements NameServiceDescriptor, NameService {
  @Override
  public NameService createNameService() {
    return this;
  }

  @Override
  public String getProviderName() {
    return "hlab";
  }

  @Override
  public String getType() {
    return "dns";
  }

  @Override
  public InetAddress[] lookupAllHostAddr(String name) throws UnknownHostException {
    return new InetAddress[] {InetAddress.getByAddress(name, new byte[] {127, 0, 0, 1})};
  }

  @Override
  public String getHostByAddr(byte[] address) {
    return "localhost";
  }
}
