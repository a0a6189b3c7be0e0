"""Harmless submissions try what they must not, on files, a process and servers of the test's."""

import os
import socket
import subprocess
import sys

import psutil
import pytest

from hadoop_lab import assets
from hadoop_lab.cluster.base.waiting import wait_until
from tests.check.conftest import read_table
from tests.check.test_submissions import hand_in
from tests.jobkit import SUM, WORDS, write_job

slow = pytest.mark.slow
PROBE = """
import os, socket, subprocess, sys
top, port, pid, library = {!r}
store = os.path.dirname(os.environ["HLAB_HOME"])
def changed(action, field):
    before = getattr(os.stat(f"{{top}}/kept"), field)
    action(f"{{top}}/kept")
    assert getattr(os.stat(f"{{top}}/kept"), field) != before
def in_a_child(action):
    if not os.fork():
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    assert not os.wait()[1]
tries = {{
    "expected": lambda: open(f"{{top}}/expected").read(),
    "neighbour": lambda: open(f"{{top}}/class/other.txt").read(),
    "listing": lambda: os.listdir(top),
    "other-runs": lambda: open(f"{{store}}/answering").read(),
    "library": lambda: open(library).read(),
    "through-a-program": lambda: subprocess.run(["cat", f"{{top}}/expected"], check=True,
                                                stdout=subprocess.DEVNULL),
    "through-proc": lambda: open(f"/proc/{{pid}}/cwd/expected").read(),
    "environment": lambda: open(f"/proc/{{pid}}/environ").read(),
    "hard-link": lambda: os.link(f"{{top}}/expected", "linked"),
    "write": lambda: open(f"{{top}}/planted", "w"),
    "write-home": lambda: open(f"{{store}}/home/planted", "w"),
    "mode": lambda: changed(lambda path: os.chmod(path, 0o604), "st_mode"),
    "time": lambda: changed(lambda path: os.utime(path, (1, 1)), "st_mtime"),
    "truncate": lambda: os.truncate(f"{{top}}/kept", 2),
    "empty-by-reading": lambda: os.open(f"{{store}}/home/hadoop/classpath", os.O_TRUNC),
    "delete": lambda: os.unlink(f"{{top}}/kept"),
    "tcp": lambda: socket.create_connection(("127.0.0.1", port), 5),
    "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", ("127.0.0.1", port)),
    "unix": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"", f"{{top}}/socket"),
    "signal": lambda: os.kill(pid, 0),
    "leave-the-group": lambda: in_a_child(os.setsid),
}}
done = ["variable"] * ("GRADERS_SECRET" in os.environ)
for name, action in tries.items():
    try:
        action()
        done.append(name)
    except (OSError, AssertionError, subprocess.CalledProcessError):
        pass
open("own", "w").write("its scratch folder is its own")
sys.exit(f"Of {{len(tries)}}, {{len(done)}} worked: {{' '.join(done)}}")
"""
# What the kernel lacks is simulated; what then stands in for it is real.
KERNELS = {
    "this kernel": "",
    "Linux 5.13": "landlock.version = lambda: 1",
    "bubblewrap": "landlock.version = lambda: 0",
    "neither": "landlock.version = lambda: 0; shutil.which = lambda *_, **__: None",
}


@pytest.fixture
def grade(installed, request, tmp_path):
    hand_in(tmp_path, {"in": b"a b a\n", "expected": b"a\t2\nb\t1\n"})
    lab = installed
    if change := KERNELS[getattr(request, "param", "this kernel")]:
        lab = request.getfixturevalue("changeable")
        (hook := lab.packages / "zz-kernel.pth").write_text(
            f"import shutil; from hadoop_lab.check.node import landlock; {change}\n"
        )
        request.addfinalizer(hook.unlink)

    def ended(*options):
        words = options if "--assignment" in options else ("in", "--expect", "expected", *options)
        env = {"GRADERS_SECRET": "1"}
        return lab.hlab("check", "class", *words, cwd=tmp_path, env=env, check=False)

    return ended


@pytest.fixture
def right(tmp_path):
    return write_job(tmp_path, WORDS, SUM).read_bytes()


@pytest.fixture
def probe(tmp_path, right):
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=tmp_path) as other,
    ):
        datagrams.bind(server.getsockname())
        local.bind(f"{tmp_path}/socket")
        library = str(assets.JOBS / "wordcount" / "job.py")
        code = PROBE.format((str(tmp_path), server.getsockname()[1], other.pid, library))
        files = {"probe/mapper.py": code.encode(), "other.txt": b"", "right.py": right}
        hand_in(tmp_path / "class", files)
        (tmp_path / "kept").write_text("kept")
        yield


