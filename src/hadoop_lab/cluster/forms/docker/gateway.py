"""The one proxy through which the user's machine reaches every page of the containers."""

import re
from pathlib import Path
from typing import TypedDict
from urllib.parse import urlsplit

import jinja2
import psutil

from hadoop_lab import assets
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.plan.home import Home

RESOLVERS = Path("/etc/resolv.conf")  # Docker and Podman each have their own


class Relay(TypedDict):
    """With one, the gateway has a single port, and answers only those who know the secret."""

    port: int
    secret: str


def serve(home: Home, address: str, relay: Relay | None) -> None:
    """Start nginx, or have it follow the plan."""
    pages = list(map(urlsplit, filter(None, home.plan.pages.values())))
    # The NameNode's page makes its links to DataNodes from their transfer addresses.
    transfers = home.plan.transfer_ports.items()
    text = jinja2.Template((assets.DOCKER / "nginx.conf.j2").read_text(), trim_blocks=True).render(
        pages=pages,
        renamed=[*pages, *(urlsplit(f"//{name}:{port}") for name, port in transfers)],
        address=address,
        home=home,
        relay=relay,
        resolvers=re.findall(r"(?m)^nameserver\s+([\d.]+)$", RESOLVERS.read_text()),
    )
    file = home.run / "nginx.conf"
    is_running = any(it.info["name"] == "nginx" for it in psutil.process_iter(["name"]))
    if not (is_running and file.read_text() == text):
        file.write_text(text)
        nginx = ["/usr/sbin/nginx", "-e", str(home.logs / "gateway.log"), "-c", str(file)]
        programs.run(nginx + ["-s", "reload"] * is_running, failure="The gateway did not start:")
