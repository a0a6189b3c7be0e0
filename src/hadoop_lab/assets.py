"""The kit's top-level folders, in a checkout or inside an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parents[1]

ADD_ONS = ROOT / "add-ons"
ANSIBLE = ROOT / "ansible"
DOCKER = ROOT / "docker"
HADOOP_CONF = ROOT / "hadoop-conf"
JAVA = ROOT / "java"
JOBS = ROOT / "jobs"
LOCKS = ROOT / "locks"
COMPILED = PACKAGE / "task" / "compiled"
FOLDERS = (ADD_ONS, ANSIBLE, DOCKER, HADOOP_CONF, JAVA, JOBS, LOCKS)
