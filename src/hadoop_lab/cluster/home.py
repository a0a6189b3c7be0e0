"""Where one cluster keeps its state (HLAB_HOME). Launchers import this, so it stays light."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from hadoop_lab.errors import LabError

# The folders under share/hadoop, in class path order. tools/lib is left off, as in Hadoop.
JAR_FOLDERS = ("lab", "common", "hdfs", "yarn", "mapreduce", "common/lib")
CONTAINER_HOME, CONTAINER_MARK = "/opt/lab/home", "HLAB_IN_CONTAINER"  # from docker/Dockerfile


def configured_folder(variable: str, kind: str) -> Path:
    """The folder that an environment variable names, or the platform's default of that kind."""
    if named := os.environ.get(variable):
        return Path(os.path.realpath(os.path.expanduser(named)))
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("hadoop-lab"))


class Home:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root = root or configured_folder("HLAB_HOME", "data")
        self.settings_file = root / "hadoop-lab.json"  # also marks the folder as the kit's
        self.plan_file = root / "node.json"
        self.restore_journal = root / "restoring.json"
        self.hadoop = root / "hadoop"
        self.conf = self.hadoop / "etc" / "hadoop"
        self.share = self.hadoop / "share" / "hadoop"
        self.job_token = self.hadoop / "etc" / "job.token"
        self.hdfscli_conf = self.hadoop / "etc" / "hdfscli.cfg"
        self.addresses = self.hadoop / "etc" / "addresses"  # for the agent
        self.supervisor_conf = self.hadoop / "etc" / "supervisord.conf"
        self.runtime = root / "runtime"  # a link into the cache: JDK, CPython and Pydoop
        self.java_home = self.runtime / "jdk"
        self.kit = root / "kit"  # holds the hadoop_lab package, for the runtime's Python
        # Goes last on PATH: a shell that remembered this one would lose hlab at hlab destroy.
        self.hlab = self.kit / "bin" / "hlab"
        self.overlay = root / "python"  # a venv over the runtime, for this cluster's packages
        self.job_python = self.overlay / "bin" / "python"
        self.storage = root / "hdfs"
        self.yarn = root / "yarn"
        self.logs = root / "logs"
        self.run = root / "run"
        self.tmp = root / "tmp"

    @property
    def owned(self) -> list[Path]:
        """All that the kit makes here, with the marker last."""
        folders = [self.storage, self.yarn, self.tmp, self.logs, self.hadoop, self.overlay]
        files = [self.plan_file, self.restore_journal]
        return [*files, *folders, self.kit, self.runtime, self.run, self.settings_file]

    @cached_property
    def plan(self) -> dict[str, Any]:
        """What provisioning decided for this node; see cluster.config.plan."""
        try:
            plan: dict[str, Any] = json.loads(self.plan_file.read_bytes())
        except FileNotFoundError:
            raise LabError(f"There is no cluster in {self.root}. Make one: hlab up") from None
        except ValueError:
            plan = {}
        if not isinstance(plan, dict) or "daemons" not in plan:
            raise LabError(f"{self.plan_file} is damaged. Write it again: hlab up")
        return plan

    @property
    def docker(self) -> str:
        """The Compose project, if this folder only controls containers."""
        return str(self.plan.get("docker", "")) if self.plan_file.exists() else ""

    def setting(self, name: str) -> str | None:
        """A property's value as the site files were rendered; None leaves Hadoop's default."""
        value: str | None = self.plan["properties"].get(name)
        return value

    @property
    def has_resident(self) -> bool:
        """Whether the launchers may use the resident client JVM."""
        return (self.setting("hlab.resident-client") or "").strip().lower() != "false"

    def url(self, daemon: str) -> str:
        """The web page of "namenode", "resourcemanager", "historyserver" and the like."""
        url: str = self.plan["pages"][daemon]
        return url

    @property
    def tool_folders(self) -> list[str]:
        """What goes in front of PATH."""
        folders = [self.hadoop / "bin", self.hadoop / "sbin", self.java_home / "bin"]
        return [*map(str, folders), str(self.job_python.parent)]

    @property
    def present_tool_folders(self) -> list[str]:
        """In the Docker form, this machine has the launchers alone."""
        return self.tool_folders[:1] if self.docker else self.tool_folders

    def environment(self) -> dict[str, str]:
        """The variables that `hlab env` exports."""
        hadoop = str(self.hadoop)
        others = os.environ.get("PATH", os.defpath).split(os.pathsep)
        homes = ("HOME", "PREFIX", "COMMON_HOME", "HDFS_HOME", "MAPRED_HOME", "YARN_HOME")
        for_java = {"JAVA_HOME": str(self.java_home), "HADOOP_CONF_DIR": str(self.conf)}
        return {
            "HLAB_HOME": str(self.root),
            "HLAB_CACHE": self.plan["cache"],
            **{f"HADOOP_{name}": hadoop for name in homes},
            "YARN_HOME": hadoop,
            **({} if self.docker else for_java),
            "HDFSCLI_CONFIG": str(self.hdfscli_conf),
            "PATH": os.pathsep.join(
                dict.fromkeys([*self.present_tool_folders, *others, str(self.hlab.parent)])
            ),
        }

    def daemon_environment(self) -> dict[str, str]:
        """All that a daemon inherits: the shell that happened to start it has no say."""
        kept = {name: os.environ[name] for name in ("HOME", "TZ") if name in os.environ}
        ours: dict[str, str] = self.plan["environment"]
        return kept | self.environment() | ours
