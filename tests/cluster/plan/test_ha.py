"""Planning high availability, from facts alone."""

import json
from dataclasses import replace

import pytest

from hadoop_lab.cluster.forms.docker import plans as containers
from hadoop_lab.cluster.plan import inventory, seats
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import LabError
from tests.cluster.plan.test_planning import decided, hosts  # noqa: F401

QUORUM = {"journalnode", "zookeeper"}
MASTER = {"namenode", "zkfc", "resourcemanager"} | QUORUM
WORKER = {"datanode", "nodemanager"}


@pytest.fixture
def two_masters(hosts):  # noqa: F811
    return hosts | {"w1": replace(hosts["w1"], is_second_master=True)}


def on_one_machine(host, **options):
    return decide(host, "python", options)


@pytest.mark.parametrize("release", ["2", "3"])
def test_one_machine_fits_5_gb_and_no_two_daemons_share_a_port(host, release):
    plan = on_one_machine(host, ha=True, memory="5g", hadoop=release).plan
    assert [it["id"] for it in plan.members.values() if it["id"]] == ["nn1", "nn2", "rm1", "rm2"]
    assert len(plan.own("journalnode")) == 3
    assert "secondarynamenode" not in plan.pages
    assert int(plan.properties["yarn.nodemanager.resource.memory-mb"]) == 5120 - 1280 - 1280
    assert NodePlan.parse(json.loads(plan.dumps())).members == plan.members
    roomy = host | {"memory_mb": 32768}
    most = on_one_machine(roomy, ha=True, workers=9, hadoop=release, **{"with": "hive spark"}).plan
    ports = [port for it in most.daemons.values() for port in it.ports.values()]
    assert len(ports) == len(set(ports))


def test_too_small_a_budget_is_refused(host):
    with pytest.raises(LabError, match="with high availability, a node needs 4096 MB"):
        on_one_machine(host, ha=True, memory="3g")


def test_off_is_the_plain_cluster_in_the_first_format(host):
    plain, off, on = (on_one_machine(host, ha=it) for it in (None, False, True))
    assert off.plan == plain.plan
    assert not plain.plan.members
    assert [json.loads(it.settings.dumps())["format"] for it in (off, on)] == [1, 2]
    assert seats.have_changed(on.plan, off.plan)
    assert not seats.have_changed(off.plan, on.plan)
    assert not seats.have_changed(on.plan, on_one_machine(host, ha=True, port_offset=100).plan)


@pytest.mark.parametrize(
    ("typed", "meant"), [("yes", True), (" True", True), ("off", False), (False, False), ("", None)]
)
def test_hlab_ha_as_users_type_it(typed, meant):
    assert Choices.parse({"ha": typed}).ha is meant


def test_hlab_ha_is_a_switch():
    with pytest.raises(LabError, match=r"hlab_ha is 'two'\. Give true or false"):
        Choices.parse({"ha": "two"})


@pytest.mark.parametrize(
    "name",
    [
        "fs.defaultFS",
        "dfs.namenode.shared.edits.dir",
        "dfs.journalnode.edits.dir",
        "yarn.resourcemanager.webapp.address",
        "hdfs-site:dfs.namenode.rpc-address.lab.nn2",
    ],
)
def test_a_setting_that_would_part_the_members_is_refused(host, name):
    with pytest.raises(LabError, match=f"Add --unset {name.rpartition(':')[2]}"):
        on_one_machine(host, ha=True, properties={name: "hdfs://localhost:9100"})


def test_each_seat_has_a_host_of_its_own(two_masters):
    plans = decided(two_masters, ha=True).plans
    assert set(plans["m"].daemons) == MASTER | {"historyserver"}
    assert set(plans["w1"].daemons) == {f"{it}2" for it in MASTER} | WORKER
    assert set(plans["w2"].daemons) == {f"{it}3" for it in QUORUM} | WORKER
    assert not plans["me"].daemons
    assert plans["w1"].datanodes == plans["m"].datanodes
    for plan in plans.values():
        assert plan.members == plans["m"].members
        assert plan.properties["ha.zookeeper.quorum"] == "m:2181,w1:2182,w2:2183"


def test_with_two_hosts_the_first_has_two_seats_and_says_so(two_masters):
    del two_masters["w2"]
    decision = decided(two_masters, ha=True)
    assert decision.plans["m"].own("journalnode") == ["journalnode", "journalnode3"]
    assert "cannot outlive that host" in decision.notes[0]


def test_the_third_seat_stays_where_it_is(two_masters):
    last = decided(two_masters, ha=True).plans["w2"]
    holder = replace(two_masters["w2"], facts={"last_plan": last.as_json()})
    newcomer = replace(two_masters["w2"], name="a-new-worker")
    seated, _ = seats.assign([two_masters["m"], two_masters["w1"], newcomer, holder], True)
    assert [it.seats for it in seated] == [(1,), (2,), (), (3,)]


def test_the_masters_must_fit_the_choice(hosts, two_masters):  # noqa: F811
    with pytest.raises(LabError, match="needs two hosts in the inventory's group master"):
        decided(hosts, ha=True)
    with pytest.raises(LabError, match="hlab up --ha or hlab_ha: true"):
        decided(two_masters)
    assert set(decided(two_masters, ha=False).plans["w1"].daemons) == WORKER


def test_the_first_master_stays_the_first_whatever_the_second_is_called():
    def entries(*masters):
        return [{"name": it, "groups": ["master", "workers"], "vars": {}} for it in masters]

    assert inventory.masters(inventory.resolve(entries("a", "m"), entries("m"))) == ["m", "a"]
    with pytest.raises(LabError, match="master is m"):
        inventory.resolve(entries("a"), entries("m", "a"))


def test_containers_share_one_budget():
    choices, machine = Choices(ha=True, workers=2, memory=6144), {"cores": 2, "memory_mb": 8192}
    plans = {
        it: containers.plan_for(it, choices, machine) for it in ("master2", "worker1", "worker2")
    }
    assert set(plans["master2"].daemons) == {f"{it}2" for it in MASTER}
    assert set(plans["worker1"].daemons) == {f"{it}3" for it in QUORUM} | WORKER
    shares = [
        plans[it].properties["yarn.nodemanager.resource.memory-mb"] for it in ("worker1", "worker2")
    ]
    assert shares == ["1536", "1536"]
