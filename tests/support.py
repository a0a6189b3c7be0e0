"""A cluster driven the way a user drives it: through its commands."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import pytest

from devtools import release
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.plan.home import Home

CHECKOUT = Path(__file__).resolve().parents[1]


def lacks(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def examples(usual):
    """How many inputs a property test tries."""
    return usual // 10 if "--quick" in sys.argv else usual


def run(*arguments, env=None, check=True, **options):
    """Run a command and capture its text. A failure shows all that it printed."""
    options = {"text": True, "errors": "surrogateescape"} | options
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    if not options["text"]:
        del options["errors"]
    ended = subprocess.run(list(map(str, arguments)), env=env, capture_output=True, **options)
    assert not check or ended.returncode == 0, (
        f"{ended.args} exited {ended.returncode}\n{ended.stdout}\n{ended.stderr}"
    )
    return ended


class Lab:
    def __init__(self, root):
        self.root = Path(root)

    @property
    def home(self):
        return Home(self.root)

    @property
    def env(self):
        """The environment after eval "$(hlab env)"."""
        unset = ("HADOOP_", "YARN_", "HLAB_TEST_")
        inherited = {name: text for name, text in os.environ.items() if not name.startswith(unset)}
        ours = self.home.environment() if self.home.plan_file.exists() else {}
        return inherited | {"HLAB_HOME": str(self.root), "HLAB_CACHE": str(Cache().root)} | ours

    def command(self, *arguments):
        """The words that run a command on the machine where this cluster's user sits."""
        return list(arguments)

    def run(self, *arguments, env=None, **options):
        return run(*self.command(*arguments), env=self.env | (env or {}), **options)

    def hlab(self, *arguments, **options):
        if arguments[:1] == ("up",) and not self.home.plan_file.exists():
            arguments = ("up", *release.OPTIONS, *arguments[1:])
        return self.run(sys.executable, "-m", "hadoop_lab", *arguments, **options)

    def shell(self, folder, **variables):
        """Types lines into a shell that has had eval "$(hlab env)"."""

        def type_in(lines, env=None, **options):
            bash = ["bash", "-eo", "pipefail", "-c", lines]
            return self.run(*bash, cwd=folder, env=variables | (env or {}), **options)

        return type_in

    def dfs(self, *arguments, **options):
        return self.run("hdfs", "dfs", *arguments, **options)

    @property
    def hdfs(self):
        """A WebHDFS client, for quick setting up and checking."""
        from hadoop_lab.cluster.node import web

        return web.webhdfs(self.home)

    def daemon_pid(self, name):
        from hadoop_lab.cluster.node.supervisor import Supervisor

        return Supervisor(self.home).processes()[name].pid

    def findings(self, *options, **more):
        """hlab doctor's, each as its cause and remedy, by rule."""
        ended = self.hlab("doctor", "--json", *options, check=False, **more)
        found = {}
        for it in json.loads(ended.stdout)["findings"]:
            found[it["rule"]] = f"{found.get(it['rule'], '')}{it['cause']} {it['remedy']}\n"
        assert ended.returncode == bool(found), ended.stderr
        return found

    def new_folder(self):
        """A fresh folder under the user's HDFS home, as a relative path."""
        folder = f"test-{secrets.token_hex(4)}"
        self.hdfs.makedirs(folder)
        return folder

    def read_parts(self, folder):
        """The bytes of each part file, in order."""
        client, parts = self.hdfs, []
        for name in sorted(name for name in client.list(folder) if name.startswith("part-")):
            with client.read(f"{folder}/{name}") as file:
                parts.append(file.read())
        return parts


def examples_jar(lab):
    (jar,) = lab.home.share.glob("mapreduce/hadoop-mapreduce-examples-*.jar")
    return jar
