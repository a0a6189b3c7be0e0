"""A live call, as JupyterLab's. The test changes the node's copies itself, as the command would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.commands.remote import mirror

LAUNCHER = [sys.executable, Path(__file__).with_name("next_door.py"), "--live", "python3", "-uc"]
# The launcher would take the copies' folder out of a path that is printed plainly.
WAITING = "import os; print(os.getcwdb().hex()); input()"


@pytest.fixture
def call(tmp_path):
    (here := tmp_path / "my work" / "data").mkdir(parents=True)
    (here / "text").write_text("text")
    for name in ("large.csv", "large.ipynb"):
        with (here.parent / name).open("wb") as file:
            file.truncate((mirror.MOST_MB << 20) + 1)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*LAUNCHER, WAITING], cwd=here.parent, text=True, **pipes) as process:
        process.here = here.parent
        process.there = Path(bytes.fromhex(process.stdout.readline()).decode())
        yield process


def files(folder):
    found = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    return {str(it.relative_to(folder)): it.read_text() for it in found if it.stem != "large"}


def settles(call, expected):
    def has_settled():
        try:
            return files(call.here) == expected == files(call.there)
        except FileNotFoundError:
            return False

    wait_until(has_settled, 30)
    assert files(call.here) == expected == files(call.there)


def test_changes_go_both_ways_while_it_runs(call):
    assert [(call.there / f"large.{it}").stat().st_mode & 0o400 for it in ("csv", "ipynb")] == [
        0,
        0o400,
    ]
    (call.there / "saved").write_text("first")
    (call.there / "data").rename(call.there / "moved")
    (call.here / "new").mkdir()
    (call.here / "new" / "dropped").write_text("dropped")
    settles(call, {"saved": "first", "moved/text": "text", "new/dropped": "dropped"})
    (call.there / "saved").write_text("second")
    (call.there / "new" / "dropped").unlink()
    (call.here / "moved" / "text").rename(call.here / "text")
    (call.here / "moved").rmdir()
    settles(call, {"saved": "second", "text": "text"})
    (call.here / "saved").write_text("edited here")
    settles(call, {"saved": "edited here", "text": "text"})
    assert sorted(os.listdir(call.there)) == sorted(os.listdir(call.here))
    (call.there / "saved").write_text("at the very end")
    assert call.communicate("\n") == ("", "")
    assert files(call.here) == {"saved": "at the very end", "text": "text"}


def test_a_file_that_changes_on_both_sides_keeps_both(call):
    (call.there / "data" / "text").write_text("theirs")
    (call.here / "data" / "text").write_text("mine")
    assert wait_until(lambda: (call.here / "data" / "text.~1~").exists(), 30)
    call.communicate("\n")
    assert sorted(files(call.here).values()) == ["mine", "theirs"]


def test_a_save_that_fails_is_reported_and_the_command_goes_on(call):
    (call.here / "blocked").symlink_to("data/text/inside")
    (call.there / "blocked").write_text("lost")
    assert "blocked was not saved" in call.stderr.readline()
    (call.here / "blocked").unlink()
    (call.there / "blocked").write_text("again")
    settles(call, {"blocked": "again", "data/text": "text"})
    call.communicate("\n")
    assert call.returncode == 0
