"""The one proxy through which this machine reaches every page of the containers."""

from urllib.parse import urlsplit

import jinja2

from hadoop_lab import assets
from hadoop_lab.cluster.plan.home import Home


def command(home: Home, address: str) -> list[str]:
    """Write nginx's configuration, and give its command line."""
    pages = list(map(urlsplit, home.plan.pages.values()))
    # The NameNode's page makes its links to DataNodes from their transfer addresses.
    transfers = home.plan.transfer_ports.items()
    renamed = [*pages, *(urlsplit(f"//{name}:{port}") for name, port in transfers)]
    template = jinja2.Template((assets.DOCKER / "nginx.conf.j2").read_text(), trim_blocks=True)
    file = home.run / "nginx.conf"
    file.write_text(template.render(pages=pages, renamed=renamed, address=address, folder=home.tmp))
    return ["/usr/sbin/nginx", "-e", "stderr", "-c", str(file)]
