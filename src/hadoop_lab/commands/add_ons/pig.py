"""pig: scripts and Grunt, on the cluster or with -x local."""

import os
import re

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import jvm, readiness
from hadoop_lab.commands.add_ons import engines
from hadoop_lab.errors import MisuseError

MODE = re.compile(r"(?:^|\0)--?(?:x|exectype)[=\0](\w+)")
ASKS_ONLY = {"h", "help", "i", "version"}
CHOOSES_LOGGING = {"4", "log4jconf", "b", "brief", "d", "debug"}
OLDER_THAN_HADOOPS = ("guava-", "avro-")  # Pig has these only on Hadoop 3
CLIENTS_ONLY = "guava-"  # Hadoop 3's application master needs its own


def run(home: Home, script: str, arguments: list[str]) -> None:
    jars = engines.jars(home, script)
    given = {word.lstrip("-").partition("=")[0] for word in arguments if word.startswith("-")}
    options = [
        engines.installed_option(home, (it for it in jars if not it.name.startswith(CLIENTS_ONLY))),
        f"-Dpig.predeployed.jars={':'.join(jar.name for jar in jars)}",
        f"-Dpython.cachedir={home.tmp / 'jython'}",
        "-Dhadoop.root.logger=WARN,console",  # until Pig sets its logging up
    ]
    if CHOOSES_LOGGING.isdisjoint(given):
        options.append("-Dlog4jconf=hlab/pig/log4j.properties")
    if _is_local(arguments):
        options += [f"-D{name}={home.tmp}" for name in ("hadoop.tmp.dir", "pig.temp.dir")]
    elif ASKS_ONLY.isdisjoint(given):
        readiness.require_for_job(home, is_certain=False)
    options += engines.client_options(home, "PIG_OPTS")
    if heap := os.environ.get("PIG_HEAPSIZE"):
        options.append(f"-Xmx{heap}m")
    conf, *hadoops = jvm.class_path(home)
    users = filter(None, os.environ.get("PIG_CLASSPATH", "").split(":"))
    first = [jars[0], *(it for it in jars if it.name.startswith(OLDER_THAN_HADOOPS))]
    last = [it for it in jars if it not in first]
    class_path = jvm.expand([conf, *map(str, first), *hadoops, *map(str, last), *users])
    engines.start(home, class_path, [*options, "hlab.pig.EndOfInput", *arguments])


def _is_local(arguments: list[str]) -> bool:
    mode = found[1].lower() if (found := MODE.search("\0".join(arguments))) else "mapreduce"
    if mode not in ("local", "mapreduce", "mapred", "mr"):
        raise MisuseError(f"This Pig has no mode {mode}. Give -x mapreduce or -x local")
    return mode == "local"
