"""Says at once that the cluster is down. Hadoop's clients would retry for up to 15 minutes."""

import _socket  # socket itself would add a tenth to the time of hdfs dfs -ls

from hadoop_lab import output
from hadoop_lab.cluster.node import room
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

# Each part's name, its address property and its start script, if any.
HDFS = ("HDFS", "fs.defaultFS", "start-dfs.sh")
YARN = ("YARN", "yarn.resourcemanager.address", "start-yarn.sh")
NAMENODE_DEFAULT_PORT = "8020"
CONNECT_SECONDS = 2


def require(home: Home, part: tuple[str, str, str]) -> None:
    if fault := _fault(home, part):
        raise LabError(fault)


def require_for_job(home: Home, *, is_certain: bool = True) -> None:
    """A jar of the user's own may need HDFS alone."""
    from hadoop_lab.cluster.plan import hand_edits

    require(home, HDFS)
    if is_certain:
        require(home, YARN)
        room.require(home)
    elif fault := _fault(home, YARN):
        output.progress(f"{fault}. A job will wait until then")
    # A job takes its settings from these files: without the kit's it would run inside the client,
    # or listen on every interface.
    edited = hand_edits.edited_files(home).items()
    if cut := [file for file, lost in edited if lost and file.endswith(".xml")]:
        raise LabError(
            f"You edited {' and '.join(cut)} in {home.conf}, and settings that jobs need are gone. "
            "Save your edits and get the rest back: hlab up"
        )


def _fault(home: Home, part: tuple[str, str, str]) -> str | None:
    name, address_property, script = part
    if not all(map(_is_refused, addresses := home.servers_of(address_property))):
        return None
    other_way = f" (or {script})" if script else ""
    return f"{name} is not running at {' or '.join(addresses)}. Start it: hlab up{other_way}"


def _is_refused(address: str) -> bool:
    host, _, port = address.partition(":")
    probe = _socket.socket()
    try:
        probe.settimeout(CONNECT_SECONDS)
        probe.connect((host.encode(), int(port or NAMENODE_DEFAULT_PORT)))
    except ConnectionRefusedError:
        return True
    except OSError:
        pass  # a slow or distant daemon gets Hadoop's own patience
    finally:
        probe.close()
    return False
