"""The rounds of a highly available cluster. Here the work must go on with no help from hlab up."""

import contextlib
import hashlib
import http.client
import json
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from random import Random
from urllib.parse import urlsplit

from devtools.soak import rounds
from devtools.soak.victim import HLAB, PATIENCE_SECONDS, Victim, require
from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base import roles
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import applications, web

FAILOVER_SECONDS = 10  # after kill -9
JOB_SECONDS = {"uber": 0.7, "containers": 3, "Java": 1.5}  # less than each takes


class Writer:
    """Puts one file after another. None may fail."""

    def __init__(self, victim: Victim, dice: Random) -> None:
        self.victim, self.prefix = victim, f"written/{dice.getrandbits(32):08x}"
        self.contents = [
            dice.randbytes(dice.choice((0, 1000, 100_000, 2_000_000))) for _ in range(6)
        ]
        self.done: list[tuple[float, float]] = []  # when each began and ended
        self.faults: list[str] = []
        self.is_over = threading.Event()

    def run(self) -> None:
        while not (self.is_over.is_set() or self.faults):
            content = self.contents[len(self.done) % len(self.contents)]
            path, began = f"{self.prefix}-{len(self.done)}", time.monotonic()
            with tempfile.NamedTemporaryFile() as file:
                file.write(content)
                file.flush()
                put = self.victim.start("hdfs", "dfs", "-put", file.name, path)
                status, said = self.victim.finish(put)
            if status:
                self.faults.append(said)
            else:
                self.victim.acknowledged[path] = hashlib.sha256(content).hexdigest()
                self.done.append((began, time.monotonic()))

    def seconds_to_next(self) -> float:
        """Until a put that begins from now on has been acknowledged."""
        now = time.monotonic()
        wait_until(lambda: self.faults or (self.done and self.done[-1][0] > now), PATIENCE_SECONDS)
        later = [ended - now for began, ended in self.done if began > now]
        require(later, f"Writes did not go on:\n{''.join(self.faults)[-2000:]}")
        return later[0]


@contextlib.contextmanager
def _writing(victim: Victim, dice: Random) -> Iterator[Writer]:
    writer = Writer(victim, dice)
    (thread := threading.Thread(target=writer.run)).start()
    try:
        writer.seconds_to_next()
        time.sleep(dice.uniform(0, 0.5))
        yield writer
    finally:
        writer.is_over.set()
        thread.join()
    require(not writer.faults, f"A write failed:\n{''.join(writer.faults)[-2000:]}")
    victim.run(*victim.up_command)
    victim.check_files([path for path in victim.acknowledged if path.startswith(writer.prefix)])


@contextlib.contextmanager
def running_a_job(victim: Victim, dice: Random, kind: str = "") -> Iterator[str]:
    output = f"counts-{dice.getrandbits(32):08x}"
    kind = kind or dice.choice(list(JOB_SECONDS))
    job = victim.start(*rounds.word_count(victim, kind), output)
    wait_until(lambda: job.poll() is not None or applications.unfinished(victim.home), 60, 0.05)
    time.sleep(dice.uniform(0, JOB_SECONDS[kind]))
    yield kind
    status, said = victim.finish(job)
    require(not status, f"A job failed:\n{said[-3000:]}")
    rounds.check_counts(victim, output)
    victim.run(*victim.up_command)


def _role(victim: Victim, kind: str, name: str) -> str:
    return roles.of_page(kind, victim.home.plan.pages[name])


def _require_in_time(seconds: float, what: str) -> None:
    require(seconds <= FAILOVER_SECONDS, f"{what} only after {seconds:.1f} s")


def active_during_writes(victim: Victim, dice: Random) -> str:
    active = victim.home.in_charge("namenode")
    # With its controller gone too, only ZooKeeper's time limit tells.
    targets = [active, *[active.replace("namenode", "zkfc")] * (dice.random() < 0.25)]
    with _writing(victim, dice) as writer:
        for target in targets:
            victim.kill(target)
        seconds = writer.seconds_to_next()
    if not targets[1:]:
        _require_in_time(seconds, "Writes went on")
    return f"the active {' and '.join(targets)} during writes, which went on after {seconds:.1f} s"


def active_during_a_job(victim: Victim, dice: Random) -> str:
    kind = dice.choice(("namenode", "resourcemanager", "resourcemanager"))
    active = victim.home.in_charge(kind)
    asks = (
        ("yarn", "node", "-list") if kind == "resourcemanager" else ("hdfs", "dfs", "-touchz", "t")
    )
    with running_a_job(victim, dice) as job:
        victim.kill(active)
        killed = time.monotonic()
        victim.run(*asks)
        seconds = time.monotonic() - killed
    _require_in_time(seconds, f"A {kind} answered")
    return f"the active {active} during a job ({job}); the other answered after {seconds:.1f} s"


