"""All that a submission finds besides its own files and its input: programs and a bare home."""

import glob
import os
import shlex
import sys
from pathlib import Path

from hadoop_lab import assets
from hadoop_lab.cluster.base.cache import AGENT_JAR
from hadoop_lab.cluster.plan.home import JAR_FOLDERS, Home

LOCK = "answering"
SYSTEM = (
    *(f"{top}/{name}" for top in ("", "/usr") for name in ("bin", "lib", "lib64")),
    *("/usr/libexec", "/usr/share", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/proc/cpuinfo", "/proc/meminfo"),
    *("/sys/devices/system/cpu", "/dev/random", "/dev/urandom", "/dev/zero"),
)
_CONF = {
    "META-INF/services/org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider": (
        "hlab.check.LocalJobs\n"
    ),
    "META-INF/services/sun.net.spi.nameservice.NameServiceDescriptor": "hlab.check.NoNetwork\n",
    "log4j.properties": (
        "log4j.rootLogger=ERROR,console\n"
        "log4j.logger.org.apache.hadoop.mapred.LocalJobRunner=WARN\n"
        "log4j.appender.console=org.apache.log4j.ConsoleAppender\n"
        "log4j.appender.console.target=System.err\n"
        "log4j.appender.console.layout=org.apache.log4j.SimpleLayout\n"
    ),
    "core-site.xml": (
        "<configuration><property><name>fs.file.impl</name><value>hlab.fs.LocalFiles</value>"
        "</property></configuration>\n"
    ),
}


def prepare(real: Home, store: Path) -> dict[str, str]:
    """Write an HLAB_HOME that tells nothing of the cluster's secrets, and give its variables."""
    from hadoop_lab.snapshot.settings import OF_THE_MACHINE

    bare, plan = Home(store / "home"), real.plan
    harmless = {k: v for k, v in plan.properties.items() if not OF_THE_MACHINE.fullmatch(k)}
    jars = [jar for it in (*JAR_FOLDERS, "tools/lib") for jar in _jars(real.share / it)]
    class_path = ":".join([str(bare.conf), *jars])
    files = {
        store / LOCK: "",
        bare.plan_file: plan._replace(properties=harmless, site_files={}, daemons={}).dumps(),
        bare.hadoop / "classpath": class_path,
        # Importing pydoop.hdfs asks this. No other use of the command could work here.
        bare.hadoop / "bin" / "hadoop": (
            f'#!/bin/sh\n[ "$1" = classpath ] && echo {shlex.quote(class_path)} && exit\n'
            'echo "A submission cannot use the cluster" >&2\nexit 1\n'
        ),
        **{bare.conf / name: text for name, text in _CONF.items()},
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o700)
        path.write_text(text, "utf-8")
    agent = os.path.realpath(real.hadoop / "lib" / AGENT_JAR)
    tools = [bare.hadoop / "bin", real.java_home / "bin", real.job_python.parent]
    return {
        "HLAB_HOME": str(bare.root),
        "HADOOP_HOME": str(bare.hadoop),
        "HADOOP_CONF_DIR": str(bare.conf),
        "HADOOP_USER_NAME": "student",
        "USER": "student",
        "HOME": str(bare.root),
        "JAVA_HOME": str(real.java_home),
        # With the agent's jar first, Hadoop needs no account's name, which LDAP would have to give.
        "JAVA_TOOL_OPTIONS": (
            f'"-Xbootclasspath/p:{agent}" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 '
            "-XX:-UsePerfData -XX:-UseContainerSupport -Xms32m -Dfile.encoding=UTF-8 "
            "-Dsun.net.spi.nameservice.provider.1=dns,hlab"
        ),
        "PATH": ":".join([*map(str, tools), "/usr/bin", "/bin"]),
        "LC_ALL": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
    }


def _jars(folder: Path) -> list[str]:
    return [os.path.realpath(jar) for jar in sorted(folder.glob("*.jar"))]


def readable(real: Home, store: Path) -> list[str]:
    """Not the kit's library of jobs, where a solution may lie, nor the cluster's settings."""
    code = glob.glob("[!_]*", root_dir=assets.PACKAGE)
    paths: list[str | Path] = [
        *SYSTEM,
        *(store / "home", real.overlay, real.runtime, real.share, assets.LOCKS),
        *(real.plan.built.jars, real.plan.built.java),
        *(assets.PACKAGE / name for name in (*code, "__init__.py", "__pycache__")),
        *(it for it in sys.path if os.path.basename(it) in ("site-packages", "shipped")),
    ]
    return list(dict.fromkeys(str(path) for path in paths if os.path.exists(path)))
