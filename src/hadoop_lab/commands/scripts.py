"""hadoop, hdfs, yarn and mapred: each turns its subcommand into a JVM."""

import os
import sys

from hadoop_lab import output
from hadoop_lab.cluster.base import open_files
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import before, hadoop3, jvm, resident, spaced_home, table
from hadoop_lab.errors import MisuseError


def run(home: Home, script: str, arguments: list[str]) -> None:
    log_level = None
    if arguments[:1] == ["--loglevel"] and arguments[1:]:
        log_level, arguments = arguments[1], arguments[2:]
    if not arguments or arguments[0] in ("-h", "-help", "--help"):
        output.result(_usage(script))
        sys.exit(0 if arguments else 2)
    subcommand, *rest = hadoop3.for_script(home, script, spaced_home.rejoined(home, arguments))
    if script == "hadoop":
        script = table.FORWARDED.get(subcommand, script)
    if subcommand == "classpath" and rest in ([], ["--glob"]):
        entries = jvm.class_path(home)
        output.result(":".join(jvm.expand(entries) if rest else entries))
        return
    rest = before.prepare(home, script, subcommand, rest)
    if subcommand != "fsck":  # whose -files is a switch
        rest = spaced_home.with_shippable_files(rest)
    daemon = home.plan.daemons.get(os.environ.get("SUPERVISOR_PROCESS_NAME", ""))
    if daemon and daemon.kind == subcommand:
        rest = [*daemon.arguments, *rest]  # a further worker's own ports and folders
        if subcommand == "datanode":
            from hadoop_lab.cluster.node import block_pools

            rest += ["-rollback"] * block_pools.must_roll_back(home)
        if subcommand == "nodemanager":
            rest = spaced_home.for_nodemanager(home, rest)
    known = table.subcommands(home.plan.release, script)
    main = known.get(subcommand) or [_class_name(script, subcommand)]
    entries = jvm.class_path(home, with_tools=subcommand in table.NEED_TOOLS_JARS)
    java = [str(jvm.java(home)), *jvm.options(home, script, subcommand, log_level)]
    if main == [resident.MAIN_CLASS]:
        main = resident.prepare(home, java, entries)
    resident.try_to_run(home, java, entries, [*main, *rest])
    open_files.cap()
    # File names reach the JVM in the locale's encoding, whatever file.encoding says.
    added = {"CLASSPATH": ":".join(jvm.expand(entries)), "LC_ALL": "C.UTF-8"}
    os.execve(java[0], [*java, *main, *rest], os.environ | added)


def _class_name(script: str, word: str) -> str:
    """Any other word is a class to run, unless it is plainly a slip of the hand."""
    import difflib

    if script != "mapred" and word[0] != "-" and (word != word.lower() or "." in word):
        return word
    near = difflib.get_close_matches(word.lstrip("-"), table.SUBCOMMANDS[script], 1)
    if near or script == "mapred" or word[0] == "-":
        guess = f" Did you mean {script} {near[0]}?" if near else ""
        raise MisuseError(f"{script} has no subcommand {word}.{guess}\n{_usage(script)}")
    return word


def _usage(script: str) -> str:
    import textwrap

    names = textwrap.fill("Subcommands: " + ", ".join(table.SUBCOMMANDS[script]), 80)
    return f"Usage: {script} [--config DIR] [--loglevel LEVEL] SUBCOMMAND [ARGUMENT]...\n{names}"
