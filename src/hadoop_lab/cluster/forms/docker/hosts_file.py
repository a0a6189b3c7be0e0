"""Names that outlast their containers.

The engine forgets the name of a container that ends. A failover controller must still resolve the
former active NameNode's name to take over, and ZooKeeper's clients would wait for outside DNS.
"""

from collections.abc import Mapping

from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.errors import LabError

MARK = "# hadoop-lab"
# The file is a mount, so it cannot be replaced by a rename.
_REWRITE = """
new=$(grep -v " $0$" /etc/hosts; printf '%s\\n' "$@")
[ "$new" = "$(cat /etc/hosts)" ] || printf '%s\\n' "$new" > /etc/hosts
"""


def write(engine: Engine, service: str, addresses: Mapping[str, str]) -> None:
    """In place of any that were written before."""
    lines = [f"{address} {name} {MARK}" for name, address in addresses.items()]
    with engine.api() as api:
        command = ["sh", "-c", _REWRITE, MARK, *lines]
        run = api.exec_create(engine.name(service), command, user="root")["Id"]
        api.exec_start(run)
    if engine.status(run):
        raise LabError(f"High availability needs to write /etc/hosts in {engine.name(service)}")
