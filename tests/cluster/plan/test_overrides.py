import json

import pytest

from hadoop_lab.cluster.plan import properties
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.settings import FORMAT, megabytes
from hadoop_lab.errors import LabError, MisuseError


def planned(host, inventory=None, **typed):
    return decide(host, "python", typed, inventory)


def remembering(host, decision):
    return host | {"saved_settings": decision.settings.dumps()}


def values_in(decision, file):
    entries = decision.plan.site_files[file].properties
    return [(entry["name"], entry["value"]) for entry in entries]


def test_the_documented_values_are_the_defaults(host):
    decision = planned(host)
    assert ("fs.defaultFS", "hdfs://localhost:9000") in values_in(decision, "core-site.xml")
    assert ("dfs.replication", "1") in values_in(decision, "hdfs-site.xml")
    assert ("mapreduce.framework.name", "yarn") in values_in(decision, "mapred-site.xml")
    shuffle = ("yarn.nodemanager.aux-services", "mapreduce_shuffle")
    assert shuffle in values_in(decision, "yarn-site.xml")
    pages = decision.plan.pages
    assert [pages[name] for name in ("namenode", "resourcemanager", "historyserver")] == [
        f"http://localhost:{port}" for port in (50070, 8088, 19888)
    ]


def test_every_property_of_the_kit_is_real_in_its_own_file_and_has_a_reason(host):
    for file, content in planned(host).plan.site_files.items():
        for entry in content.properties:
            assert properties.qualify(entry["name"]) == f"{file[:-4]}:{entry['name']}"
            assert entry["reason"]


@pytest.mark.parametrize(
    ("typed", "file", "name"),
    [
        ("dfs.replication", "hdfs-site.xml", "dfs.replication"),
        ("dfs.block.size", "hdfs-site.xml", "dfs.blocksize"),
        ("core-site:dfs.blocksize", "hdfs-site.xml", "dfs.blocksize"),
        ("mapred.reduce.tasks", "mapred-site.xml", "mapreduce.job.reduces"),
        ("io.file.buffer.size", "core-site.xml", "io.file.buffer.size"),
        ("yarn.log-aggregation.retain-seconds", "yarn-site.xml", None),
        ("yarn.app.mapreduce.am.resource.cpu-vcores", "mapred-site.xml", None),
        ("yarn.scheduler.capacity.root.default.user-limit-factor", "capacity-scheduler.xml", None),
        ("hdfs-site.xml:my.own.key", "hdfs-site.xml", "my.own.key"),
    ],
)
def test_an_override_lands_once_in_the_right_file(host, typed, file, name):
    decision = planned(host, properties={typed: "2"})
    found = [
        (where, value)
        for where in decision.plan.site_files
        for key, value in values_in(decision, where)
        if key == (name or typed)
    ]
    assert found == [(file, "2")]


def test_saved_overrides_beat_the_inventory_and_last_until_unset(host):
    inventory = {"memory": "4g", "properties": {"dfs.blocksize": "16m", "dfs.permissions": False}}
    first = planned(host, inventory, properties={"dfs.blocksize": "8m"})
    later = planned(remembering(host, first))
    assert later.plan == first.plan
    assert later.plan.properties["dfs.blocksize"] == "8m"
    assert later.plan.properties["dfs.permissions.enabled"] == "false"
    assert later.plan.memory["budget_mb"] == 4096
    unset = planned(remembering(host, later), unset=["dfs.block.size"])
    assert unset.plan.properties["dfs.blocksize"] == "16m"


@pytest.mark.parametrize(
    ("name", "restarted"),
    [
        ("mapreduce.task.io.sort.mb", set()),
        ("dfs.datanode.handler.count", {"datanode"}),
        ("dfs.blocksize", {"namenode", "secondarynamenode", "datanode"}),
        ("yarn.scheduler.capacity.maximum-applications", {"resourcemanager"}),
        ("mapreduce.jobhistory.loadedjobs.cache.size", {"historyserver"}),
    ],
)
def test_only_the_daemons_that_read_a_property_are_due_a_restart(host, name, restarted):
    before = planned(host).plan.daemons
    after = planned(host, properties={name: "7"}).plan.daemons
    assert {daemon for daemon in before if before[daemon] != after[daemon]} == restarted


def test_each_misspelling_is_refused_with_the_nearest_real_name(host):
    typos = {
        "dfs.replicaton": "2",
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-percentage": "99",
    }
    with pytest.raises(MisuseError) as refusal:
        planned(host, properties=typos)
    assert "Did you mean dfs.replication?" in str(refusal.value)
    assert "max-disk-utilization-per-disk-percentage?" in str(refusal.value)
    assert "hdfs-site:dfs.replicaton" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("4g", 4096), ("4GB", 4096), ("3.5G", 3584), ("3072m", 3072), ("3 GiB", 3072)],
)
def test_sizes_as_people_type_them(text, expected):
    assert megabytes(text) == expected


def test_settings_from_a_newer_release_are_refused_by_name(host):
    with pytest.raises(LabError, match=f"format {FORMAT + 1}, from a newer hadoop-lab"):
        planned(host | {"saved_settings": json.dumps({"format": FORMAT + 1})})


def test_a_scheduler_that_counts_vcores_gets_one_for_each_container(host):
    def vcores(properties):
        plan = planned(host | {"cores": 2}, memory="8g", properties=properties).plan
        return plan.properties["yarn.nodemanager.resource.cpu-vcores"]

    assert vcores({}) == "2"
    assert vcores({"yarn.resourcemanager.scheduler.class": "fair.FairScheduler"}) == "6"
