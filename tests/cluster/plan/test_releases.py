"""Choosing a release, and what a change of it may do to HDFS, from facts alone."""

import json
import sys

import pytest

from hadoop_lab.cluster.base import versions
from hadoop_lab.cluster.plan import upgrades
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.errors import LabError, MisuseError

OLD, NEW = -63, -67


def first(host, inventory=None, **options):
    return decide(host, sys.executable, options, inventory)


def after(host, decision, layout, former=0, is_rolling_back=False, **options):
    stored = {"layout": layout, "former_layout": former, "upgraded_ms": 1_800_000_000_000}
    later = {"last_plan": decision.plan.as_json(), "saved_settings": decision.settings.dumps()}
    later["name_space"] = stored | {"is_rolling_back": is_rolling_back}
    return decide(host | later, sys.executable, options)


@pytest.mark.parametrize(
    ("typed", "page"), [(None, 50070), ("2.10", 50070), (3, 9870), ("3.4.2", 9870), (" 3.x", 9870)]
)
def test_each_release_has_its_own_ports(host, typed, page):
    assert first(host, hadoop=typed).plan.pages["namenode"] == f"http://localhost:{page}"
    assert first(host, {"hadoop": typed}).plan.pages["namenode"] == f"http://localhost:{page}"


@pytest.mark.parametrize("typed", ["3.3.6", "4", "three", "2.1"])
def test_another_release_is_refused_with_the_choices(host, typed):
    with pytest.raises(MisuseError, match=r"2 \(which is 2.10.2\) or 3 \(which is 3.4.2\)"):
        first(host, hadoop=typed)


@pytest.mark.parametrize("release", ["2", "3"])
def test_nine_workers_share_no_port(host, release):
    plan = first(host | {"memory_mb": 32768}, hadoop=release, workers=9).plan
    ports = [port for daemon in plan.daemons.values() for port in daemon.ports.values()]
    assert len(ports) == len(set(ports)) > 9 * 7


def test_only_hadoop_3s_settings_are_closed_to_the_first_release_of_the_kit(host):
    formats = [json.loads(first(host, hadoop=it).settings.dumps())["format"] for it in "23"]
    assert formats == [1, 2]


def test_a_property_must_be_the_releases_own(host):
    policy = {"dfs.namenode.ec.system.default.policy": "XOR-2-1-1024k"}
    with pytest.raises(MisuseError, match=r"Hadoop 2 has no property dfs.namenode.ec.*Hadoop 3"):
        first(host, properties=policy)
    three = first(host, hadoop=3)
    assert after(host, three, NEW, properties=policy).plan.properties.items() >= policy.items()


def test_hadoop_3s_name_for_a_property_replaces_the_kits_value(host):
    plan = first(host, hadoop=3, properties={"dfs.namenode.redundancy.interval.seconds": 9}).plan
    assert plan.properties["dfs.namenode.replication.interval"] == "9"


def test_an_upgrade_is_asked_once_and_then_resumed(host):
    with pytest.raises(LabError) as refusal:
        after(host, first(host), OLD, hadoop=3)
    assert upgrades.question_in(refusal.value).startswith("This upgrades HDFS from Hadoop 2 to 3")
    agreed = after(host, first(host), OLD, hadoop=3, yes=True)
    assert after(host, agreed, OLD).plan.release == "3"
    assert after(host, agreed, OLD, hadoop=2).plan.release == "2"
    assert after(host, first(host), 0, hadoop=3).plan.release == "3"


@pytest.mark.parametrize("options", [{"hadoop": 2}, {"unset": ["hadoop"]}])
def test_a_rollback_says_what_it_loses(host, options):
    with pytest.raises(LabError, match=r"upgrade on 2027-01-1\d .* is lost") as refusal:
        after(host, first(host, hadoop=3), NEW, OLD, **options)
    assert upgrades.question_in(refusal.value)


@pytest.mark.parametrize(
    ("release", "stored", "options", "reason"),
    [
        (3, [NEW], {"hadoop": 2}, "Hadoop 2 cannot read"),
        (3, [NEW, NEW], {"hadoop": 2}, "Hadoop 2 cannot read"),
        (2, [OLD, OLD], {"hadoop": 3}, "earlier upgrade that is not finalized"),
        (2, [OLD], {"hadoop": 3, "workers": 2}, "the workers and --ha cannot change"),
        (3, [NEW, OLD], {"workers": 2}, "-finalizeUpgrade"),
        (2, [OLD, 0, True], {"hadoop": 3}, "rollback was cut short"),
        (2, [NEW, OLD, True], {"hadoop": 3}, "rollback was cut short"),
    ],
)
def test_no_yes_allows_what_would_lose_blocks(host, release, stored, options, reason):
    with pytest.raises(LabError, match=reason) as refusal:
        after(host, first(host, hadoop=release), *stored, yes=True, **options)
    assert not upgrades.question_in(refusal.value)


@pytest.mark.parametrize(
    ("folders", "present", "former"),
    [
        ({}, 0, 0),
        ({"previous.tmp": OLD}, OLD, 0),
        ({"previous.tmp": OLD, "current": None}, OLD, 0),
        ({"previous.tmp": OLD, "current": NEW}, NEW, OLD),
        ({"previous": OLD, "current": NEW}, NEW, OLD),
        ({"previous": OLD, "removed.tmp": NEW}, NEW, OLD),
        ({"current": OLD, "removed.tmp": NEW}, OLD, 0),
        ({"current": NEW, "finalized.tmp": OLD}, NEW, 0),
    ],
)
def test_the_name_folder_is_understood_after_each_of_hadoops_renames(
    tmp_path, folders, present, former
):
    for name, layout in folders.items():
        (tmp_path / name).mkdir()
        if layout:
            (tmp_path / name / "VERSION").write_text(f"cTime=1\nlayoutVersion={layout}\n")
    stored = versions.name_space(tmp_path)
    assert (stored["layout"], stored["former_layout"]) == (present, former)
