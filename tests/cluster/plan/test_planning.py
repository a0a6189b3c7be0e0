"""Planning several hosts, from facts alone."""

from dataclasses import replace

import pytest

from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.plan import host_variables, inventory, role_files, shared_homes
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.settings import Choices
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
    assert set(plans["m"].daemons) == {
        "namenode",
        "secondarynamenode",
        "resourcemanager",
        "historyserver",
    }
    assert set(plans["w1"].daemons) == {"datanode", "nodemanager"}
    assert plans["me"].daemons == {}
    assert plans["w2"].properties["dfs.datanode.address"] == "w2:50010"
    assert plans["w2"].allowed == [*sorted(ADDRESSES.values()), "198.51.100.0/24"]
    for name in ("fs.defaultFS", "dfs.replication", "yarn.app.mapreduce.am.admin-command-opts"):
        assert len({plan.properties[name] for plan in plans.values()}) == 1
    assert plans["me"].properties["dfs.replication"] == "2"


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


def test_an_edit_on_a_worker_is_undone_with_a_word_unless_it_is_also_a_setting(hosts):
    worker, plan = hosts["w1"].facts, decided(hosts).plans["w1"]
    texts = {file.name: text for file, text in role_files.site_files(plan).items()}
    texts["hdfs-site.xml"] = texts["hdfs-site.xml"].replace(">268435456<", ">0<")
    worker |= {"last_plan": plan.as_json(), "site_files": texts}
    (note,) = decided(hosts).notes
    assert note.startswith("w1: ") and note.endswith("hlab up -D dfs.datanode.du.reserved=0")
    assert not decided(hosts, properties={"dfs.datanode.du.reserved": 0}).notes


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
    assert (shrunk[-1]["name"], shrunk[-1]["groups"]) == ("b", [inventory.LEAVING])
    with pytest.raises(LabError, match="This cluster's master is m"):
        inventory.resolve([entry("a", "master", "workers")], saved)


def divided(everyones, **own):
    listed = [entry("m", "master"), entry("w1", "workers"), entry("w2", "workers")]
    entries = inventory.resolve(listed, [])
    values = {it["name"]: everyones | own.get(it["name"], {}) for it in entries}
    return host_variables.divide(entries, values)


def test_a_hosts_own_values_apply_there_alone_and_under_the_options(hosts):
    handlers = "dfs.datanode.handler.count"
    everyones = {"memory": "4g", "properties": {"dfs.blocksize": "16m"}}
    mine = {"memory": "6g", "properties": {handlers: 7}, "allow": ["198.51.100.7"]}
    shared, own = divided(everyones, w2=mine)
    assert list(own) == ["w2"]
    hosts["w2"] = replace(hosts["w2"], choices=Choices.parse(own["w2"]))
    plans = decided(hosts, **shared).plans
    assert [plans[name].memory["budget_mb"] for name in ("m", "w1", "w2")] == [4096, 4096, 6144]
    assert [name for name, it in plans.items() if it.properties.get(handlers) == "7"] == ["w2"]
    assert [name for name, it in plans.items() if "198.51.100.7/32" in it.allowed] == ["w2"]
    assert plans["me"].properties["dfs.blocksize"] == "16m"
    typed = decide(hosts["me"].facts, "python", {"memory": "5g"}, shared, list(hosts.values()))
    assert typed.plans["w2"].memory["budget_mb"] == 5120


def test_a_value_that_every_node_has_is_the_clients_too():
    shared, own = divided({}, **{name: {"port_offset": 100} for name in ("m", "w1", "w2")})
    assert (shared["port_offset"], own) == (100, {})


@pytest.mark.parametrize(
    ("workers_values", "message"),
    [
        ({"port_offset": 100}, "^hlab_port_offset differs between m and w2"),
        ({"users": ["alice"]}, "^hlab_users differs"),
        ({"properties": {"fs.default.name": "hdfs://m:9001"}}, "^fs.defaultFS in hlab_properties"),
        ({"properties": {"yarn.nodemanager.remote-app-log-dir": "/l"}}, "log-dir in hlab_prop"),
    ],
)
def test_a_value_that_cannot_differ_between_hosts_is_refused_by_name(workers_values, message):
    with pytest.raises(LabError, match=message):
        divided({}, w2=workers_values)


@pytest.mark.parametrize(
    ("disks", "moved"),
    [
        ({"w1": "", "w2": ""}, ["w1", "w2"]),  # both mount it
        ({"me": "boot-1 8:1", "w1": ""}, ["w1"]),  # the controller serves it
        ({"w1": "boot-1 8:1", "w2": "boot-2 8:1"}, []),  # copies of one disk image
    ],
)
def test_hosts_that_share_a_home_get_folders_of_their_own(hosts, disks, moved):
    for name, disk in disks.items():
        hosts[name].facts["place"] = {"entry": "7/hadoop-lab", "disk": disk}
    moves = shared_homes.own_folders(list(hosts.values()), {})
    assert {name: it["hlab_home"] for name, it in moves.items()} == {
        name: f"{hosts[name].facts['home']}-{name}" for name in moved
    }


def test_a_shared_home_stays_its_first_hosts_and_a_named_one_is_refused(hosts):
    hosts["w1"].facts["last_plan"] = decided(hosts).plans["w1"].as_json()
    hosts["w2"].facts["place"] = hosts["w1"].facts["place"]
    assert list(shared_homes.own_folders(list(hosts.values()), {})) == ["w2"]
    with pytest.raises(LabError, match=r'hlab_home: "/lab-\{\{ inventory_hostname }}"'):
        shared_homes.own_folders(list(hosts.values()), {"w2": "/lab"})
