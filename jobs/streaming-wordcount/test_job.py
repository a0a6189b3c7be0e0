"""Run with `pytest`. The scripts are tested in a pipe, with a sort where Hadoop's would be."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run(script, lines):
    command = [sys.executable, HERE / script]
    ended = subprocess.run(command, input=b"\n".join(lines), stdout=subprocess.PIPE, check=True)
    return ended.stdout.splitlines()


@pytest.mark.parametrize("reducer", ["reducer.py", "reducer_groupby.py"])
def test_sample_gives_the_expected_output(reducer):
    lines = [
        line for file in (HERE / "sample").iterdir() for line in file.read_bytes().splitlines()
    ]
    counts = run(reducer, sorted(run("mapper.py", lines)))
    assert counts == (HERE / "expected.txt").read_bytes().splitlines()
