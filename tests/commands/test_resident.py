"""The resident client against the plain way: a fresh JVM for each command."""

import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node.supervisor import Supervisor
from hadoop_lab.commands import resident
from tests.commands.releases import only_on

FRESH = {"HLAB_RESIDENT": "0"}
FS_SHELL = "org.apache.hadoop.fs.FsShell"


def is_served(lab, env=None):
    """A launcher that waits for input is still Python only if the resident has its command."""
    command = ["hdfs", "dfs", "-put", "-", f"{lab.new_folder()}/probe"]
    with subprocess.Popen(command, env=lab.env | (env or {}), stdin=subprocess.PIPE) as process:
        process.stdin.write(bytes(1 << 18))  # more than a pipe holds, so the copy has begun
        program = Path(f"/proc/{process.pid}/exe").resolve().name
    assert process.returncode == 0
    return program != "java"


@pytest.fixture(autouse=True)
def _resident_is_ready(request):
    if "lab" in request.fixturenames:
        lab = request.getfixturevalue("lab")
        assert wait_until(lambda: is_served(lab), seconds=60)


@pytest.fixture(scope="module")
def folder(lab):
    made = lab.new_folder()
    lab.hdfs.write(f"{made}/café.txt", "crème\nbrûlée".encode())
    lab.hdfs.write(f"{made}/bytes", bytes(range(256)) * 20_000)
    return made


def outcome(ended):
    """Without the log's times, or a stack trace's frames, of which the resident has more."""
    said = re.sub(rb"(?m)^[\d-]+ [\d:,]+ |^\tat .*\n", b"", ended.stderr)
    return ended.returncode, ended.stdout, said


@pytest.mark.parametrize(
    "command",
    [
        "hdfs dfs -ls -R {}",
        "hdfs dfs -cat {}/café.txt {}/missing {}/bytes",
        "hadoop fs -nonsense",
        "yarn application -status application_1_0001",
        *(
            pytest.param(command, marks=pytest.mark.slow)
            for command in (
                "hdfs dfs -test -d {}/bytes",
                "hdfs dfs -ls file:///etc/passwd file:///usr",
                "hdfs dfs -help",
                "hdfs dfs -head {}/bytes",
                "hdfs dfs -touch -c {}/missing/file",
                "hdfs dfs -concat {}/missing {}/a {}/b",
                "hdfs ec -getPolicy -path {}",
                "hdfs dfsadmin -safemode get",
                "yarn node -status nowhere:1",
                "yarn queue -status nowhere",
                "yarn logs -applicationId nonsense",
                "mapred job -status nonsense",
                "mapred job -nonsense",
            )
        ),
    ],
)
def test_output_and_status_match_a_fresh_jvm(lab, folder, command):
    words = command.replace("{}", folder).split()
    served, fresh = (lab.run(*words, env=env, text=False, check=False) for env in ({}, FRESH))
    assert outcome(served) == outcome(fresh)
    assert served.stdout or served.stderr or served.returncode


def test_local_files_follow_the_callers_folder_and_umask(lab, folder, tmp_path):
    seen = []
    for name, env in (("served", {}), ("fresh", FRESH)):
        (here := tmp_path / name).mkdir()
        lab.dfs("-get", folder, "copy", cwd=here, umask=0o077, env=env)
        seen.append(
            {
                path.relative_to(here): (path.stat().st_mode, path.is_dir() or path.read_bytes())
                for path in here.rglob("*")
            }
        )
    assert seen[0] == seen[1]
    assert seen[0][Path("copy/café.txt")][1] == "crème\nbrûlée".encode()


def test_calls_at_once_keep_their_own_input_user_and_options(lab):
    shared = f"/tmp/{lab.new_folder()}"
    lab.hdfs.makedirs(shared, permission="777")

    def put(number):
        size = f"dfs.blocksize={number + 1}m"
        user = {"HADOOP_USER_NAME": f"user{number}"}
        lab.dfs("-D", size, "-put", "-", f"{shared}/{number}", input=f"{number}" * 99_999, env=user)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(put, range(6)))
    for number in range(6):
        status = lab.hdfs.status(f"{shared}/{number}")
        assert (status["owner"], status["blockSize"]) == (f"user{number}", (number + 1) << 20)
        assert lab.dfs("-cat", f"{shared}/{number}").stdout == f"{number}" * 99_999


def test_input_that_is_not_needed_is_left_for_the_next_command(lab):
    assert lab.run("bash", "-c", "hdfs dfs -test -d /; cat", input="kept").stdout == "kept"


def test_a_stalled_reader_holds_up_no_other_call(lab, folder):
    command = ["hdfs", "dfs", "-cat", *[f"{folder}/bytes"] * 3]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=lab.env, **pipes) as stalled:
        assert stalled.stdout.read(3) == b"\0\1\2"
        assert lab.dfs("-cat", f"{folder}/café.txt", timeout=60).stdout == "crème\nbrûlée"
        stalled.stdout.close()
        assert b"Unable to write to output stream" in stalled.stderr.read()
    assert stalled.returncode == 1


