import os
import re
import sys

import pytest

from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.errors import LabError
from tests.support import run


def refusal(host, **typed):
    with pytest.raises(LabError) as raised:
        decide(host, "python", typed)
    return raised.value.args


def test_all_faults_come_together(host):
    host["disks"]["HLAB_HOME"]["free_mb"] = 100
    host |= {
        "memory_mb": 2000,
        "foreign_ports": [8088, 50070],
        "addresses": {"localhost": "127.0.0.1", "laptop": None},
    }
    disk, name, memory, ports = refusal(host)
    assert "100 MB free" in disk
    assert "127.0.0.1 laptop" in name
    assert "2000 MB of memory" in memory
    assert "50070 (namenode), 8088 (resourcemanager)" in ports
    assert "--port-offset" in ports


def test_an_offset_steps_around_taken_ports(host):
    plan = decide(host | {"foreign_ports": [8088]}, "python", {"port_offset": "100"}).plan
    assert plan.pages["resourcemanager"] == "http://localhost:8188"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"memory": "1g"}, "The memory budget is 1024 MB"),
        ({"memory": "64g"}, "this machine has 8192 MB"),
        ({"memory": "lots"}, "not a size"),
        ({"port_offset": "-1"}, "not a whole number"),
        ({"port_offset": "20000"}, "no port from 1024 to 65535"),
        ({"properties": {"dfs.datanode.address": "localhost:8088"}}, "name port 8088"),
        ({"properties": {"dfs.data.dir": "blocks"}}, "Give absolute folders"),
        ({"properties": {"core-site:mine": "a\0b"}}, "XML cannot hold"),
        ({"properties": {"yarn.app.mapreduce.am.admin-command-opts": "-Xss1m"}}, "-javaagent"),
    ],
)
def test_bad_choices_name_their_cause(host, typed, message):
    assert message in refusal(host, **typed)[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("fs.default.name", "hdfs://0.0.0.0:9000"),
        ("dfs.namenode.http-address", "0.0.0.0:50070"),
        ("dfs.namenode.rpc-bind-host", "0.0.0.0"),
        ("yarn.resourcemanager.hostname", "master"),
        ("yarn.nodemanager.bind-host", "::"),
    ],
)
def test_widening_a_bind_is_refused(host, name, value):
    assert "reaches beyond this machine" in refusal(host, properties={name: value})[0]


def test_storage_that_holds_data_does_not_move(host):
    host["filled_storage"] = {"dfs.datanode.data.dir": [f"{host['home']}/hdfs/datanode"]}
    (fault,) = refusal(host, properties={"dfs.data.dir": "file:///srv/blocks"})
    assert "which holds HDFS data" in fault


def test_a_folder_that_holds_someone_elses_work_is_not_taken_over(host):
    (fault,) = refusal(host | {"home_entries": ["logs", "notes.txt"]})
    assert "already holds logs, which hadoop-lab did not make" in fault


def test_all_that_a_machine_cannot_do_comes_together(host):
    host |= {
        "kernel": "4.4.0-19041-Microsoft",
        "glibc": "2.17",
        "missing_programs": ["setsid"],
        "cache": "/media/a:b",
        "mounts": {
            "HLAB_HOME": {"kind": "9p", "options": "rw,aname=drvfs;path=C:\\134,trans=fd"},
            "HLAB_CACHE": {"kind": "vfat", "options": "rw,noexec"},
        },
    }
    causes = ["WSL 1", "glibc 2.17", "no setsid", "a Windows drive"]
    causes += ["contains ':'", "no symbolic links", "noexec", "has a space"]
    faults = refusal(host, properties={"yarn.nodemanager.log-dirs": "/srv/my logs"})
    assert [cause for cause, fault in zip(causes, faults, strict=True) if cause not in fault] == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount")
def test_a_real_noexec_mount_is_named(tmp_path):
    (disk := tmp_path / "my disk").mkdir()
    mounted = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o noexec none "$0" && exec "$@"']
    up = [sys.executable, "-m", "hadoop_lab", "up"]
    env = os.environ | {"HLAB_HOME": f"{disk}/home"}
    refused = run(*mounted, disk, *up, env=env, check=False)
    assert f"HLAB_HOME ({disk}/home) is mounted noexec" in refused.stderr


@pytest.mark.parametrize(
    ("login", "name"),
    [
        *((login, login) for login in ("alice", "A.Lee-2", "20231234", "lab$")),
        *((login, "jdoe") for login in ("jdoe@uni.edu", "UNI\\jdoe")),
        ("josé o'neil", "jose_o_neil"),
    ],
)
def test_a_login_becomes_a_name_that_hdfs_can_hold(host, login, name):
    plan = decide(host | {"user": login}, "python", {}).plan
    assert plan.user == plan.environment.get("HADOOP_USER_NAME", login) == name
    assert re.fullmatch(plan.properties["dfs.webhdfs.user.provider.user.pattern"], name)
