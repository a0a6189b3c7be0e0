"""SSH hosts that the first release provisioned run its code until they get the new bundle."""

import sys

import pytest

from hadoop_lab.cluster.forms.ssh import Ssh
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.errors import LabError
from tests.forms import Controller, ssh_machines
from tests.support import CHECKOUT, run
from tests.test_released import RELEASED

HOSTS = ["master", "worker1", "worker2"]
TEXT = "x" * (8 << 20)


def test_a_step_that_their_code_lacks_is_refused_with_the_remedy(tmp_path):
    old = {"name": "w", "groups": ["workers"], "vars": {"hlab_home": "/lab"}}
    Home(tmp_path).settings_file.write_text(Settings(hosts=[old]).dumps())
    with pytest.raises(LabError, match=r"^w still runs an earlier release.*hlab up"):
        Ssh(tmp_path).step("w", "await_usable")


@pytest.mark.slow
def test_they_stop_shrink_start_and_go_with_their_data_kept_until_then(cache, tmp_path):
    archive = run("git", "-C", CHECKOUT, "archive", RELEASED, text=False).stdout
    run("tar", "-xC", tmp_path, input=archive, text=False)
    python = run(sys.executable, tmp_path / "scripts" / "bootstrap.py").stdout.split("\n")[0]
    released = [python, "-Pm", "hadoop_lab"]
    with ssh_machines(HOSTS) as machines:
        controller = Controller(machines)
        run(*released, "bundle", tmp_path / "lab.pyz")  # while the package mirrors are in reach
        controller.run(*released, "up", "-i", machines.inventory(HOSTS[1:], hlab_memory="3g"))
        single = ["-D", "dfs.replication=1", "-D", "dfs.blocksize=1m"]
        controller.dfs(*single, "-put", "-", "single", input=TEXT)

        assert "Starting DataNode" in controller.hlab("logs", "datanode@worker2").stdout
        controller.hlab("down")
        for name in HOSTS:
            assert len(run(*machines.inside(name), "ss", "-Hltn4").stdout.splitlines()) == 1  # sshd

        controller.hlab("up", "-i", machines.inventory(["worker1"], hlab_memory="3g"))
        assert controller.dfs("-cat", "single").stdout == TEXT
        assert controller.home.plan.workers == 1

        controller.hlab("destroy", "--yes")  # worker2 never got the new bundle
        assert not any((machines.home(it) / ".local/share/hadoop-lab").exists() for it in HOSTS)