def test_lost_output_is_a_failure(lab, folder):
    ended = lab.run("bash", "-c", f"hdfs dfs -cat {folder}/café.txt >/dev/full", check=False)
    assert ended.returncode == 1
    assert "Unable to write to output stream" in ended.stderr


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_put_leaves_no_half_file(lab, number, status):
    def is_in_a_call():
        descriptors = f"/proc/{lab.daemon_pid('client')}/fd"
        return ".down" in lab.run("ls", "-l", descriptors, check=False).stdout

    target = f"{lab.new_folder()}/half"
    with subprocess.Popen(
        ["hdfs", "dfs", "-put", "-", target],
        env=lab.env,
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(bytes(1 << 20))
        process.stdin.flush()
        assert is_in_a_call()
        process.send_signal(number)
        assert process.wait() == status
    assert wait_until(lambda: not is_in_a_call(), 20, 0.1)
    assert not lab.hdfs.status(target, strict=False)
    lab.dfs("-put", "-", target, input="whole")
    assert lab.dfs("-cat", target).stdout == "whole"


@pytest.mark.parametrize(
    "env",
    [
        {"HADOOP_CLIENT_OPTS": "-Xmx300m"},
        pytest.param({"HADOOP_CLASSPATH": "/more.jar"}, marks=pytest.mark.slow),
        pytest.param({"TZ": "Pacific/Chatham"}, marks=pytest.mark.slow),
        pytest.param(FRESH, marks=pytest.mark.slow),
    ],
)
def test_another_kind_of_jvm_is_started_afresh(lab, env):
    assert not is_served(lab, env)


@pytest.mark.slow
def test_a_change_of_configuration_counts_at_once_and_renews_the_resident(lab):
    def pid():
        return Supervisor(lab.home).processes()["client"].pid

    file, first, target = lab.home.conf / "core-site.xml", pid(), f"{lab.new_folder()}/private"
    text = file.read_text()
    added = "<property><name>fs.permissions.umask-mode</name><value>077</value></property>"
    try:
        file.write_text(text.replace("</configuration>", f"{added}</configuration>"))
        lab.dfs("-mkdir", target)
    finally:
        file.write_text(text)
    assert lab.hdfs.status(target)["permission"] == "700"
    assert wait_until(lambda: pid() != first and is_served(lab), seconds=60)


@pytest.mark.slow
def test_commands_work_while_the_resident_is_stuck(lab, folder):
    pid = Supervisor(lab.home).processes()["client"].pid
    os.kill(pid, signal.SIGSTOP)
    try:
        assert lab.dfs("-cat", f"{folder}/café.txt").stdout == "crème\nbrûlée"
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize(
    ("arguments", "served"),
    [
        ("-D dfs.replication=2 -put notes.txt /devices", True),
        ("-libjars a.jar -text data", False),
        ("-conf my.xml -ls", False),
        ("--conf=my.xml -ls", False),
        ("-Dipc.client.connect.timeout=1 -ls", False),
        ("-D hadoop.security.groups.cache.secs=1 -ls", False),
        ("-put /dev/fd/63 data", False),
        ("-put file:///dev/stdin data", False),
        ("-put /dev/stdin data", False),
        ("-getmerge out /dev/stdout", False),
        ("-put /proc/self/environ data", False),
    ],
)
def test_what_is_served(arguments, served):
    assert resident.is_served([FS_SHELL, *arguments.split()]) == served


def test_a_class_of_the_users_or_a_local_job_is_never_served():
    assert not resident.is_served(["WordCount"])
    for option in (["-jt", "local"], ["-Dmapreduce.framework.name=local"]):
        assert not resident.is_served([resident.RUN_JAR, "job.jar", "WordCount", *option])


@pytest.mark.parametrize("options", [[], ["-f", "-p"]], ids=["plain", "forced"])
def test_small_files_that_are_put_at_once_end_as_when_put_in_turn(lab, tmp_path, options):
    names = [f"a/{n % 3}/{n}" for n in range(40)] + ["a/x", "a/x._COPYING_", "b/x", "c/x/y"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)

    def put(env):
        target = lab.new_folder()
        lab.hdfs.write(f"{target}/a/1/7", b"there before")
        sources = ["a/0", "a", "missing", "a/x._COPYING_", "a/x", "b/x", "c/x"]
        ended = lab.dfs("-put", *options, *sources, target, cwd=tmp_path, env=env, check=False)
        lab.dfs("-get", target, copy := tmp_path / target)
        found = {str(it.relative_to(copy)): it.is_dir() or it.read_text() for it in copy.rglob("*")}
        kept = (lab.hdfs.status(f"{target}/a/{name}") for name in ("0", "0/3") if options)
        times = [status["modificationTime"] for status in kept]
        return ended.returncode, ended.stderr.replace(target, ""), found, times

    served = put({})
    assert served == put(FRESH)
    assert served[2]["a/2/38"] == "a/2/38"


@only_on("3")
def test_hadoops_own_threads_copy_every_file(lab, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(30):
        (tmp_path / "in" / str(number)).write_text(str(number))
    lab.dfs("-put", "-t", "3", "in", target := lab.new_folder(), cwd=tmp_path)
    lab.dfs("-cp", "-t", "3", f"{target}/in", f"{target}/out")
    lab.dfs("-get", "-t", "3", f"{target}/out", cwd=tmp_path)
    assert sorted(int(it.read_text()) for it in tmp_path.glob("out/*")) == list(range(30))
