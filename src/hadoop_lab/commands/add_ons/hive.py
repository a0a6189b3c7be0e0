"""hive, beeline, and the daemon that is both the metastore and HiveServer2."""

import os
import re
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import add_ons, jvm, readiness
from hadoop_lab.commands.add_ons import engines
from hadoop_lab.errors import MisuseError

METASTORE = ("Hive", "hive.metastore.uris", "")
MAIN_CLASSES = {
    "cli": "org.apache.hadoop.hive.cli.CliDriver",
    "beeline": "org.apache.hive.beeline.BeeLine",
    "orcfiledump": "org.apache.orc.tools.FileDump",
    "version": "org.apache.hive.common.util.HiveVersionInfo",
}
# Steps of Hive's manual that hlab up has taken.
DONE_ALREADY = ("hiveserver2", "metastore", "schematool")
ASKS_ONLY = {"-H", "-h", "--help"}
# Hive logs with log4j 2, which has stand-ins for these.
HADOOPS_LOGGING = re.compile(r"/(slf4j-)?reload4j-[^/]*$")


def run(home: Home, script: str, arguments: list[str]) -> None:
    if script == "hive-daemon":
        add_ons.await_hdfs(home)
        os.chdir(home.tmp)
        options = [*add_ons.java_options(home, *arguments), "-XX:MaxHeapFreeRatio=50"]
        options += ["-Dhive.root.logger=console", "-Dhive.log.level=INFO"]
        words = [*_options(home), *options, "hlab.hive.Server", str(_storage(home))]
        engines.start(home, _class_path(home), words)
    service, arguments = _service(script, arguments)
    if service in ("cli", "beeline", *DONE_ALREADY) and ASKS_ONLY.isdisjoint(arguments):
        readiness.require(home, METASTORE)
        readiness.require_for_job(home, is_certain=False)
    if service in DONE_ALREADY:
        output.progress(
            "The metastore has its schema, and it and HiveServer2 are running: hlab up sees to "
            f"that. Connect with: beeline -u {_url(home)}"
        )
        return
    if service == "beeline":
        arguments = _with_server(home, _with_semicolons(arguments))
    options = [*_options(home), *engines.client_options(home)]
    main = ["hlab.hive.Quiet", MAIN_CLASSES[service]]
    engines.start(home, _class_path(home), [*options, *main, *arguments])


def save(home: Home) -> None:
    java = [str(jvm.java(home)), *_options(home), *add_ons.java_options(home)]
    programs.run(
        [*java, "hlab.hive.Database", "save", _storage(home)],
        env=os.environ | {"CLASSPATH": ":".join(_class_path(home)), "LC_ALL": "C.UTF-8"},
        failure="Could not read Hive's metastore:",
    )


def _service(script: str, arguments: list[str]) -> tuple[str, list[str]]:
    """What to run, as Hive's own script chooses it, and the arguments that are left."""
    match arguments:
        case _ if script != "hive":
            return script, arguments
        case ["--service", name, *rest]:
            if name.lower() not in (known := [*MAIN_CLASSES, *DONE_ALREADY]):
                raise MisuseError(f"hive has no service {name}. Choose from {', '.join(known)}")
            return name.lower(), rest
        case ["--version" | "--orcfiledump" as option, *rest]:
            return option.removeprefix("--"), rest
    return "cli", arguments


def _url(home: Home) -> str:
    host, port = (home.setting(f"hive.server2.thrift.{part}") for part in ("bind.host", "port"))
    return f"jdbc:hive2://{host}:{port}"


def _with_server(home: Home, arguments: list[str]) -> list[str]:
    """The manual's localhost is the master, and so is no address at all."""
    port = home.setting("hive.server2.thrift.port")
    manuals = re.compile(rf"^jdbc:hive2://((localhost|127\.0\.0\.1):{port}(?!\d)|(?=/|$))")
    arguments = [manuals.sub(_url(home), word) for word in arguments]
    has_work = not {"-e", "-f"}.isdisjoint(arguments)
    has_address = not {"-u", "-r", "--property-file"}.isdisjoint(arguments)
    return ["-u", _url(home), *arguments] if has_work and not has_address else arguments


def _with_semicolons(arguments: list[str]) -> list[str]:
    """Without one, beeline -e prints a prompt among the rows and waits for more."""
    return [
        f"{word};" if before == "-e" and not re.search(r"\A\s*!|;\s*\Z", word) else word
        for before, word in zip(["", *arguments], arguments, strict=False)
    ]


def _storage(home: Home) -> Path:
    return home.storage / "hive" / "current"


def _class_path(home: Home) -> list[str]:
    """Hive's jars come before Hadoop's, as in its own script."""
    conf, *hadoops = jvm.expand(jvm.class_path(home))
    hadoops = [entry for entry in hadoops if not HADOOPS_LOGGING.search(entry)]
    return [conf, *map(str, engines.jars(home, "hive")), *hadoops]


def _options(home: Home) -> list[str]:
    for_tasks = (*engines.jars(home, "hive", "hive-exec-*"), *engines.jars(home, "hive", "*hcat*"))
    return [
        engines.installed_option(home, for_tasks),
        "-Dlog4j.configurationFile=hive-log4j2.properties",
        "-Dlog4j2.disable.jmx=true",
        f"-Dhlab.logs={home.logs}",
        "-Dderby.stream.error.field=java.lang.System.err",  # rather than derby.log
    ]
