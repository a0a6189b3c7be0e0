"""Hadoop 3's spellings. Each is put into Hadoop 2's, or refused with one line that gives it."""

import os
import shlex
import sys
from typing import NoReturn

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import names, table
from hadoop_lab.commands.arguments import generic_length
from hadoop_lab.errors import MisuseError

HEAD_BYTES = 1024
DAEMON_SCRIPTS = {
    "hadoop": "hadoop-daemon.sh",
    "hdfs": "hadoop-daemon.sh",
    "yarn": "yarn-daemon.sh",
    "mapred": "mr-jobhistory-daemon.sh",
}
_NOTHING = "Nothing here takes its place"
_ALL_HOSTS = "For every host's daemons, type start-dfs.sh, start-yarn.sh or their stop- twins"
_LEAVE_OUT = "Leave out {last}"
# Hadoop 3's subcommands and options of the scripts, and what to do here.
SCRIPT_WORDS = {
    **dict.fromkeys(("--workers", "--hosts", "--hostnames", "--slaves"), _ALL_HOSTS),
    "--debug": "For Hadoop's own debugging output, type --loglevel DEBUG",
    "--buildpaths": "Leave it out",
    "envvars": "Type: hlab env",
    "conftest": "To check the site files, type: hlab doctor",
    "dtutil": "Type: hdfs fetchdt",
    "diskbalancer": "Hadoop 2 balances only between DataNodes: hdfs balancer",
    "ec": "Hadoop 2 has replicas in place of erasure codes: hdfs dfs -setrep",
    "sps": "Type: hdfs mover",
    "lsSnapshot": "Type: hdfs dfs -ls FOLDER/.snapshot",
    "schedulerconf": "Edit capacity-scheduler.xml, and type: yarn rmadmin -refreshQueues",
    "nodeattributes": "Hadoop 2 has node labels: yarn cluster --list-node-labels",
    "httpfs": "WebHDFS is on the NameNode's page: hlab status",
    "minicluster": "For a cluster, type: hlab up",
    **dict.fromkeys(
        (
            *("jnipath", "kdiag", "fs2cs", "frameworkuploader", "successfile"),
            *("kerbname", "kms", "registrydns", "rumenfolder", "rumentrace", "gridmix", "s3guard"),
            *("archive-logs", "distch", "dfsrouter", "dfsrouteradmin", "nfs3", "portmap"),
            *("timelinereader", "timelineserver", "proxyserver", "router", "routeradmin"),
            *("sharedcachemanager", "scmadmin", "sampler"),
        ),
        _NOTHING,
    ),
}
_COPIES = ("-put", "-copyFromLocal", "-get", "-copyToLocal", "-cp")
# Options with a value that change only the speed, by the shell's command.
DROPPED = {**dict.fromkeys(_COPIES, ("-t", "-q")), "-tail": ("-s",)}
# By subcommand: words that occur together, and what to do here.
REFUSED = {
    "fs": {
        "-concat": "Type: hadoop fs -cat SOURCE... | hadoop fs -appendToFile - TARGET",
        **{f"-touch -{it}": "Hadoop 2 only makes empty files: hadoop fs -touchz" for it in "amtc"},
        "-expunge -immediate": "To empty the trash, type: hadoop fs -rm -r -skipTrash .Trash",
        "-expunge -fs": "Type: hadoop fs -fs URI -expunge",
        **dict.fromkeys(
            ("-du -v", "-checksum -v", "-ls -e", "-count -e", "-count -s", "-appendToFile -n"),
            _LEAVE_OUT,
        ),
    },
    "dfsadmin": {
        "-upgrade": "Type: hdfs dfsadmin -finalizeUpgrade, or -rollingUpgrade query",
        "-provisionSnapshotTrash": _NOTHING,
        **dict.fromkeys(
            (
                *("-report -slownodes", "-saveNamespace -beforeShutdown", "-listOpenFiles -path"),
                *("-listOpenFiles -blockingDecommission", "-triggerBlockReport -namenode"),
            ),
            _LEAVE_OUT,
        ),
    },
    "fsck": {"-showprogress": _LEAVE_OUT, "-replicate": "Type: hdfs dfs -setrep -w N PATH"},
    "application": {
        **dict.fromkeys(("-stop", "-destroy"), "Type: yarn application -kill ID"),
        **dict.fromkeys(
            ("-launch", "-start", "-save", "-flex", "-upgrade", "-enableFastLaunch"),
            "Hadoop 2 has no YARN services",
        ),
    },
    "container": {"-shell": _NOTHING},
    "queue": {"-list all": "Type: mapred queue -list"},
}


