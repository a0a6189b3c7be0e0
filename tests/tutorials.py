"""What several tutorials type, and a count to compare their answers with."""

import re
import shutil
from collections import Counter

from hadoop_lab import assets

STREAMING = "hadoop jar $HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-*.jar"
EXAMPLES = "hadoop jar $HADOOP_HOME/share/hadoop/mapreduce/hadoop-mapreduce-examples-*.jar"
TEXT = "to be or not to be\nça va être ça\n"


def counted(text):
    counts = sorted(Counter(text.split()).items(), key=lambda pair: pair[0].encode())
    return "".join(f"{word}\t{count}\n" for word, count in counts)


def copy_job(name, folder):
    """Copies a library job, and returns the commands in its README."""
    shutil.copytree(assets.JOBS / name, folder, dirs_exist_ok=True)
    return re.findall(r"^    (\S.*)$", (folder / "README.md").read_text(), re.MULTILINE)


def assert_no_noise(ended):
    assert not re.search(r"WARN|DEPRECATED|SLF4J|log4j|Exception", ended.stderr), ended.stderr


def site_file(properties):
    entries = "".join(
        f"<property>\n<name>{name}</name>\n<value>{value}</value>\n</property>\n"
        for name, value in properties.items()
    )
    return f"<configuration>\n{entries}</configuration>\n"
