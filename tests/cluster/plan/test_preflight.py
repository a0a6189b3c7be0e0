import pytest

from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.errors import LabError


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
