"""Switching add-ons, and their settings, from facts alone."""

import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop_lab.cluster.node import layout
from hadoop_lab.cluster.plan import add_ons, java_properties, role_files
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.errors import LabError, MisuseError
from tests.support import examples

SPARKS = "spark-defaults.conf"


def first(host, inventory=None, **options):
    return decide(host, sys.executable, options, inventory)


def after(host, decision, texts=None, **options):
    written = {path.name: text for path, text in role_files.site_files(decision.plan).items()}
    later = {"last_plan": decision.plan.as_json(), "saved_settings": decision.settings.dumps()}
    later["site_files"] = written | (texts or {})
    return decide(host | later, sys.executable, options)


def test_with_and_without_are_remembered_and_beat_the_inventory(host):
    assert first(host).plan.add_ons == {}
    listed = first(host, {"with": ["Spark"]})
    assert list(after(host, listed).plan.add_ons) == ["spark"]
    off = after(host, listed, without=["spark"])
    assert off.plan.add_ons == after(host, off).plan.add_ons == {}
    assert "sparkhistory" in after(host, off, **{"with": ["spark"]}).plan.daemons


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"with": ["sparc"]}, "no add-on 'sparc'. Choose from .*spark"),
        ({"with": ["spark"], "without": ["spark"]}, "both --with and --without"),
    ],
)
def test_a_slip_is_refused(host, options, message):
    with pytest.raises(MisuseError, match=message):
        first(host, **options)


def test_all_of_them_fit_6_gb_and_a_budget_that_is_too_small_is_named(host):
    every = {"with": list(add_ons.known())}
    plan = first(host, memory="6g", **every).plan
    containers_mb = int(plan.properties["yarn.nodemanager.resource.memory-mb"])
    assert 3072 <= containers_mb <= 6144 - 1280 - add_ons.memory_mb(plan.add_ons)
    with pytest.raises(LabError, match="with its add-ons, a node needs"):
        first(host, memory="2900m", **every)


@pytest.mark.parametrize("workers", [1, 2, 3])
@pytest.mark.parametrize("budget", [None, "5g", "6g", "8g"])
def test_sparks_containers_fit_beside_each_other(host, budget, workers):
    values = first(host, memory=budget, workers=workers, **{"with": ["spark"]}).plan.properties

    def container(part):
        sizes = (values[f"spark.{part}.{it}"] for it in ("memory", "memoryOverhead"))
        return sum(int(size[:-1]) * {"m": 1, "g": 1024}[size[-1]] for size in sizes)

    sizes = container("driver"), container("executor")
    assert max(sizes) <= int(values["yarn.scheduler.maximum-allocation-mb"])
    assert workers > 1 or sum(sizes) <= int(values["yarn.nodemanager.resource.memory-mb"])


def test_its_properties_restart_none_of_hadoops_daemons_and_wait_while_it_is_off(host):
    on = first(host, **{"with": ["spark"]})
    changed = after(host, on, properties={"spark.sql.ansi.enabled": "true"})
    restarted = {it for it in on.plan.daemons if on.plan.daemons[it] != changed.plan.daemons[it]}
    assert "sparkhistory" in restarted and not restarted & first(host).plan.daemons.keys()
    off = after(host, changed, without=["spark"])
    assert "spark.sql.ansi.enabled" not in off.plan.properties
    again = after(host, off, **{"with": ["spark"]})
    assert again.plan.properties["spark.sql.ansi.enabled"] == "true"


@pytest.mark.parametrize("line", ["spark.executor.memory   2g", "spark.executor.memory = 2g \r"])
def test_a_line_added_to_its_file_is_saved(host, line):
    on = first(host, **{"with": ["spark"]})
    (text,) = (text for path, text in role_files.site_files(on.plan).items() if path.name == SPARKS)
    assert after(host, on).notes == []
    edited = after(host, on, {SPARKS: f"{text}{line}\n"})
    assert edited.settings.overrides.properties == {"spark-defaults:spark.executor.memory": "2g"}


def test_a_file_of_the_users_own_is_neither_replaced_nor_deleted(host):
    plain, own = first(host), {SPARKS: "spark.master local\n"}
    with pytest.raises(LabError, match=f"{SPARKS} of your own"):
        after(host, plain, own, **{"with": ["spark"]})
    entries = layout.entries(after(host, plain, own).plan, "", plain.plan)
    assert SPARKS not in [Path(entry["path"]).name for entry in entries]


def test_the_guard_cannot_be_set_away(host):
    with pytest.raises(LabError, match="keeps other accounts off"):
        first(host, properties={"spark.executorEnv._JAVA_OPTIONS": "-Xss4m"}, **{"with": "spark"})


@settings(max_examples=examples(300), derandomize=True)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\b")))
def test_any_value_stays_text_in_a_properties_file(value):
    text = f"a.b={java_properties.escaped(value)}\nc.d=1\n"
    assert text.isascii() and java_properties.parse(text) == [("a.b", value), ("c.d", "1")]


def test_a_properties_file_as_manuals_print_it():
    text = "# a \\\n! b\n  a.b one \\\n    two\nc.d:3\ne.f\n"
    assert java_properties.parse(text) == [("a.b", "one two"), ("c.d", "3"), ("e.f", "")]
