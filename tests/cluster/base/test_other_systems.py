"""hlab on macOS and Windows, simulated: their folders, and their lack of /proc and some modules."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.plan.making import make_plans
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.cluster.plan.topology import Host
from tests.support import run

SIMULATOR = [sys.executable, Path(__file__).with_name("another_system.py")]
FORMER_HOMES = {
    "darwin": "Library/Application Support/hadoop-lab",
    "win32": "AppData/Local/hadoop-lab/hadoop-lab",
}
# All that the verbs import as they go, on the machine that controls containers.
IMPORT_ALL = """
import pkgutil
names = ["blocks", "commands.sbin", "logs", "report.history", "cluster.node.health"]
for package in ("cli", "cluster.base", "cluster.forms.docker", "cluster.plan",
                "check", "commands.remote", "diagnose", "drill", "snapshot"):
    folder = importlib.import_module(f"hadoop_lab.{package}").__path__
    names += [f"{package}.{it.name}" for it in pkgutil.iter_modules(folder)]
for name in names:
    if not name.endswith("__main__"):
        importlib.import_module(f"hadoop_lab.{name}")
sys.argv = ["hlab", "status", "--json"]
sys.modules["hadoop_lab.cli"].main()
"""
FOLDERS = """
from hadoop_lab.cluster.base.folders import folder
print(folder("HLAB_HOME"), folder("HLAB_CACHE"), sep="\\n")
"""
HOLD = """
from hadoop_lab.cluster.base import folders, locking
with locking.lock_home(folders.folder("HLAB_HOME")):
    print("held", flush=True)
    sys.stdin.read()
"""

pytestmark = pytest.mark.parametrize("system", ["darwin", "win32"])


@pytest.fixture
def user(tmp_path):
    (home := tmp_path / "Zoë Adams").mkdir()
    own = {"HOME": home, "LOCALAPPDATA": home / "AppData/Local", "TMPDIR": tmp_path}
    return {"PATH": os.environ["PATH"]} | {name: str(path) for name, path in own.items()}


def test_hlab_imports_and_runs(system, user):
    ended = run(*SIMULATOR, system, IMPORT_ALL, env=user, check=False)
    assert not ended.stderr
    assert json.loads(ended.stdout)["home"] == f"{user['HOME']}/.local/share/hadoop-lab"


def test_the_default_folders_are_linuxs_unless_a_cluster_is_in_the_former_one(system, user):
    home = Path(user["HOME"])
    (former := home / FORMER_HOMES[system]).mkdir(parents=True)
    usual = [f"{home}/.local/share/hadoop-lab", f"{home}/.cache/hadoop-lab"]
    assert run(*SIMULATOR, system, FOLDERS, env=user).stdout.splitlines() == usual
    (former / "hadoop-lab.json").touch()
    assert run(*SIMULATOR, system, FOLDERS, env=user).stdout.splitlines() == [str(former), usual[1]]


def test_commands_take_turns_and_a_killed_one_lets_go(system, user):
    def start():
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*SIMULATOR, system, HOLD], env=user, text=True, **pipes)

    with start() as first:
        assert first.stdout.readline() == "held\n"
        with start() as second:
            assert "Waiting for another command" in second.stderr.readline()
            first.kill()
            assert second.communicate() == ("held\n", "")


def test_a_program_in_hlabs_place_gives_its_own_status(system, user):
    code = "from hadoop_lab.cluster.base.hand_over import hand_over\n"
    code += "hand_over(['sh', '-c', 'echo \"$0\"; exit 7', 'two words'], os.environ)"
    ended = run(*SIMULATOR, system, code, env=user, check=False)
    assert (ended.stdout, ended.returncode) == ("two words\n", 7)


def test_the_lines_of_hlab_env_suit_the_systems_shell(system, user):
    root = Path(user["HOME"], ".local/share/hadoop-lab")
    root.mkdir(parents=True)
    found = facts.gather(root, root.with_name("cache"))
    plans = make_plans(Choices(), [Host("here", found, workers=1)], sys.executable)
    (root / "node.json").write_text(plans["here"].dumps())
    code = "from hadoop_lab import cli\nsys.argv = ['hlab', 'env']\ncli.main()"
    line = run(*SIMULATOR, system, code, env=user).stdout.splitlines()[0]
    in_ascii = str(root).replace("ë", "$([char]0x00eb)")
    expected = {"darwin": f"export HLAB_HOME='{root}'", "win32": f'$env:HLAB_HOME = "{in_ascii}"'}
    assert line == expected[system]
