"""What happens before a subcommand reaches Hadoop. Every command passes here, so it stays light."""

import os
import re

from hadoop_lab import output
from hadoop_lab.cluster.node import room
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NAME_DIRS
from hadoop_lab.commands import arguments as words
from hadoop_lab.commands import hadoop3, jvm, names, readiness, standalone, table
from hadoop_lab.errors import LabError, MisuseError

JAVAC = "com.sun.tools.javac.Main"
# Hadoop's own programs that always run a job, once they have arguments.
JOB_JARS = ("hadoop-streaming", "hadoop-mapreduce-examples")
SERVICES = {
    *("-launch", "-start", "-stop", "-save", "-flex", "-destroy", "-upgrade", "-decommission"),
    "-enableFastLaunch",
}


def prepare(home: Home, script: str, subcommand: str, arguments: list[str]) -> list[str]:
    """Refuse what cannot work, and return the arguments as Hadoop needs them."""
    if subcommand == JAVAC:
        tools = f"{os.environ['JAVA_HOME']}/lib/tools.jar"
        os.environ["HADOOP_CLASSPATH"] = f"{os.environ.get('HADOOP_CLASSPATH', '')}:{tools}"
    if subcommand not in table.subcommands(home.plan.release, script):
        return arguments
    if arguments and arguments[0].startswith(("\N{EN DASH}", "\N{EM DASH}")):
        raise MisuseError(
            f"{arguments[0]} starts with a typographic dash, as web pages print it. "
            f"Type it with a hyphen: -{arguments[0][1:]}"
        )
    arguments = hadoop3.for_subcommand(home, script, subcommand, arguments)
    if subcommand in ("app", "application") and (asked := SERVICES.intersection(arguments)):
        raise MisuseError(
            f"yarn {subcommand} {min(asked)} is for YARN services, which the kit leaves out. "
            "To end an application: yarn application -kill ID"
        )
    if subcommand == "conftest" and not arguments:
        return _site_files()
    if subcommand == "jar" and arguments:
        from hadoop_lab.commands import jar_paths

        arguments = jar_paths.with_kits_jars(home, arguments)
    is_shell = subcommand in ("fs", "dfs")
    if is_shell:
        arguments = names.for_shell(arguments)
    if not _has_kits_settings(home) or words.leave_the_cluster(arguments):
        return arguments
    if subcommand == "namenode" and "-format" in map(str.lower, arguments):
        _format(home, arguments)
    elif subcommand == "jar" and arguments:
        return [arguments[0], *_for_jar(home, os.path.basename(arguments[0]), arguments[1:])]
    elif subcommand == "streaming":
        return _for_jar(home, "hadoop-streaming", arguments)
    elif subcommand in table.NEED_HDFS and arguments and not words.ask_for_help(arguments):
        if subcommand in table.NEED_YARN:
            readiness.require_for_job(home)
        elif not is_shell or names.reach_hdfs(arguments):
            readiness.require(home, readiness.HDFS)
            if is_shell and (wanted := names.uploaded_bytes(arguments)):
                room.require(home, wanted)
            if subcommand == "ec" and "-setPolicy" in arguments:
                from hadoop_lab.commands import erasure_coding

                erasure_coding.require_workers(home, arguments)
    elif subcommand in table.NEED_YARN and arguments and not words.ask_for_help(arguments):
        readiness.require(home, readiness.YARN)
    return arguments


def _has_kits_settings(home: Home) -> bool:
    return os.path.samefile(os.environ["HADOOP_CONF_DIR"], home.conf)


def _site_files() -> list[str]:
    """conftest would take the FairScheduler's queues for a broken site file."""
    folder = os.environ["HADOOP_CONF_DIR"]
    names = sorted(
        it for it in os.listdir(folder) if re.fullmatch(r"(?!fair-scheduler).*\.xml", it)
    )
    return [word for name in names for word in ("-conffile", f"{folder}/{name}")]


def _for_jar(home: Home, jar: str, arguments: list[str]) -> list[str]:
    if len(arguments) < 2 or words.ask_for_help(arguments):
        return arguments
    if jar.startswith("hadoop-streaming") and not re.fullmatch("dumptb|loadtb", arguments[0]):
        from hadoop_lab.commands import streaming

        return streaming.prepare(home, arguments)
    if local := standalone.options(home, jar, arguments):
        return [arguments[0], *local, *arguments[1:]]
    readiness.require_for_job(home, is_certain=jar.startswith(JOB_JARS))
    return arguments


def _format(home: Home, arguments: list[str]) -> None:
    from hadoop_lab.cluster.base.locking import exclusive
    from hadoop_lab.cluster.node import storage

    if not jvm.planned_daemon(home, "namenode"):
        raise LabError(f"The NameNode is at {home.url('namenode')}, and hlab up has formatted it")
    with exclusive(home.run):
        is_new = storage.format_once(home)
    folder = home.plan.storage[NAME_DIRS][0]
    kept = (
        f"HDFS is already formatted, in {folder}, and keeps its files. "
        "To erase them and start again: hlab destroy && hlab up"
    )
    if not is_new and "-force" in map(str.lower, arguments):
        raise LabError(kept)
    output.result(f"Formatted HDFS in {folder}" if is_new else kept)
    raise SystemExit(0)
