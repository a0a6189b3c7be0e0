"""Each kind of round starts some work, kills something in the middle of it, and recovers."""

import contextlib
import hashlib
import os
import re
import shutil
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from devtools.soak.victim import HLAB, Process, Victim, require
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from hadoop_lab.cluster.plan.daemons import DAEMONS

Kinds = dict[str, tuple[Callable[[Victim, Random], str], int]]  # with their weights

COMMAND = "the command"
WORDS = "words"
# The daemons that jobs and writes depend on come up more often.
TARGETS = (*DAEMONS, *("namenode", "datanode", "resourcemanager", "nodemanager") * 2)
TARGETS += ("supervisor", "supervisor", COMMAND, COMMAND, "client")
TEXT = " ".join(f"w{number * number % 997}" for number in range(300_000)).replace("6 ", "6\n")
COUNTS = sorted(f"{word}\t{count}" for word, count in Counter(TEXT.split()).items())


def kill(victim: Victim, target: str, process: Process, whole_group: bool = False) -> None:
    if target != COMMAND:
        victim.kill(target)
    elif process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            (os.killpg if whole_group else os.kill)(process.pid, signal.SIGKILL)


def _targets(dice: Random) -> list[str]:
    return sorted({dice.choice(TARGETS) for _ in range(dice.choice((1, 1, 1, 2, 3)))})


def during_writes(victim: Victim, dice: Random) -> str:
    targets, prefix = _targets(dice), f"written/{dice.getrandbits(32):08x}"
    contents = [dice.randbytes(dice.choice((0, 1000, 100_000, 5_000_000))) for _ in range(6)]
    resident, stop = str(dice.randrange(2)), threading.Event()
    running: list[Process] = []

    def write() -> None:
        for number, content in enumerate(contents * 20):
            with tempfile.NamedTemporaryFile() as file:
                file.write(content)
                file.flush()
                put = ("hdfs", "dfs", "-put", file.name, path := f"{prefix}-{number}")
                running.append(victim.start(*put, HLAB_RESIDENT=resident))
                if not victim.finish(running[-1])[0]:
                    victim.acknowledged[path] = hashlib.sha256(content).hexdigest()
            if stop.is_set():
                return

    (writer := threading.Thread(target=write)).start()
    wait_until(lambda: running, seconds=10)
    time.sleep(dice.uniform(0.2, 2))
    for target in targets:
        kill(victim, target, running[-1])
    stop.set()
    victim.run(*victim.up_command)
    writer.join()
    victim.check_files([path for path in victim.acknowledged if path.startswith(prefix)])
    return f"{', '.join(targets)} during writes"


def word_count(victim: Victim, kind: str) -> list[str]:
    """The command, but for its output."""
    (examples,) = victim.home.share.glob("mapreduce/hadoop-mapreduce-examples-*.jar")
    start = [*HLAB, "run", *["--no-uber"] * (kind == "containers")]
    return [*(["hadoop", "jar", str(examples)] if kind == "Java" else start), "wordcount", WORDS]


def during_a_job(victim: Victim, dice: Random) -> str:
    targets, output = _targets(dice), f"counts-{dice.getrandbits(32):08x}"
    kind, seconds = dice.choice((("uber", 1.5), ("containers", 6), ("Java", 2.5)))
    job = victim.start(*word_count(victim, kind), output)
    time.sleep(dice.uniform(0.3, seconds))
    for target in targets:
        kill(victim, target, job)
    victim.run(*victim.up_command)
    status, said = victim.finish(job)
    victim.check_at_rest()
    if not status or web.webhdfs(victim.home).status(f"{output}/_SUCCESS", strict=False):
        check_counts(victim, output)
    # A client that was itself killed knows no result, and the resident is part of the client.
    was_killed = COMMAND in targets or ("client" in targets and kind != "Java")
    if kind == "Java" and {"client", "supervisor"}.intersection(targets):
        was_killed |= "had submitted goes on" in said
    if status and not was_killed and (named := re.search(r"application_\d+_\d+", said)):
        app = web.get_json(victim.home, "resourcemanager", f"/ws/v1/cluster/apps/{named[0]}")["app"]
        require(app["finalStatus"] != "SUCCEEDED", f"A job failed after succeeding:\n{said}")
    return (
        f"{', '.join(targets)} during a job ({kind}), which {'failed' if status else 'succeeded'}"
    )