def a_spare(victim: Victim, dice: Random) -> str:
    active = [victim.home.in_charge(kind) for kind in roles.PATHS]
    target = dice.choice([name for name in victim.home.plan.members if name not in active])
    with _writing(victim, dice) as writer:
        victim.kill(target)
        seconds = writer.seconds_to_next()
    return f"{target} during writes, which went on after {seconds:.1f} s"


def frozen(victim: Victim, dice: Random) -> str:
    """A request waits at the frozen NameNode, which wakes believing that it is still active."""
    home, path = victim.home, f"/tmp/late-{dice.getrandbits(32):08x}"
    active = home.in_charge("namenode")
    late = http.client.HTTPConnection(urlsplit(home.plan.pages[active]).netloc, timeout=120)
    with _writing(victim, dice) as writer:
        os.kill(pid := victim.pid_of(active), signal.SIGSTOP)
        try:
            seconds = writer.seconds_to_next()
            late.request("PUT", f"/webhdfs/v1{path}?op=MKDIRS&user.name={home.plan.user}")
        finally:
            os.kill(pid, signal.SIGCONT)
        with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(late):
            require(late.getresponse().status != 200, f"{active} woke, and acknowledged a write")
    require(not web.webhdfs(home).status(path, strict=False), f"{active} woke, and wrote {path}")
    return f"the active {active} frozen; writes went on after {seconds:.1f} s"


def lost_quorum(victim: Victim, dice: Random) -> str:
    journalnodes = dice.sample(["journalnode", "journalnode2", "journalnode3"], 2)
    lost = dice.choice((journalnodes, journalnodes, ["zookeeper"]))
    forms.cluster_in(victim.home).stop(lost)
    path = f"written/{dice.getrandbits(32):08x}"
    write = victim.start("hdfs", "dfs", "-touchz", path)
    said = victim.finish(victim.start(*HLAB, "doctor", "--json"))[1]
    named = [it for it in json.loads(said)["findings"] if it["rule"] == "quorum"]
    require(named and lost[0] in named[0]["remedy"], f"hlab doctor missed the quorum:\n{said}")
    time.sleep(dice.uniform(0, 10))
    require(lost != journalnodes or write.poll() != 0, "One JournalNode acknowledged a write")
    victim.run(*victim.up_command)
    if not victim.finish(write)[0]:
        victim.acknowledged[path] = hashlib.sha256(b"").hexdigest()
        victim.check_files([path])
    return f"{' and '.join(lost)} stopped"


def during_a_switch(victim: Victim, dice: Random) -> str:
    """HA is dropped and gained again, and hlab is killed in one of the two."""
    drop, gain = [*victim.up_command, "--no-ha"], victim.up_command
    if is_gaining := dice.random() < 0.5:
        victim.run(*drop)
    process = victim.start(*(gain if is_gaining else drop))
    time.sleep(dice.uniform(3, 18))
    rounds.kill(victim, rounds.COMMAND, process, whole_group=dice.random() < 0.7)
    if goes_plain := dice.random() < 0.5:
        victim.run(*drop)
        victim.check_files(list(victim.acknowledged)[-20:])
    victim.run(*gain)
    victim.finish(process)
    return f"hlab during {'--ha' if is_gaining else '--no-ha'}{', then --no-ha' * goes_plain}"


def partition(victim: Victim, dice: Random) -> str:
    """The host of an active daemon goes on running, and its packets vanish."""
    assert victim.machines
    kind = dice.choice(list(roles.PATHS))
    active = victim.home.in_charge(kind)
    host = victim.home.plan.members[active]["node"]
    (other,) = victim.home.pair(kind).keys() - {active}
    with running_a_job(victim, dice) as job, _writing(victim, dice) as writer:
        victim.machines.partition(host, is_cut=True)
        try:
            seconds = writer.seconds_to_next()
            has_moved = wait_until(lambda: _role(victim, kind, other) == roles.ACTIVE, 60, 0.3)
            require(has_moved, f"{other} did not take over")
        finally:
            victim.machines.partition(host, is_cut=False)
        writer.seconds_to_next()
    return f"{host} cut off with the active {kind} and a job ({job}); writes after {seconds:.1f} s"


KINDS: rounds.Kinds = {
    "failover-writes": (active_during_writes, 30),
    "failover-job": (active_during_a_job, 35),
    "spare": (a_spare, 15),
    "frozen": (frozen, 7),
    "quorum": (lost_quorum, 8),
    "switch": (during_a_switch, 5),
}
ON_HOSTS: rounds.Kinds = {"partition": (partition, 1)}
