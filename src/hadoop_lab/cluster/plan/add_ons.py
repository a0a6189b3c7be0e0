"""The add-ons, each as add-ons/NAME/add-on.toml describes it."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from hadoop_lab import assets
from hadoop_lab.errors import MisuseError

DESCRIPTION = "add-on.toml"


@dataclass(frozen=True)
class AddOnDaemon:
    """It runs on the master, once the NameNode does."""

    page: str  # the property that holds the port of its web page
    heap_mb: int
    memory_mb: int  # its share of the budget
    without: str  # what fails while it is down
    other_addresses: Sequence[str] = ()


@dataclass(frozen=True)
class AddOn:
    """In `variables` and `links`, {own} is its folder in HLAB_HOME, {built} its folder in the
    cache, and {home}, {conf} and {python} are HLAB_HOME, HADOOP_CONF_DIR and the jobs' Python."""

    name: str
    launchers: Sequence[str]
    site_file: str = ""  # written from its properties.xml.j2
    prefixes: Sequence[str] = ()  # of the properties that belong in that file
    guarded: Sequence[str] = ()  # the properties that must name the kit's agent
    variables: Mapping[str, str] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)  # from a path in its own folder
    hdfs_folders: Mapping[str, str] = field(default_factory=dict)  # with their permissions
    daemons: Mapping[str, AddOnDaemon] = field(default_factory=dict)
    is_importable: bool = False  # by the jobs' Python
    has_storage: bool = False  # on the master, in hdfs/NAME/current

    @property
    def daemon_script(self) -> str:
        return f"{self.name}-daemon"

    @property
    def scripts(self) -> list[str]:
        return [*self.launchers, *[self.daemon_script] * bool(self.daemons)]


@cache
def known() -> dict[str, AddOn]:
    found = {}
    for file in sorted(assets.ADD_ONS.glob(f"*/{DESCRIPTION}")):
        fields = tomllib.loads(file.read_text("utf-8"))
        daemons = {name: AddOnDaemon(**it) for name, it in fields.pop("daemons", {}).items()}
        found[file.parent.name] = AddOn(file.parent.name, daemons=daemons, **fields)
    return found


def named(names: Iterable[str]) -> list[AddOn]:
    return [known()[name] for name in names]


def parse(listed: object) -> list[str]:
    """Names as users type them: in a list, or with commas or spaces between them."""
    words = map(str, listed) if isinstance(listed, list | tuple) else [str(listed)]
    names = ",".join(words).lower().replace(",", " ").split()
    if unknown := [name for name in names if name not in known()]:
        raise MisuseError(f"There is no add-on {unknown[0]!r}. Choose from {', '.join(known())}")
    return names


def daemons_of(names: Iterable[str]) -> dict[str, AddOnDaemon]:
    return {kind: daemon for it in named(names) for kind, daemon in it.daemons.items()}


def memory_mb(names: Iterable[str]) -> int:
    return sum(daemon.memory_mb for daemon in daemons_of(names).values())
