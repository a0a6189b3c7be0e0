"""The classes that each JVM loads for its first job, for hlab.jvm.FirstJobsClasses."""

import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import psutil

from hadoop_lab import assets, output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.plan.home import Home

# Each JVM's letter in the list, and a word of its command line.
JVMS = {
    "C": "hlab.client.Resident",
    "M": "MASTER",
    "N": "-Dproc_nodemanager",
    "R": "-Dproc_resourcemanager",
    "T": "TASK",
}
MADE_AT_RUN_TIME = re.compile(r"\$\$Lambda|\$Proxy\d|Generated\w+Accessor|LambdaForm|^\[")


def lock(release: str) -> None:
    listing = assets.JAVA / f"hadoop{release}" / "hlab" / "jvm" / "classes.txt"
    listing.write_text("")
    with tempfile.TemporaryDirectory(prefix="hlab-classes-") as folder:
        home = Home(Path(folder, "home"))

        def hlab(*words: str | Path) -> None:
            command = ["env", f"HLAB_HOME={home.root}", sys.executable, "-m", "hadoop_lab", *words]
            programs.run(command, failure=f"hlab {words[0]} failed:")

        try:
            hlab(
                "up",
                f"--hadoop={release}",
                f"--port-offset={free_offset()}",
                "-Dyarn.nodemanager.hlab.task-jvms=1",
            )
            before = _loaded(home)
            job = ("wordcount", f"file:{assets.JOBS / 'wordcount' / 'sample'}")
            hlab("run", *job, "in-the-master")
            hlab("run", "--no-uber", *job, "in-containers")
            after = _loaded(home)
        finally:
            hlab("destroy", "--yes")
    letters: dict[str, str] = defaultdict(str)
    for letter in JVMS:
        for name in after[letter] - before[letter]:
            letters[name] += letter
    listing.write_text("".join(f"{letters[name]} {name}\n" for name in sorted(letters)))
    output.progress(f"Wrote {listing}")


def _loaded(home: Home) -> dict[str, set[str]]:
    """Once all are there and at rest."""

    def jvms() -> dict[str, psutil.Process]:
        found = [it for it in map(psutil.Process, cluster_pids(home.root)) if it.name() == "java"]
        return {key: it for it in found for key, word in JVMS.items() if word in it.cmdline()}

    wait_until(lambda: len(jvms()) == len(JVMS), seconds=120)
    wait_until(lambda: all(it.cpu_percent(2) < 10 for it in jvms().values()), seconds=120)
    return {letter: _classes(jvm.pid, home) for letter, jvm in jvms().items()}


def _classes(pid: int, home: Home) -> set[str]:
    """A heap dump names every class that is loaded, even one with no instance."""
    dump = home.tmp / f"{pid}.hprof"
    jcmd = Cache().runtime / "bin" / "jcmd"
    programs.run([jcmd, str(pid), "GC.heap_dump", dump], failure=f"No heap dump of {pid}:")
    data = dump.read_bytes()
    dump.unlink()
    texts, names = {}, set()
    place = data.index(b"\0") + 13  # past the format's name, the size of an id and the time
    while (tag := data[place]) in (1, 2):  # texts and then classes come first
        start, length = place + 9, int.from_bytes(data[place + 5 : place + 9])
        body, place = data[start : start + length], start + length
        if tag == 1:
            texts[body[:8]] = body[8:]
        else:
            names.add(texts[body[-8:]].decode().replace("/", "."))
    return {name for name in names if not MADE_AT_RUN_TIME.search(name)}
