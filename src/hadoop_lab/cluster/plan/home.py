"""An HLAB_HOME with its plan. Launchers import this, so it stays light."""

import json
import os
from functools import cached_property

from hadoop_lab.cluster.base import proxies
from hadoop_lab.cluster.base.folders import HomeFolders
from hadoop_lab.cluster.plan.node_plan import NodePlan, kind_of
from hadoop_lab.errors import LabError

# The folders under share/hadoop, in class path order. tools/lib is left off, as in Hadoop.
JAR_FOLDERS = ("lab", "common", "hdfs", "yarn", "mapreduce", "common/lib")
CONTAINER_MARK = "HLAB_IN_CONTAINER"  # from docker/Dockerfile
# These are planned only for a login that Hadoop cannot use.
LOGIN_VARIABLES = ("HADOOP_USER_NAME", "JAVA_TOOL_OPTIONS", "USER")
CLASS_PATH_JAR = "lib/hadoop-classpath.jar"  # under HADOOP_HOME; its manifest names the others


def libhdfs_variables(hadoop_home: str) -> dict[str, str]:
    """For the JVM that pyarrow starts, which expands no wildcard."""
    if not os.path.exists(jar := f"{hadoop_home}/{CLASS_PATH_JAR}"):
        return {}  # Hadoop is in containers
    users = (os.environ.get("CLASSPATH") or ".").split(":")
    return {
        "CLASSPATH": ":".join([*(it for it in users if not it.endswith(CLASS_PATH_JAR)), jar]),
        # Otherwise the JVM takes over Ctrl-C, and ends the whole Python session on it.
        "LIBHDFS_OPTS": os.environ.get("LIBHDFS_OPTS", "-Xrs"),
    }


class Home(HomeFolders):
    @cached_property
    def plan(self) -> NodePlan:
        if plan := self.last_plan():
            return plan
        if not self.plan_file.exists():
            raise LabError(f"There is no cluster in {self.root}. Make one: hlab up")
        raise LabError(f"{self.plan_file} is damaged. Write it again: hlab up")

    def last_plan(self) -> NodePlan | None:
        try:
            return NodePlan.parse(json.loads(self.plan_file.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def require_job_python(self) -> str:
        if not (self.job_python.exists() or self.job_python.with_suffix(".exe").exists()):
            raise LabError(f"The jobs' Python is not installed in {self.root}. Install it: hlab up")
        return str(self.job_python)

    def setting(self, name: str) -> str | None:
        """A property's value as the site files were rendered; None leaves Hadoop's default."""
        return self.plan.properties.get(name)

    @property
    def has_resident(self) -> bool:
        """Whether the launchers may use the resident client JVM."""
        return (self.setting("hlab.resident-client") or "").strip().lower() != "false"

    def url(self, daemon: str) -> str:
        """The web page of "namenode", "resourcemanager", "historyserver" and the like.

        Under high availability, the first two mean whichever is active now.
        """
        return self.plan.pages[self.in_charge(daemon)]

    def in_charge(self, daemon: str) -> str:
        if len(pair := self.pair(daemon)) < 2:
            return daemon
        from hadoop_lab.cluster.base import roles

        return roles.in_charge(daemon, pair)

    def pair(self, kind: str) -> dict[str, str]:
        """The page of a daemon, and of any twin that stands by for it."""
        twins = [
            name for name, it in self.plan.members.items() if it["id"] and kind_of(name) == kind
        ]
        return {name: self.plan.pages[name] for name in twins or [kind]}

    def servers_of(self, name: str) -> list[str]:
        """Each host:port at which the daemon that an address property names may be."""
        twins = [it["address"] for it in self.plan.members.values() if it["serves"] == name]
        return twins or [(self.setting(name) or "").rpartition("//")[2].rstrip("/")]

    @property
    def tool_folders(self) -> list[str]:
        """What goes in front of PATH."""
        folders = [self.hadoop / "bin", self.hadoop / "sbin", self.java_home / "bin"]
        return [*map(str, folders), str(self.job_python.parent)]

    def add_on_places(self, name: str) -> dict[str, object]:
        """What the names in braces mean in its add-on.toml."""
        own = {"own": self.add_ons / name, "built": self.add_ons / name / "built"}
        return {**own, "home": self.root, "conf": self.conf, "python": self.job_python}

    def environment(self) -> dict[str, str]:
        """The variables that `hlab env` exports."""
        return libhdfs_variables(str(self.hadoop)) | self._tools_environment()

    def _tools_environment(self) -> dict[str, str]:
        hadoop, planned = str(self.hadoop), self.plan.environment
        others = os.environ.get("PATH", os.defpath).split(os.pathsep)
        homes = ("HOME", "PREFIX", "COMMON_HOME", "HDFS_HOME", "MAPRED_HOME", "YARN_HOME")
        return {
            "HLAB_HOME": str(self.root),
            "HLAB_CACHE": self.plan.cache,
            **{f"HADOOP_{name}": hadoop for name in homes},
            "YARN_HOME": hadoop,
            "JAVA_HOME": str(self.java_home),
            "HADOOP_CONF_DIR": str(self.conf),
            "HDFSCLI_CONFIG": str(self.hdfscli_conf),
            **self.plan.variables,
            **proxies.exempting(self.plan.page_names),
            **{it: os.environ.get(it) or planned[it] for it in LOGIN_VARIABLES if it in planned},
            "PATH": os.pathsep.join(
                dict.fromkeys([*self.tool_folders, *others, str(self.hlab.parent)])
            ),
        }

    def daemon_environment(self) -> dict[str, str]:
        """All that a daemon inherits: the shell that happened to start it has no say."""
        kept = {name: os.environ[name] for name in ("HOME", "TZ") if name in os.environ}
        return kept | self._tools_environment() | self.plan.environment
