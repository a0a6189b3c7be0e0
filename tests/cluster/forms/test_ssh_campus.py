"""Hosts as a campus has them: one home folder, an old python3, and SSH set in ansible.cfg."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from devtools.release import PORTS
from tests.ansible.pythons import RELEASES, ansible_in, conda_python
from tests.ansible.runs import changed_tasks, differing_paths
from tests.forms import Controller, ssh_machines
from tests.support import CHECKOUT

pytestmark = pytest.mark.slow

HANDLERS = "dfs.datanode.handler.count"
CONFIG = """
[defaults]
remote_user = master
private_key_file = ../key
[ssh_connection]
ssh_args = -F ssh.cfg -o ControlMaster=auto -o ControlPersist=60s
ssh_common_args = -o UserKnownHostsFile=../known_hosts
"""
INVENTORY = f"""
master:
  hosts:
    head: {{ansible_host: by-alias, hlab_address: master}}
workers:
  hosts:
    worker1:
      hlab_memory: 2560m
      hlab_properties:
        {HANDLERS}: 7
        fs.permissions.umask-mode: 077
"""


@pytest.fixture(scope="module")
def machines(cache):
    with ssh_machines(["master", "worker1"]) as made:
        made.share_account("worker1", of="master")
        (tools := made.folder / "tools").mkdir()
        for program in Path("/usr/bin").iterdir():
            if not program.name.startswith("python"):
                (tools / program.name).symlink_to(program)
        (tools / "python3").symlink_to(conda_python(made.folder / "old", "=3.6"))
        (made.home("master") / ".bashrc").write_text(f"export PATH={tools}\n")
        yield made


@pytest.fixture(scope="module")
def project(machines):
    (folder := machines.folder / "project").mkdir()
    (folder / "ansible.cfg").write_text(CONFIG)
    (folder / "ssh.cfg").write_text("Host by-alias\n  HostName master\n")
    (folder / "hosts.yml").write_text(INVENTORY)
    return folder


@pytest.fixture(scope="module")
def controller(machines):
    return Controller(machines)


def up(controller, project, **options):
    return controller.run(
        "env", "-C", project, sys.executable, "-m", "hadoop_lab", "up", "-i", "hosts.yml", **options
    )


def own_plans(machines):
    homes = (machines.home("master") / ".local" / "share").iterdir()
    return {home.name: json.loads((home / "node.json").read_text()) for home in homes}


def test_a_host_with_only_an_old_python_is_named(controller, project):
    said = up(controller, project, check=False).stderr
    assert (
        "Cannot look at worker1: it needs Python 3.10 or later, and its python3 is Python 3.6"
        in said
    )
    assert "SyntaxError" not in said


def test_each_host_gets_its_own_folders_and_values(machines, controller, project):
    (machines.folder / "tools" / "python3.11").symlink_to(shutil.which("python3", path="/usr/bin"))
    up(controller, project)
    controller.dfs("-put", "-", "kept", input="kept\n")
    plans = own_plans(machines)
    assert set(plans) == {"hadoop-lab-head", "hadoop-lab-worker1"}
    live = controller.run("curl", "-sf", f"http://worker1:{PORTS.datanode_page}/conf").stdout
    assert f"<name>{HANDLERS}</name><value>7</value>" in live
    assert "<name>fs.permissions.umask-mode</name><value>077</value>" in live
    assert HANDLERS not in plans["hadoop-lab-head"]["properties"]
    assert plans["hadoop-lab-worker1"]["memory"]["budget_mb"] == 2560


def test_all_of_that_is_remembered_in_another_folder(controller):
    assert changed_tasks(controller.playbook("site.yml")) == []
    assert "Starting NameNode" in controller.hlab("logs", "namenode").stdout
    controller.run("yarn-daemon.sh", "stop", "nodemanager")
    follow = controller.command(
        sys.executable, "-m", "hadoop_lab", "logs", "-f", "nodemanager@worker1"
    )
    with subprocess.Popen(follow, env=controller.env, stdout=subprocess.PIPE, text=True) as log:
        try:
            assert any("SHUTDOWN_MSG" in line for line in log.stdout)
            assert "started" in controller.run("yarn-daemon.sh", "start", "nodemanager").stdout
            assert any("STARTUP_MSG" in line for line in log.stdout)
        finally:
            log.terminate()


@pytest.mark.parametrize("release", RELEASES)
def test_another_ansible_reaches_them_and_repairs_a_file(machines, controller, project, release):
    commands = ansible_in(machines.folder / release, release)
    site = ["env", "-C", project, commands / "ansible-playbook", CHECKOUT / "ansible" / "site.yml"]
    own = {"HLAB_CONTROLLER_PYTHON": sys.executable}
    (file := machines.home("master") / ".local/share/hadoop-lab-worker1/kit/launch.py").unlink()
    assert differing_paths(controller.run(*site, "-i", "hosts.yml", "--diff", env=own)) == {file}
    assert changed_tasks(controller.run(*site, "--check", env=own)) == []


def test_the_inventory_finds_the_same_folders_again(machines, controller, project):
    before = own_plans(machines)
    up(controller, project)
    assert own_plans(machines) == before
    assert controller.dfs("-cat", "kept").stdout == "kept\n"
    controller.hlab("destroy", "--yes")
    assert own_plans(machines) == {}
