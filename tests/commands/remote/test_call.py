"""Both ends of a call. The node is this machine, where a command still sees only the copies."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import psutil
import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.commands.remote import messages, mirror
from hadoop_lab.errors import LabError
from tests.support import run

LAUNCHER = [sys.executable, Path(__file__).with_name("next_door.py"), "sh", "-ec"]


@pytest.fixture
def sh(tmp_path):
    (work := tmp_path / "my work").mkdir()
    (work / "data").mkdir()
    (work / "data" / "text").write_text("text\n")

    def type_in(*words, **options):
        return run(*LAUNCHER, *words, cwd=work, **options)

    type_in.folder = work
    return type_in


def test_streams_status_and_paths_are_the_users(sh):
    script = "cat - data/text; pwd >&2; exit 7"
    python = [*LAUNCHER[:2], "python3", "-c", f"exit(__import__('os').system({script!r}) >> 8)"]
    ended = run(*python, cwd=sh.folder, input="typed\n", check=False)
    assert (ended.stdout, ended.stderr, ended.returncode) == ("typed\ntext\n", f"{sh.folder}\n", 7)


def test_changes_come_back(sh, tmp_path):
    (sh.folder / "old").write_text("old\n")
    sh('mv data moved; echo new >> old; chmod 750 old; echo far > "$0"', tmp_path / "far")
    found = {str(it.relative_to(tmp_path)) for it in tmp_path.rglob("*")}
    assert found == {"far", "my work", "my work/moved", "my work/moved/text", "my work/old"}
    assert (sh.folder / "old").read_text() == "old\nnew\n"
    assert (sh.folder / "old").stat().st_mode & 0o777 == 0o750


def test_nothing_comes_back_from_a_folder_that_was_not_named(sh, tmp_path):
    sh("echo x > ../outside")
    assert not (tmp_path / "outside").exists()


def test_removing_a_link_leaves_what_it_leads_to(sh, tmp_path):
    (tmp_path / "precious").mkdir()
    (tmp_path / "precious" / "file").write_text("kept")
    (sh.folder / "link").symlink_to(tmp_path / "precious")
    sh("rm -r link")
    assert not (sh.folder / "link").is_symlink()
    assert (tmp_path / "precious" / "file").read_text() == "kept"


def test_a_file_that_the_command_never_saw_is_never_lost(sh):
    with (large := sh.folder / "large").open("wb") as file:
        file.write(b"start")
        file.truncate((mirror.MOST_MB + 1) << 20)
    (sh.folder / ".git").mkdir()
    (sh.folder / ".git" / "config").write_text("mine")
    said = sh("mv large other; mkdir .git; echo theirs > .git/config; false", check=False).stderr
    assert f"{large} was not moved" in said and f"could not open {large}" in said
    assert large.read_bytes()[:5] == b"start" and not (sh.folder / "other").exists()
    assert (sh.folder / ".git" / "config.~1~").read_text() == "mine"
    assert sh('head -c5 "$0"', "large").stdout == "start"


def test_a_closed_output_reaches_the_command(sh):
    with subprocess.Popen([*LAUNCHER, "yes"], cwd=sh.folder, stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout.readline() == b"y\n"
    assert launcher.returncode == 128 + signal.SIGPIPE


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 5), (signal.SIGKILL, -9)])
def test_the_command_and_its_copies_end_with_the_launcher(sh, number, status):
    script = 'trap "exit 5" TERM; sleep 99 & echo $!; pwd | tr / :; wait'
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with subprocess.Popen([*LAUNCHER, script], cwd=sh.folder, text=True, **pipes) as launcher:
        child = psutil.Process(int(launcher.stdout.readline()))
        copy = launcher.stdout.readline().strip().replace(":", "/")
        assert os.path.exists(copy)
        launcher.send_signal(number)
    assert launcher.returncode == status
    assert wait_until(lambda: not os.path.exists(copy), 20)
    assert wait_until(lambda: not child.is_running() or child.status() == "zombie", 20)


@pytest.mark.parametrize("name", ["/in/../out", "/in//etc", "/inside/x", "/out"])
def test_a_node_can_write_only_where_it_may(tmp_path, name):
    copies = mirror.Mirror()
    copies.allow_writing(tmp_path / "in")
    message = messages.Message(messages.FILE, 1, [copies.place(tmp_path) + name, 0o644, 0])
    with pytest.raises(LabError, match="may not write"):
        copies.receive(message, io.BytesIO(b"x"))
    assert not any(tmp_path.iterdir())


def test_a_windows_drive_becomes_a_folder():
    copies = mirror.Mirror()
    assert copies.place(PureWindowsPath(r"C:\Users\Zoë\a b")) == f"{copies.root}/C/Users/Zoë/a b"
    assert copies.place(PureWindowsPath(r"\\uni\share\a")) == f"{copies.root}/uni/share/a"
