"""locks/properties.json: the property names that each release reads, and their old spellings."""

import re
import zipfile
from xml.etree import ElementTree

from devtools.lock.files import write_lock
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache, locked_releases
from hadoop_lab.cluster.install import jars, steps

NAME = r"(?<![\w./])(?:dfs|file|fs|ha|hadoop|io|ipc|mapreduce|net|nfs|rpc|security|yarn)\.[\w.-]*\w"
# Hadoop keeps its old spellings in a private map, which only a JVM can read.
PRINT_OLD_NAMES = """
var hadoop = org.apache.hadoop;
new hadoop.hdfs.HdfsConfiguration(); new hadoop.mapred.JobConf();
new hadoop.yarn.conf.YarnConfiguration();
function field(type, name, owner) {
  var found = type.getDeclaredField(name); found.setAccessible(true); return found.get(owner);
}
var context = field(hadoop.conf.Configuration.class, "deprecationContext", null).get();
field(context.getClass(), "deprecatedKeyMap", context).forEach(function (old, info) {
  print("renamed", old, field(info.getClass(), "newKeys", info)[0]);
});
"""


def lock() -> None:
    """Of a name's spellings the kit uses the oldest that is current, which every release reads."""
    read = {it: _read(Cache(release=it)) for it in locked_releases()}
    known: set[str] = set()
    renamed: dict[str, str] = {}
    for names, its_renamed in read.values():
        for old, new in its_renamed.items():
            if old in known and new not in known:
                renamed[new] = old
            elif old not in known:
                renamed.setdefault(old, new)
        known |= names - renamed.keys()
    renamed = {
        old: renamed.get(new, new) for old, new in sorted(renamed.items()) if old not in known
    }
    lacked = {it: known - names - old.keys() for it, (names, old) in read.items()}
    only = {it: sorted(set().union(*lacked.values()) - own) for it, own in lacked.items()}
    write_lock("properties", {"names": sorted(known), "renamed": renamed, "only": only})


def _read(cache: Cache) -> tuple[set[str], dict[str, str]]:
    steps.ensure(cache, "jars")
    class_path = jars.class_path(cache)
    names, holders = set(), []
    for jar in class_path:
        with zipfile.ZipFile(jar) as archive:
            for entry in archive.namelist():
                if re.fullmatch(r"(core|hdfs|yarn|mapred)-default\.xml", entry):
                    defaults = ElementTree.fromstring(archive.read(entry))
                    names |= {(name.text or "").strip() for name in defaults.iter("name")}
                # Many real properties are missing from those files, but are constants in the code.
                elif re.fullmatch(r"org/apache/hadoop/.*\.class", entry) and re.search(
                    NAME.encode(), archive.read(entry)
                ):
                    holders.append(entry.removesuffix(".class"))

    def jdk(tool: str, *arguments: str) -> str:
        command = [str(cache.runtime / "bin" / tool), "-cp", ":".join(class_path), *arguments]
        return programs.run(command, failure=f"{tool} could not read Hadoop's jars:")

    names |= set(re.findall(f'= "({NAME})"', jdk("javap", "-constants", "-private", *holders)))
    renamed = dict(re.findall(r"renamed (\S+) (\S+)", jdk("jrunscript", "-e", PRINT_OLD_NAMES)))
    return (names | set(renamed.values())) - set(renamed), renamed
