import json
import sys

import pytest

from tests.support import run


@pytest.mark.quick
def test_json_holds_what_the_shell_lines_export(installed):
    bare = {"HLAB_HOME": str(installed.root), "PATH": "/usr/bin:/bin"}
    hlab = [sys.executable, "-m", "hadoop_lab", "env"]
    exported = run("sh", "-c", 'eval "$("$@")"; env -0', "sh", *hlab, env=bare).stdout
    in_a_shell = dict(pair.split("=", 1) for pair in exported.split("\0") if pair)
    for own in ("PWD", "SHLVL", "_"):
        in_a_shell.pop(own, None)
    assert json.loads(run(*hlab, "--json", env=bare).stdout) == in_a_shell


def test_json_without_a_cluster_prints_only_the_remedy(tmp_path):
    hlab = [sys.executable, "-m", "hadoop_lab", "env", "--json"]
    ended = run(*hlab, env={"HLAB_HOME": str(tmp_path)}, check=False)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "hlab up" in ended.stderr
