"""The scripts' own options, which come before the subcommand in any order."""

import os
import sys
from typing import NamedTuple, NoReturn

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import MisuseError

WITH_A_VALUE = ("--config", "--loglevel", "--daemon", "--hosts", "--hostnames")
SWITCHES = ("--workers", "--debug", "--buildpaths")  # the last is for a tree of sources
DAEMON_SCRIPTS = {"yarn": "yarn-daemon", "mapred": "mr-jobhistory-daemon"}
STOPPED = 3  # as Hadoop's scripts and init scripts say it


class Typed(NamedTuple):
    options: dict[str, str]
    words: list[str]  # from the subcommand on

    @property
    def is_for_daemons(self) -> bool:
        return "--daemon" in self.options or "--workers" in self.options


def parse(arguments: list[str]) -> Typed:
    options, words = {}, list(arguments)
    while words and words[0] in (*WITH_A_VALUE, *SWITCHES):
        name = words.pop(0)
        if name in WITH_A_VALUE and not words:
            raise MisuseError(f"{name} needs a value, and then a subcommand")
        options[name] = words.pop(0) if name in WITH_A_VALUE else ""
    return Typed(options, words)


def spelt(options: dict[str, str]) -> list[str]:
    """With --config first, where the thin launcher looks for it."""
    names = sorted(options, key="--config".__ne__)
    return [word for it in names for word in ([it] if it in SWITCHES else [it, options[it]])]


def act_on_daemons(home: Home, script: str, typed: Typed) -> NoReturn:
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.plan.node_plan import kind_of
    from hadoop_lab.commands import sbin, table

    verb, (name, *more) = typed.options.get("--daemon"), typed.words or [""]
    if verb not in ("start", "stop", "status") or not name:
        raise MisuseError(f"Usage: {script} [--workers] --daemon start|stop|status DAEMON")
    table.require_in_kit(script, name)
    if name in ("balancer", "mover", "sps"):
        raise MisuseError(f"The kit runs {name} in the foreground. Type: hdfs {name}")
    cluster = forms.cluster_in(home)
    on_all = "--workers" in typed.options
    names = home.plan.named(name, cluster.daemons())
    if on_all:
        of_kind = [it for it in cluster.daemons() if kind_of(it) == name]
        names = _on_chosen_hosts(home, of_kind or names, typed.options)
    if verb == "status":
        if not names:
            raise MisuseError(f"There is no {name}. Choose from {', '.join(cluster.daemons())}")
        up = sbin.running(cluster)
        for it in names:
            output.result(f"{it}: {'running' if it in up else 'not running'}")
        sys.exit(0 if up.issuperset(names) else STOPPED)
    start = DAEMON_SCRIPTS.get(script, "hadoop-daemon")
    if on_all and {"--hosts", "--hostnames"}.intersection(typed.options):
        for it in names or [name]:
            sbin.run(home, f"{start}.sh", [verb, it, *more])
    else:
        sbin.run(home, f"{start}{'s' * on_all}.sh", [verb, name, *more])
    sys.exit(0)


def _on_chosen_hosts(home: Home, daemons: list[str], options: dict[str, str]) -> list[str]:
    from pathlib import Path

    from hadoop_lab.cluster.base.folders import text_of
    from hadoop_lab.cluster.plan import workers_file

    if file := options.get("--hosts"):
        found = [it for it in (Path(file), home.conf / file) if os.path.isfile(it)]
        if not (hosts := found and workers_file.hosts_in(text_of(found[0]))):
            raise MisuseError(f"--hosts needs a file that lists hosts, and {file} is not one")
    elif not (hosts := options.get("--hostnames", "").replace(",", " ").split()):
        workers_file.require_as_planned(home)
        return daemons
    names = {it: workers_file.names_of(home.plan, it) for it in daemons}
    if daemons and (unknown := set(hosts).difference(*names.values())):
        raise MisuseError(f"{min(unknown)} runs none of {', '.join(daemons)}. See: hlab status")
    return [it for it in daemons if names[it].intersection(hosts)]
