"""Grading in the Docker form, where the sandbox is inside the client container."""

import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests import forms
from tests.check.conftest import read_table
from tests.check.test_assignments import FILE, WORKED
from tests.check.test_kinds import JAVA, grade
from tests.support import Lab

pytestmark = pytest.mark.slow

# It tries the container's own files, and the test's own cluster.
PROBE = b"""
import os, socket, sys
done = []
for action in (
    lambda: open("/opt/lab/home/node.json"),
    lambda: open("/opt/lab/kit/jobs/wordcount/job.py"),
    lambda: open("/opt/lab/home/python/lib/python3.11/site-packages/planted.pth", "w"),
    lambda: os.listdir("/tmp"),
    lambda: socket.create_connection(("master", 50070), 5),
    lambda: os.kill(1, 0),
):
    try:
        done.append(action())
    except OSError:
        pass
sys.exit(f"{len(done)} worked")
"""


@pytest.fixture(scope="module")
def containers(cache):
    with forms.docker(), tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        try:
            made.hlab("up", "--docker", "--workers", "1", "--port-offset", free_offset())
            yield made
        finally:
            made.hlab("destroy", "--yes")


def test_the_worked_assignment(containers, tmp_path):
    words = ["check", WORKED / "submissions", "--assignment", FILE]
    ended = containers.hlab(*words, cwd=tmp_path, check=False)
    assert ended.stdout.startswith("7 graded"), ended.stderr
    rows = read_table((tmp_path / "grades" / "gradebook.csv").read_text()).values()
    assert [row["points"] for row in rows] == ["8", "0", "0", "10", "8", "0", "0"]


def test_java_runs_and_nothing_leaves_the_sandbox(containers, tmp_path):
    rows = grade(containers, tmp_path, {"a/Mean.java": JAVA, "b/mapper.py": PROBE})
    assert rows["a"] == ("pass", "") and rows["b"][1].endswith(": 0 worked")
