import tempfile

import pytest

from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.drill.faults import FAULTS
from tests.support import Lab

# What hlab doctor makes of each, by rule.
DIAGNOSES = {
    "dead-datanode": "daemon",
    "corrupt-replica": "under-replicated",
    "safe-mode": "safe-mode",
    "stuck-job": "accepted",
    "failover": "no-active",
    "lost-quorum": "quorum",
}


@pytest.fixture(scope="module")
def user(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        yield made
        made.hlab("drill", "undo", "--destroy")
        assert list(made.root.parent.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_drill_is_broken_until_it_is_fixed_by_hand_or_undone(user, name):
    def is_fixed(asker):
        return asker.hlab("drill", "check", check=False).returncode == 0

    scratch = Lab(f"{user.root}-drill")
    assert f"HLAB_HOME={scratch.root} hlab shell" in user.hlab("drill", "start", name).stdout
    assert not is_fixed(user)
    assert wait_until(lambda: DIAGNOSES[name] in scratch.findings(), 20), scratch.findings()
    solution = FAULTS[name].solution_for(forms.cluster_in(scratch.home))
    scratch.run("bash", "-ec", solution)
    assert wait_until(lambda: is_fixed(scratch), 90, interval=1)
    user.hlab("drill", "start", name)
    assert solution in user.hlab("drill", "undo").stdout
    assert wait_until(lambda: is_fixed(user), 20, interval=1)
    assert not user.root.exists()


def test_a_drill_takes_over_no_folder(tmp_path):
    (tmp_path / "home-drill").mkdir()
    (tmp_path / "home-drill" / "thesis").write_text("mine")
    user = Lab(tmp_path / "home")
    assert "no drill made" in user.hlab("drill", "start", "safe-mode", check=False).stderr
    assert "No drill has been started" in user.hlab("drill", "check", check=False).stderr
    user.hlab("drill", "undo", "--destroy")
    assert (tmp_path / "home-drill" / "thesis").exists()
    assert all(name in user.hlab("drill", "list").stdout for name in FAULTS)