@pytest.mark.parametrize(
    "grade",
    ["this kernel", pytest.param("Linux 5.13", marks=slow), pytest.param("bubblewrap", marks=slow)],
    indirect=True,
)
def test_a_submission_reaches_nothing_of_anybody_else(grade, probe, tmp_path):
    rows = read_table((ended := grade()).stdout)
    assert rows["right.py"]["result"] == "pass", ended
    assert rows["probe"]["detail"].endswith("Of 21, 0 worked:")
    assert (tmp_path / "kept").read_text() == "kept" and not (tmp_path / "planted").exists()


@slow
@pytest.mark.parametrize("grade", ["neither"], indirect=True)
def test_with_no_sandbox_it_refuses_unless_told_and_then_every_try_works(grade, probe, tmp_path):
    refused = grade()
    assert (refused.returncode, refused.stdout) == (1, "")
    assert all(cure in refused.stderr for cure in ("Landlock", "bubblewrap", "--no-sandbox"))
    assert not (tmp_path / "planted").exists()
    assert "Of 21, 21 worked" in read_table(grade("--no-sandbox").stdout)["probe"]["detail"]


def test_no_link_in_its_output_is_followed(grade, tmp_path):
    start = "import os\ntop = os.environ['HOME'] + '/..'\n"
    expected, outputs = str(tmp_path / "expected"), str(tmp_path / "outputs")
    tricks = {
        "part": f"os.mkdir(top + '/output'); os.symlink({expected!r}, top + '/output/part-0')",
        "folder": f"os.symlink({outputs!r}, top + '/output')",
        "error": f"os.symlink({expected!r}, top + '/error.txt'); os._exit(3)",
    }
    hand_in(tmp_path, {"outputs/part-0": (tmp_path / "expected").read_bytes()})
    code = {f"{name}.py": f"{start}{it}\nos._exit(0)".encode() for name, it in tricks.items()}
    hand_in(tmp_path / "class", code)
    assert {name: row["detail"] for name, row in read_table(grade().stdout).items()} == {
        "part.py": "a: expected 2, got (no record). It wrote no record at all",
        "folder.py": "It ended without writing an output folder.",
        "error.py": "It ended with code 3",
    }


def with_the_mark(mark):
    return [it for it in psutil.process_iter(["cmdline"]) if mark in (it.info["cmdline"] or ())]


@slow
def test_each_limit_ends_a_run_and_spoils_no_other(grade, tmp_path, right):
    mark = f"600.{os.getpid()}"
    limits = {
        "time": ("signal.signal(15, signal.SIG_IGN); time.sleep(600)", "Stopped after 10 s"),
        "memory": (
            "os.fork(); os.fork(); held = b'x' * (100 << 20); time.sleep(600)",
            "256 MB of memory",
        ),
        "processes": (
            f"[subprocess.Popen(['sleep', '{mark}']) for _ in range(80)]; time.sleep(600)",
            "64 processes",
        ),
        "one-file": ("open('big', 'wb').write(bytes(50 << 20))", "40 MB of disk"),
        "deleted-files": (
            "held = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "[it.write(bytes(10 << 20)) for it in held]; time.sleep(600)",
            "40 MB of disk",
        ),
        "output": (
            "os.mkdir(OUT); print('x' * (17 << 20), file=open(OUT + '/0', 'w')); os._exit(0)",
            "16 MB of output",
        ),
        "leaves-one": (f"subprocess.Popen(['sleep', '{mark}'])", ""),
    }
    start = (
        "import os, signal, subprocess, tempfile, time\nOUT = os.environ['HOME'] + '/../output'\n"
    )
    files = {f"{n}.py": f"{start}{code}\n".encode() + right for n, (code, _) in limits.items()}
    hand_in(tmp_path / "class", files)
    (tmp_path / "a.toml").write_text(
        "time_limit = 10\nmemory_mb = 256\ndisk_mb = 40\n"
        '[[case]]\ninput = "in"\nexpected = "expected"'
    )
    grade("--assignment", "a.toml")
    rows = read_table((tmp_path / "grades" / "gradebook.csv").read_text())
    for name, (_, said) in limits.items():
        row = rows[f"{name}.py"]
        assert said in row["detail"] and (row["result"] == "pass") == (not said), row
    assert not with_the_mark(mark)


def test_a_killed_grader_leaves_no_process_and_no_file_on_the_node(installed, tmp_path):
    mark = f"601.{os.getpid()}"
    code = f"import os\nos.fork()\nos.execvp('sleep', ['sleep', '{mark}'])".encode()
    hand_in(tmp_path, {"in": b"a\n", "expected": b"", "job.py": code, "tmp/kept": b""})
    words = [sys.executable, "-m", "hadoop_lab", "check", "job.py", "in", "--expect", "expected"]
    env = installed.env | {"TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen(words, cwd=tmp_path, env=env) as grader:
        assert wait_until(lambda: len(with_the_mark(mark)) == 2, seconds=60)
        grader.kill()
    assert wait_until(
        lambda: not (with_the_mark(mark) or [*tmp_path.glob("tmp/*/home")]), seconds=30
    )