def for_script(home: Home, script: str, arguments: list[str]) -> list[str]:
    """The words from the subcommand on. --daemon is carried out here."""
    first, *rest = arguments
    if on_every_worker := first == "--workers" and rest[:1] == ["--daemon"]:
        first, *rest = rest
    if first == "--daemon":
        _daemon(home, script, rest, on_every_worker)
    if first in SCRIPT_WORDS and first not in table.subcommands(home.plan.release, script):
        _refuse(f"{script} {first}", SCRIPT_WORDS[first])
    return ["application" if (script, first) == ("yarn", "app") else first, *rest]


def for_subcommand(home: Home, script: str, subcommand: str, arguments: list[str]) -> list[str]:
    is_shell = subcommand in ("fs", "dfs")
    command, places = names.operands(arguments)
    options = set(arguments[: places.start] if is_shell else arguments)
    for words, cure in REFUSED.get("fs" if is_shell else subcommand, {}).items():
        if options.issuperset(words.split()):
            _refuse(f"{script} {subcommand} {words}", cure.format(last=words.split()[-1]))
    if not is_shell:
        return arguments
    at = generic_length(arguments)
    start, rest = arguments[:at], arguments[at + 1 :]
    if command == "-head":
        _head(home, [script, subcommand, *start], rest)
    if command == "-touch":
        output.progress("Hadoop 2 has no -touch, so this runs -touchz, which makes an empty file")
        return [*start, "-touchz", *rest]
    for option in DROPPED.get(command, ()):
        if option in rest[:-1] and rest[(place := rest.index(option)) + 1].isdecimal():
            output.progress(f"Hadoop 2's {command} has no {option}, so this runs without it")
            del rest[place : place + 2]
            arguments = [*start, command, *rest]
    return arguments


def _refuse(typed: str, cure: str) -> NoReturn:
    raise MisuseError(f"{typed} is not in this Hadoop 2. {cure}")


def _daemon(home: Home, script: str, arguments: list[str], on_every_worker: bool) -> NoReturn:
    from hadoop_lab.cluster import forms
    from hadoop_lab.cluster.forms.interface import on_its_node
    from hadoop_lab.commands import sbin

    match arguments:
        case ["start" | "stop" | "status", name] if name in SCRIPT_WORDS:
            _refuse(f"{script} {name}", SCRIPT_WORDS[name])
        case ["start", "balancer" | "mover" as name]:
            _refuse(f"{script} --daemon start {name}", f"Type: hdfs {name}")
        case ["status", name]:
            is_running = any(
                name in (it, on_its_node(it)) for it in sbin.running(forms.cluster_in(home))
            )
            output.result(f"{name}: {'running' if is_running else 'not running'}")
            sys.exit(not is_running)
        case _:
            sbin.run(
                home,
                DAEMON_SCRIPTS[script].replace(".sh", "s" * on_every_worker + ".sh"),
                arguments,
            )
            sys.exit(0)


def _head(home: Home, start: list[str], paths: list[str]) -> NoReturn:
    import subprocess

    if len(paths) != 1:
        raise MisuseError(f"-head takes one file: {shlex.join(start)} -head FILE")
    command = [os.fspath(home.hadoop / "bin" / start[0]), *start[1:], "-cat", *paths]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as cat:
        assert cat.stdout and cat.stderr
        head = cat.stdout.read(HEAD_BYTES)
        cat.stdout.close()  # which ends -cat, with a complaint
        complaint = cat.stderr.read()
    sys.stdout.buffer.write(head)
    if len(head) == HEAD_BYTES:
        sys.exit(0)
    sys.stderr.buffer.write(complaint.replace(b"cat: ", b"head: ", 1))
    sys.exit(cat.returncode)