def during_a_restart(victim: Victim, dice: Random) -> str:
    target, is_stopping = (
        dice.choice((COMMAND, COMMAND, "supervisor", *DAEMONS)),
        dice.random() < 0.6,
    )
    if not is_stopping:
        victim.run(*HLAB, "down")
    process = victim.start(*([*HLAB, "down"] if is_stopping else victim.up_command))
    time.sleep(dice.uniform(0.2, 1.2 if is_stopping else 4))
    kill(victim, target, process)
    victim.finish(process)
    victim.run(*victim.up_command)
    return f"{target} during {'shutdown' if is_stopping else 'start'}"


def _on_a_new_cluster(victim: Victim, dice: Random, installs: bool) -> str:
    with tempfile.TemporaryDirectory(prefix="soak-", dir=victim.cache) as folder:
        cache = _downloads_alone(victim.cache, Path(folder, "cache")) if installs else victim.cache
        new = Victim(Path(folder, "home"), victim.port_offset - 900, cache)
        whole_group = dice.random() < 0.7
        try:
            process = new.start(*new.up_command)
            if not installs:
                wait_until((new.home.storage / "namenode").exists, seconds=120)
            time.sleep(dice.uniform(0.5, 20) if installs else dice.uniform(0, 1))
            kill(new, COMMAND, process, whole_group)
            new.run(*new.up_command)
            new.finish(process)
            prepare(new)
            run_a_job(new)
            new.check_at_rest()
        finally:
            new.run(*HLAB, "destroy", "--yes")
    what = "hlab and its children" if whole_group else "hlab"
    return f"{what} during {'the first install' if installs else 'the format'}"


def _downloads_alone(full: Path, new: Path) -> Path:
    """A cache in which all is still to be linked and compiled, but which needs no network."""
    cache = Cache(full)
    for folder in (cache.downloads, cache.jars, cache.wheels):
        shutil.copytree(folder, new / folder.name, copy_function=os.link)
    return new


def check_counts(victim: Victim, output: str) -> None:
    lines = victim.read(f"{output}/part-r-00000").decode().splitlines()
    require(sorted(lines) == COUNTS, f"A job reported success, and {output} is wrong")


def prepare(victim: Victim) -> None:
    web.webhdfs(victim.home).write(WORDS, TEXT.encode(), overwrite=True)
    web.webhdfs(victim.home).makedirs("written")
    victim.acknowledged[WORDS] = hashlib.sha256(TEXT.encode()).hexdigest()


def run_a_job(victim: Victim) -> None:
    """Only a NodeManager whose heartbeat goes on can start one."""
    victim.run(*HLAB, "run", "--overwrite", "wordcount", WORDS, "probe")
    check_counts(victim, "probe")


KINDS: Kinds = {
    "writes": (during_writes, 30),
    "job": (during_a_job, 40),
    "restart": (during_a_restart, 20),
    "format": (lambda victim, dice: _on_a_new_cluster(victim, dice, installs=False), 5),
    "install": (lambda victim, dice: _on_a_new_cluster(victim, dice, installs=True), 5),
}


def play(victim: Victim, seed: int, kind: str | None = None, kinds: Kinds = KINDS) -> str:
    """One round. The seed decides its kind, its targets and the moment of the kill."""
    dice = Random(seed)
    (drawn,) = dice.choices(list(kinds), [weight for _, weight in kinds.values()])
    done = kinds[kind or drawn][0](victim, dice)
    run_a_job(victim)
    victim.check_at_rest()
    victim.check_files(dice.sample(sorted(victim.acknowledged), min(5, len(victim.acknowledged))))
    return done
