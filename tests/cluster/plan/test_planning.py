"""Planning several hosts, from facts alone."""

import pytest

from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.plan import host_variables, inventory, role_files
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.topology import Host
from hadoop_lab.errors import LabError

ADDRESSES = {"m": "192.0.2.1", "w1": "192.0.2.2", "w2": "192.0.2.3", "me": "192.0.2.9"}


@pytest.fixture
def hosts(tmp_path):
    def host(name):
        found = facts.gather(tmp_path / name / "home", tmp_path / name / "cache")
        peers = {
            node: {
                "address": ADDRESSES[node],
                "reverse": node,
                "source": ADDRESSES[name],
                "fault": None,
            }
            for node in ("m", "w1", "w2")
        }
        found |= {"user": f"user-{name}", "memory_mb": 8192, "foreign_ports": [], "peers": peers}
        found["ssh_client"] = ADDRESSES["me"]
        known_as = "localhost" if name == "me" else name
        return Host(name, found, known_as, name == "me", name == "m", int(name[0] == "w"))

    return {name: host(name) for name in ADDRESSES}


def decided(hosts, **values):
    return decide(hosts["me"].facts, "python", {}, values, list(hosts.values()))


def test_each_host_gets_its_own_daemons_and_the_same_job_settings(hosts):
    plans = decided(hosts, allow=["198.51.100.7/24"]).plans
    assert set(plans["m"]["daemons"]) == {
        "namenode",
        "secondarynamenode",
        "resourcemanager",
        "historyserver",
    }
    assert set(plans["w1"]["daemons"]) == {"datanode", "nodemanager"}
    assert plans["me"]["daemons"] == {}
    assert plans["w2"]["properties"]["dfs.datanode.address"] == "w2:50010"
    assert plans["w2"]["allowed"] == [*sorted(ADDRESSES.values()), "198.51.100.0/24"]
    for name in ("fs.defaultFS", "dfs.replication", "yarn.app.mapreduce.am.admin-command-opts"):
        assert len({plan.properties[name] for plan in plans.values()}) == 1
    assert plans["me"]["properties"]["dfs.replication"] == "2"


@pytest.mark.parametrize(
    ("seen_on", "change", "message"),
    [
        ("w1", {"address": "127.0.1.1"}, "On w1, w1 is 127.0.1.1"),
        ("m", {"address": None}, "w1 does not resolve on m"),
        ("m", {"address": "192.0.2.77"}, "but 192.0.2.77 on m"),
        ("w1", {"source": "192.0.2.77"}, "not an address of w1 itself"),
        ("w1", {"reverse": "w1.lab_net"}, "cannot hold its underscore"),
        ("w1", {"reverse": "w1.lan"}, "there: 192.0.2.2 w1.lan"),
        ("w2", {"fault": "port 9000: timed out"}, r"w1 is cut off from w2 \(port 9000"),
    ],
)
def test_names_and_routes_are_checked_from_every_host(hosts, seen_on, change, message):
    hosts[seen_on].facts["peers"]["w1"].update(change)
    with pytest.raises(LabError, match=message):
        decided(hosts)


def test_a_master_is_not_formatted_beside_a_workers_blocks(hosts):
    worker = hosts["w2"].facts
    worker["filled_storage"] = {"dfs.datanode.data.dir": [f"{worker['home']}/hdfs/datanode"]}
    with pytest.raises(LabError, match="w2 holds HDFS blocks"):
        decided(hosts)


def test_an_edit_on_a_worker_is_refused_unless_it_is_also_a_setting(hosts):
    worker, plan = hosts["w1"].facts, decided(hosts).plans["w1"]
    texts = {file.name: text for file, text in role_files.site_files(plan).items()}
    texts["hdfs-site.xml"] = texts["hdfs-site.xml"].replace(">268435456<", ">0<")
    worker |= {"last_plan": plan, "site_files": texts}
    with pytest.raises(LabError, match=r"^w1: .* hlab up -D dfs.datanode.du.reserved=0$"):
        decided(hosts)
    settled = decided(hosts, properties={"dfs.datanode.du.reserved": 0}).plans["w1"]
    assert settled["properties"]["dfs.datanode.du.reserved"] == "0"


def test_workers_on_one_machine_share_no_port_or_folder(hosts):
    plan = decide(hosts["me"].facts | {"memory_mb": 32768}, "python", {"workers": "9"}).plan
    ports = [port for daemon in plan.daemons.values() for port in daemon.ports.values()]
    assert len(ports) == len(set(ports)) == 11 + 9 * 7
    assert len(set(plan.all_storage)) == 2 + 9
    assert plan.properties["dfs.replication"] == "3"
    with pytest.raises(LabError, match="9 workers need 11264 MB"):
        decide(hosts["me"].facts, "python", {"workers": "9"})


def entry(name, *groups):
    return {"name": name, "groups": list(groups), "vars": {}}


def test_a_host_that_the_inventory_drops_leaves_and_is_remembered():
    saved = inventory.resolve(
        [entry("m", "master"), entry("a", "workers"), entry("b", "workers")], []
    )
    assert inventory.resolve([], saved) == saved
    shrunk = inventory.resolve([entry("m", "master"), entry("a", "workers")], saved)
    assert entry("b", inventory.LEAVING) in shrunk
    with pytest.raises(LabError, match="This cluster's master is m"):
        inventory.resolve([entry("a", "master", "workers")], saved)


NO_VALUES = {"memory": "", "port_offset": "", "properties": {}, "users": [], "allow": []}


@pytest.mark.parametrize(
    ("workers_values", "names", "message"),
    [
        ({"memory": "4g"}, [], "hlab_memory differs between m and w"),
        ({"port_offset": 100}, [], "hlab_port_offset differs"),
        ({"users": ["alice"]}, [], "hlab_users differs"),
        ({"allow": ["192.0.2.7"]}, [], "hlab_allow differs"),
        ({"properties": {"dfs.block.size": "1m"}}, [], "dfs.blocksize in hlab_properties differs"),
        ({}, ["hlab_memory", "hlab_plan", "hlab_memroy"], "^hlab_memroy is not a variable"),
    ],
)
def test_a_variable_that_would_be_ignored_is_refused_by_name(workers_values, names, message):
    nodes = [entry("m", "master"), entry("w", "workers")]
    with pytest.raises(LabError, match=message):
        host_variables.shared(nodes, {"m": NO_VALUES, "w": NO_VALUES | workers_values}, names)
