"""Rocky 8 and 9, whose python3 is 3.6 and 3.9, with python3.11 as a package beside it."""

import json
import runpy
import shutil
import sys
import sysconfig

import pytest

from hadoop_lab.cluster.base import facts
from tests.cluster.install import surroundings
from tests.support import CHECKOUT, run

BOOTSTRAP = CHECKOUT / "scripts" / "bootstrap.py"


@pytest.fixture(scope="module", params=["3.6", "3.9"])
def old(request, tmp_path_factory):
    return surroundings.old_python(request.param, tmp_path_factory.mktemp("old"))


@pytest.mark.slow
def test_the_bootstrap_takes_a_newer_python_that_runs_or_else_says_what_to_install(old, tmp_path):
    env = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    (tmp_path / "python3.11").symlink_to(shutil.which("false"))  # as a pyenv shim that is off
    refused = run(old, BOOTSTRAP, "--check", env=env, check=False)
    assert refused.returncode == 1
    assert refused.stderr.startswith(f"error: hadoop-lab needs Python 3.11 or later, but {old} is")
    (later := tmp_path / "later").mkdir()
    (later / f"python3.{sys.version_info[1]}").symlink_to(sys.executable)
    env["PATH"] += f":{later}"
    assert run(old, BOOTSTRAP, "--check", env=env).stdout == "\nchanged\n"


@pytest.mark.slow
@pytest.mark.parametrize("old", ["3.9"], indirect=True)
def test_a_hosts_facts_need_no_newer_python(old, tmp_path):
    said = run(old, "-I", "-", tmp_path, tmp_path, 0, input=facts.program()).stdout
    assert json.loads(said).keys() == facts.gather(tmp_path, tmp_path).keys()


def test_pips_wheel_is_found_where_the_distribution_keeps_it(tmp_path, monkeypatch):
    (wheel := tmp_path / "pip-22.3.1-py3-none-any.whl").touch()
    monkeypatch.setitem(sysconfig.get_config_vars(), "WHEEL_PKG_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path])
    assert runpy.run_path(str(BOOTSTRAP))["find_pip"](tmp_path) == wheel
