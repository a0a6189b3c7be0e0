"""A HADOOP_HOME with the same jars and JDK as the kit's, and nothing else of the kit."""

import os
import shlex
from pathlib import Path
from xml.etree import ElementTree

from devtools import release
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.node import layout
from hadoop_lab.cluster.plan import properties
from hadoop_lab.commands import table

FAST_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xverify:none"
LOG4J = """\
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.target=System.err
log4j.appender.console.layout=org.apache.log4j.SimpleLayout
"""


class PlainHadoop:
    def __init__(self, root: Path, jvm_options: str) -> None:
        self.root, self.hadoop, self.cache = root, root / "hadoop", Cache(release=release.CHOSEN)
        self.conf, self.share = self.hadoop / "etc" / "hadoop", self.hadoop / "share" / "hadoop"
        jars = layout.jar_links(self.cache.jars, self.share, self.cache.release)
        for link, jar in jars.items():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(jar)
        self.core_jars = [str(link) for link in jars if "tools" not in link.parts[-3:]]
        self._write_scripts([str(self.conf), f"{self.share}/hdfs", *self.core_jars], jvm_options)

    def environment(self) -> dict[str, str]:
        homes = ("HOME", "COMMON_HOME", "HDFS_HOME", "YARN_HOME", "MAPRED_HOME")
        return {
            "PATH": f"{self.hadoop}/bin:{self.cache.runtime}/bin:{os.defpath}",
            "HOME": str(self.root),
            "LC_ALL": "C.UTF-8",
            "JAVA_HOME": str(self.cache.runtime / "jdk"),
            "HADOOP_CONF_DIR": str(self.conf),
            **{f"HADOOP_{name}": str(self.hadoop) for name in homes},
        }

    def _write_scripts(self, class_path: list[str], jvm_options: str) -> None:
        """Hadoop's own scripts are not among its jars. These do less, which favours stock."""
        (self.hadoop / "bin").mkdir()
        for script in table.SCRIPTS:
            subcommands = table.subcommands(self.cache.release, script)
            cases = "".join(
                f"{name}) main='{' '.join(it)}';;\n" for name, it in subcommands.items()
            )
            (self.hadoop / "bin" / script).write_text(
                "#!/bin/bash\nexport CLASSPATH=${HADOOP_USER_CLASSPATH_FIRST:+$HADOOP_CLASSPATH:}"
                f"{shlex.quote(':'.join(class_path))}${{HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}}\n"
                f"case $1 in\n{cases}*) main=$1;;\nesac\nshift\n"
                f"exec $JAVA_HOME/bin/java -Xmx1000m -Djava.net.preferIPv4Stack=true {jvm_options} "
                f'-Djava.io.tmpdir={self.root} $main "$@"\n'
            )
            (self.hadoop / "bin" / script).chmod(0o755)

    def configure(self, settings: dict[str, str]) -> None:
        self.conf.mkdir(parents=True)
        (self.conf / "log4j.properties").write_text(LOG4J)
        files = {file: ElementTree.Element("configuration") for file in properties.FILES}
        for name, value in settings.items():
            entry = ElementTree.SubElement(
                files[properties.qualify(name).split(":")[0]], "property"
            )
            ElementTree.SubElement(entry, "name").text = properties.bare(name)
            ElementTree.SubElement(entry, "value").text = value
        for file, root in files.items():
            ElementTree.ElementTree(root).write(self.conf / f"{file}.xml")
