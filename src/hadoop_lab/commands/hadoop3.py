"""Hadoop 3's spellings on Hadoop 2. Each is translated, or refused with one line that says how."""

import os
import shlex
import sys
from typing import NoReturn

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import names
from hadoop_lab.commands.arguments import generic_length
from hadoop_lab.errors import MisuseError

HEAD_BYTES = 1024
RELEASES_WITHOUT = ("2",)
_LEAVE_OUT = "Leave out {last}"
# What does nearly the same as a subcommand of Hadoop 3's.
NEAREST = {
    "conftest": "To check the site files, type: hlab doctor",
    "dtutil": "Type: hdfs fetchdt",
    "diskbalancer": "Hadoop 2 balances only between DataNodes: hdfs balancer",
    "ec": "Hadoop 2 has replicas in place of erasure codes: hdfs dfs -setrep",
    "sps": "Type: hdfs mover",
    "lsSnapshot": "Type: hdfs dfs -ls FOLDER/.snapshot",
    "schedulerconf": "Edit capacity-scheduler.xml, and type: yarn rmadmin -refreshQueues",
    "nodeattributes": "Hadoop 2 has node labels: yarn cluster --list-node-labels",
}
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
        "-provisionSnapshotTrash": "",
        **dict.fromkeys(
            (
                *("-report -slownodes", "-saveNamespace -beforeShutdown", "-listOpenFiles -path"),
                *("-listOpenFiles -blockingDecommission", "-triggerBlockReport -namenode"),
            ),
            _LEAVE_OUT,
        ),
    },
    "fsck": {"-showprogress": _LEAVE_OUT, "-replicate": "Type: hdfs dfs -setrep -w N PATH"},
    "container": {"-shell": ""},
    "queue": {"-list all": "Type: mapred queue -list"},
}


def for_subcommand(home: Home, script: str, subcommand: str, arguments: list[str]) -> list[str]:
    if home.plan.release not in RELEASES_WITHOUT:
        return arguments
    is_shell = subcommand in ("fs", "dfs")
    command, places = names.operands(arguments)
    options = set(arguments[: places.start] if is_shell else arguments)
    for words, cure in REFUSED.get("fs" if is_shell else subcommand, {}).items():
        if options.issuperset(words.split()):
            nearest = cure.format(last=words.split()[-1])
            raise refusal(home, f"{script} {subcommand} {words}", nearest, "3")
    if not is_shell:
        return arguments
    at = generic_length(arguments)
    start, rest = arguments[:at], arguments[at + 1 :]
    if command == "-head":
        _head(home, [script, subcommand, *start], rest)
    if command == "-touch":
        output.progress("Hadoop 2 has no -touch, so this runs -touchz, which makes an empty file")
        return [*start, "-touchz", *rest]
    for option in names.WITH_A_VALUE.get(command, ()):  # these change only the speed
        if option in rest[:-1] and rest[(place := rest.index(option)) + 1].isdecimal():
            output.progress(f"Hadoop 2's {command} has no {option}, so this runs without it")
            del rest[place : place + 2]
            arguments = [*start, command, *rest]
    return arguments


def refusal(home: Home, typed: str, nearest: str, release: str) -> MisuseError:
    """For what only another release has."""
    is_ahead = release > home.plan.release
    move = f"To move to Hadoop {release}, which has it: hlab up --hadoop {release}" * is_ahead
    sentences = (f"{typed} is not in Hadoop {home.plan.release}", nearest, move)
    return MisuseError(". ".join(filter(None, sentences)))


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
