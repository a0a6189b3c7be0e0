"""Property names: their current spelling, the file that they belong in, and misspellings.

An override is kept as "file:name", such as "hdfs-site:dfs.replication". Users type that form only
for a key of their own, which Hadoop does not know.
"""

import difflib
import re

from hadoop_lab.cluster.base.cache import read_lock
from hadoop_lab.cluster.plan import add_ons, spaces
from hadoop_lab.errors import MisuseError

# The first matching prefix decides.
FILE_OF_PREFIX = {
    "yarn.scheduler.capacity.": "capacity-scheduler",
    "yarn.app.mapreduce.": "mapred-site",
    "yarn.": "yarn-site",
    "dfs.": "hdfs-site",
    "mapreduce.": "mapred-site",
    "mapred.": "mapred-site",
    "map.": "mapred-site",
    "stream.": "mapred-site",
    "pydoop.": "mapred-site",
    "hlab.": "mapred-site",
    "": "core-site",
}
FILES = sorted(set(FILE_OF_PREFIX.values()))
# Names that hold a user's, a queue's or a service's own name cannot be listed.
OPEN_FAMILIES = re.compile(
    r"hadoop\.proxyuser\..+\.(hosts|groups|users)|fs\.\w+\.impl(\.disable\.cache)?"
    r"|yarn\.nodemanager\.aux-services\..+\.class|yarn\.scheduler\.capacity\.root\..+"
    r"|(stream|pydoop|hlab|yarn\.(nodemanager|scheduler)\.hlab)\..+"
)
CLOSE_ENOUGH = 0.85


def qualify(given: str, release: str = "") -> str:
    """ "file:name" for a property as the user typed it, of one release or of any."""
    file, _, name = given.strip().rpartition(":")
    file, files = stem(file), [*FILES, *sorted(set(_add_ons_files().values()))]
    if not re.fullmatch(r"[\w.@/+-]+", name):
        raise MisuseError(f"{given!r} is not a property name. Give one such as dfs.replication")
    if file and file not in files:
        raise MisuseError(f"{given}: there is no file {file}. Choose one of {', '.join(files)}")
    name = current_name(name)
    only = read_lock("properties")["only"]
    if (
        release
        and not file
        and (other := next((it for it in only if name in only[it]), release)) != release
    ):
        raise MisuseError(
            f"Hadoop {release} has no property {name}; only Hadoop {other} does. "
            f"To set it all the same, name its file: {_file_of(name)}:{name}"
        )
    if is_known(name):
        return f"{_file_of(name)}:{name}"
    if file:
        return f"{file}:{name}"
    guess = f" Did you mean {near}?" if (near := nearest(name, 0.6)) else ""
    raise MisuseError(
        f"Hadoop has no property {name}.{guess} "
        f"For a key of your own, name its file: {_file_of(name)}:{name}"
    )


def stem(file: str) -> str:
    """A site file's name as it stands before a property's."""
    return re.sub(r"\.(xml|conf|properties)$", "", file)


def bare(qualified: str) -> str:
    return qualified.rpartition(":")[2]


def current_name(name: str) -> str:
    renamed: dict[str, str] = read_lock("properties")["renamed"]
    return renamed.get(name, name)


def is_known(name: str) -> bool:
    is_open = OPEN_FAMILIES.fullmatch(name) or name.startswith(tuple(_add_ons_files()))
    return name in read_lock("properties")["names"] or bool(is_open)


def nearest(name: str, cutoff: float = CLOSE_ENOUGH) -> str | None:
    lock = read_lock("properties")
    matches = difflib.get_close_matches(name, [*lock["names"], *lock["renamed"]], 1, cutoff)
    return current_name(matches[0]) if matches else None


def as_value(name: str, value: object) -> str:
    """Hadoop's text for a value from the command line or from an inventory's YAML."""
    if isinstance(value, list):
        return ",".join(as_value(name, item) for item in value)
    text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    if odd := re.search("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", text):
        raise MisuseError(f"The value of {name} contains {odd[0]!r}, which XML cannot hold")
    return spaces.trim(name, text)


def _file_of(name: str) -> str:
    files = _add_ons_files() | FILE_OF_PREFIX
    return next(file for prefix, file in files.items() if name.startswith(prefix))


def _add_ons_files() -> dict[str, str]:
    return {prefix: stem(it.site_file) for it in add_ons.known().values() for prefix in it.prefixes}
