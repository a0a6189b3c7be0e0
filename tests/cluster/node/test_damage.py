"""Damaged files, a silent supervisor, and daemons without their guards."""

import contextlib
import json
import sys
import zipfile

import psutil
import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import leases, supervisor
from hadoop_lab.diagnose.yarn import DISK_LIMIT
from hadoop_lab.errors import LabError
from tests.diagnose.test_doctor import edited, moved_away
from tests.support import run

GENERATED = (
    *("node.json", "hadoop/libexec/launcher", "kit/launch.py", "python/pyvenv.cfg", "hdfs/workers"),
    *(f"hadoop/etc/{name}" for name in ("addresses", "supervisord.conf", "hdfscli.cfg")),
    *(f"hadoop/etc/hadoop/{name}" for name in ("core-site.xml", "mapred-site.xml.template")),
    "hadoop/share/hadoop/hdfs/webapps/hdfs/explorer.html",
)
GARBAGE = b"\xff\0garbage\n"


def pids(lab):
    return {name: lab.daemon_pid(name) for name in lab.home.plan.daemons}


def test_up_writes_damaged_files_again_and_restarts_nothing(own):
    home, before = own.home, pids(own)
    # Alone first: a damaged plan has everything written again.
    for names in (["hadoop/etc/addresses", "hadoop/etc/supervisord.conf"], GENERATED):
        right = {own.root / name: (own.root / name).read_bytes() for name in names}
        environment = own.env
        for file in (*right, home.job_token):
            file.write_bytes(GARBAGE)
        said = run_hlab(environment, "doctor", "--json", check=False).stdout
        assert "damaged" in [finding["rule"] for finding in json.loads(said)["findings"]]
        run_hlab(environment, "up")
        assert {file: file.read_bytes() for file in right} == right
        assert home.job_token.read_bytes().startswith(b"HDTS")
    assert pids(own) == before


def run_hlab(environment, *arguments, **options):
    return run(sys.executable, "-m", "hadoop_lab", *arguments, env=environment, **options)


@contextlib.contextmanager
def paused_supervisor(lab):
    (process := psutil.Process(lab.daemon_pid("namenode")).parent()).suspend()
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.resume()


def test_a_silent_supervisor_is_not_taken_for_a_stopped_one(own, monkeypatch):
    monkeypatch.setattr(supervisor, "ANSWER_SECONDS", 0.5)
    before, socket = pids(own), own.home.run / "supervisor.sock"
    with paused_supervisor(own), pytest.raises(LabError, match="timed out"):
        supervisor.Supervisor(own.home).ensure_running()
    with moved_away(socket), pytest.raises(LabError, match="left as they are"):
        supervisor.Supervisor(own.home).ensure_running()
    monkeypatch.undo()
    assert pids(own) == before


@pytest.mark.slow
def test_each_verb_ends_when_the_supervisor_is_silent(own):
    daemons = [psutil.Process(pid) for pid in pids(own).values()]
    with paused_supervisor(own) as process:
        assert supervisor.SILENT in own.hlab("status", check=False).stdout
        assert supervisor.SILENT in own.hlab("up", check=False).stderr
        assert set(own.findings()) == {"supervisor"}
        assert all(daemon.is_running() for daemon in daemons)
        own.hlab("down")
        assert not psutil.wait_procs([process, *daemons], timeout=30)[1]
    own.hlab("up")


def test_a_pasted_value_with_spaces_works_before_the_next_start(own):
    value = own.home.setting("fs.defaultFS")
    block = f"<property><name>fs.default.name</name><value> {value} </value></property>"
    end = "</configuration>"
    with edited(own.home.conf / "core-site.xml", lambda text: text.replace(end, block + end)):
        assert own.dfs("-cat", "kept").stdout == "kept\n"


def test_access_control_lists_are_on(own):
    folder = own.new_folder()
    own.dfs("-setfacl", "-m", "user:alice:r-x", folder)
    assert "user:alice:r-x" in own.dfs("-getfacl", folder).stdout


@pytest.mark.slow
def test_up_does_not_return_before_a_nodemanager_has_reported_its_health(own):
    try:
        ended = own.hlab("up", f"-D{DISK_LIMIT}=0.001", check=False)
        assert ended.returncode == 1 and "is unhealthy" in ended.stderr
    finally:
        own.hlab("up", "--unset", DISK_LIMIT)


@pytest.mark.parametrize(
    ("renamed", "reason"), [("handle", "it fits 0 methods"), (None, "not on the class path")]
)
def test_a_patch_that_does_not_apply_stops_the_jvm_by_name(own, tmp_path, renamed, reason):
    server, name = {
        "2": ("org/mortbay/jetty/Server", "jetty-6*.jar"),
        "3": ("org/eclipse/jetty/server/Server", "jetty-server-*.jar"),
    }[own.home.plan.release]
    jars = sorted(map(str, own.home.share.rglob("*.jar")))
    (jetty,) = own.home.share.glob(f"common/lib/{name}")
    jars.remove(str(jetty))
    if renamed:
        with zipfile.ZipFile(jetty) as jar:
            jar.extractall(tmp_path)
        file = tmp_path / f"{server}.class"
        file.write_bytes(file.read_bytes().replace(b"\0\6handle", b"\0\6renamd"))
    options = ["-Dproc_namenode", own.home.plan.agent_option]
    class_path = ":".join([str(tmp_path), *jars])
    ended = own.run("java", *options, "-cp", class_path, server.replace("/", "."), check=False)
    assert ended.returncode == 1
    assert "JETTY_GUARD does not apply" in ended.stderr and reason in ended.stderr


@pytest.mark.slow
def test_a_daemon_that_runs_without_the_agent_is_found_and_stopped(own):
    name = "secondarynamenode"

    def without_agent(text):
        return json.dumps(json.loads(text) | {"agent_option": "-Dno.agent"})

    own.run("hadoop-daemon.sh", "stop", name)
    with edited(own.home.plan_file, without_agent):
        own.run("hadoop-daemon.sh", "start", name)
    try:
        said = own.hlab("up", check=False).stderr
        assert f"The {name} ran without its socket guard and its HTTP guard" in said
        assert not own.daemon_pid(name)
    finally:
        own.hlab("up")


@pytest.mark.slow
def test_the_count_of_open_files_is_fresh(own):
    def counted(count):
        return wait_until(lambda: leases.open_count(own.home) == count, 5)

    # Under Hadoop's cache of ten seconds, one of these changes at least would be missed.
    for _ in range(2):
        with own.hdfs.write(f"{own.new_folder()}/open") as writer:
            writer.write(b"x")
            assert counted(1)
        assert counted(0)
