"""hadoop, hdfs, yarn and mapred: each turns its subcommand into a JVM."""

import os
import sys

from hadoop_lab import output
from hadoop_lab.cluster.base import open_files
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import (
    before,
    hadoop3,
    jvm,
    places,
    resident,
    shell_options,
    spaced_home,
    table,
)
from hadoop_lab.errors import MisuseError


def run(home: Home, script: str, arguments: list[str]) -> None:
    typed = shell_options.parse(spaced_home.rejoined(home, arguments))
    if "--config" in typed.options:
        words = [script, *shell_options.spelt(typed.options), *typed.words]
        os.execv(home.hadoop / "bin" / script, words)
    if typed.is_for_daemons:
        shell_options.act_on_daemons(home, script, typed)
    if not typed.words or typed.words[0] in ("-h", "-help", "--help"):
        output.result(_usage(home, script))
        sys.exit(0 if typed.words else 2)
    if answer := places.answer(home, script, typed.words):
        output.result(answer)
        return
    subcommand, *rest = typed.words
    if script == "hadoop":
        script = table.FORWARDED.get(subcommand, script)
    known = table.subcommands(home.plan.release, script)
    main = known.get(subcommand) or [_class_name(home, script, subcommand)]
    rest = before.prepare(home, script, subcommand, rest)
    if subcommand != "fsck":  # whose -files is a switch
        rest = spaced_home.with_shippable_files(rest)
    daemon = home.plan.daemons.get(os.environ.get("SUPERVISOR_PROCESS_NAME", ""))
    if daemon and daemon.kind == subcommand:
        rest = [*daemon.arguments, *rest]  # a further worker's own ports and folders
        if subcommand == "datanode":
            from hadoop_lab.cluster.node import block_pools

            rest += block_pools.prepare_start(home)
        if subcommand == "nodemanager":
            rest = spaced_home.for_nodemanager(home, rest)
    entries = jvm.class_path(home, with_tools=subcommand in table.NEED_TOOLS_JARS)
    java = [
        str(jvm.java(home)),
        *jvm.options(home, script, subcommand, typed.options.get("--loglevel")),
    ]
    if main == [resident.MAIN_CLASS]:
        main = resident.prepare(home, java, entries)
    if "--debug" in typed.options:
        output.progress(f"DEBUG: CLASSPATH={':'.join(entries)}")
        output.progress(f"DEBUG: {' '.join([*java, *main, *rest])}")
    resident.try_to_run(home, java, entries, [*main, *rest])
    open_files.cap()
    # File names reach the JVM in the locale's encoding, whatever file.encoding says.
    added = {"CLASSPATH": ":".join(jvm.expand(entries)), "LC_ALL": "C.UTF-8"}
    os.execve(java[0], [*java, *main, *rest], os.environ | added)


def _class_name(home: Home, script: str, word: str) -> str:
    """Any other word is a class to run, unless it is plainly a slip of the hand."""
    import difflib

    table.require_in_kit(script, word)
    if others := table.releases_with(script, word):
        raise hadoop3.refusal(home, f"{script} {word}", hadoop3.NEAREST.get(word, ""), others[0])
    if script != "mapred" and word[0] != "-" and (word != word.lower() or "." in word):
        return word
    near = difflib.get_close_matches(word.lstrip("-"), _names(home, script), 1)
    if near or script == "mapred" or word[0] == "-":
        guess = f" Did you mean {script} {near[0]}?" if near else ""
        raise MisuseError(f"{script} has no subcommand {word}.{guess}\n{_usage(home, script)}")
    return word


def _names(home: Home, script: str) -> list[str]:
    own = ["envvars", *["jnipath"] * (script == "hadoop")]
    return sorted([*table.subcommands(home.plan.release, script), *own])


def _usage(home: Home, script: str) -> str:
    import textwrap

    return (
        f"Usage: {script} [--config DIR] [--loglevel LEVEL] SUBCOMMAND [ARGUMENT]...\n"
        f"       {script} [--workers [--hostnames LIST]] --daemon start|stop|status DAEMON\n"
        + textwrap.fill(f"Subcommands: {', '.join(_names(home, script))}", 80)
    )
