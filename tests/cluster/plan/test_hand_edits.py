"""What each kind of edit to the site files does to the saved settings."""

import sys

import pytest

from hadoop_lab.cluster.base import facts
from hadoop_lab.cluster.plan import role_files, site_files
from hadoop_lab.cluster.plan.decide import decide
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.errors import LabError
from tests.tutorials import site_file

NAME_DIR = "dfs.namenode.name.dir"
INCLUDE = '<include xmlns="http://www.w3.org/2001/XInclude" href="a.xml"/>'
THEIRS = "file:///home/hadoop/hadoopinfra/hdfs/namenode "


@pytest.fixture
def edit(tmp_path):
    """Plans a formatted cluster, changes one file's text, and plans again."""
    disk = {"free_mb": 50_000, "writable": True}
    host = facts.gather(tmp_path / "home", tmp_path / "cache")
    host |= {"memory_mb": 8192, "foreign_ports": [], "disks": dict.fromkeys(host["disks"], disk)}

    def decide_after(file, change, **saved):
        first = decide(host, sys.executable, {"properties": saved})
        texts = {
            name: f"<!-- {it.stamp} -->"
            + site_file({entry["name"]: entry["value"] for entry in it.properties})
            for name, it in first.plan.site_files.items()
        }
        texts[file] = change(texts[file])
        later = {"last_plan": first.plan.as_json(), "filled_storage": first.plan.storage}
        later |= {"site_files": texts, "saved_settings": first.settings.dumps()}
        return decide(host | later, sys.executable, {})

    return decide_after


def pasted(properties):
    return lambda _: site_file(properties)


def added(properties):
    block = site_file(properties).removeprefix("<configuration>")
    return lambda text: text.replace("</configuration>", block)


@pytest.mark.parametrize("how", [pasted, added])
def test_a_tutorials_block_is_taken_but_storage_stays(edit, how):
    block = {"dfs.replication": "1", "dfs.name.dir": THEIRS, "dfs.block.size": " 1048576\n"}
    decision = edit("hdfs-site.xml", how(block))
    assert decision.settings.overrides.properties == {"hdfs-site:dfs.blocksize": "1048576"}
    assert decision.plan.properties["dfs.reformat.disabled"] == "true"
    kept, saved = decision.notes
    assert kept.startswith(f"Kept {NAME_DIR}=") and saved.endswith("dfs.blocksize=1048576")


def test_a_pasted_file_drops_your_other_settings_but_not_your_storage(edit, tmp_path):
    mine = {NAME_DIR: f"{tmp_path}/names", "dfs.blocksize": "1m"}
    decision = edit("hdfs-site.xml", pasted({"dfs.replication": "1"}), **mine)
    assert decision.settings.overrides.properties == {f"hdfs-site:{NAME_DIR}": mine[NAME_DIR]}


def test_a_pasted_list_of_variables_keeps_those_that_tasks_need(edit):
    decision = edit("yarn-site.xml", pasted({"yarn.nodemanager.env-whitelist": "JAVA_HOME,TZ"}))
    names = decision.plan.properties["yarn.nodemanager.env-whitelist"].split(",")
    assert {"TZ", "HLAB_PYTHON"} <= set(names) and names.count("JAVA_HOME") == 1


@pytest.mark.parametrize("text", ["", "\n", "<?xml version='1.0'?>\n<configuration/>"])
def test_an_empty_file_changes_nothing(edit, text):
    decision = edit("mapred-site.xml", lambda _: text, **{"mapreduce.job.reduces": "2"})
    assert decision.plan.properties["mapreduce.job.reduces"] == "2" and not decision.notes


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("hdfs-site.xml", lambda text: text.replace("hdfs/namenode", "x"), "holds HDFS data"),
        ("core-site.xml", pasted({"fs.default.name": "hdfs://0.0.0.0:9000"}), "beyond this"),
        ("hdfs-site.xml", added({"dfs.replicaton": "2"}), "Did you mean dfs.replication?"),
        ("hdfs-site.xml", added({"": "2"}), "has no <name>"),
        ("core-site.xml", lambda text: text + site_file({}), "not well-formed XML"),
        (
            "core-site.xml",
            lambda text: text.replace("</conf", f"{INCLUDE}</conf"),
            "includes a.xml",
        ),
    ],
)
def test_a_harmful_or_broken_edit_is_refused(edit, file, change, message):
    with pytest.raises(LabError) as refusal:
        edit(file, change)
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["a b", "../x", "a;b=c", "", 7])
def test_a_user_name_that_hdfs_cannot_hold_is_refused(tmp_path, name):
    host = facts.gather(tmp_path / "home", tmp_path / "cache")
    with pytest.raises(LabError, match="in hlab_users is not a user name"):
        decide(host, sys.executable, {}, {"users": ["alice", name]})


def test_final_is_kept_until_it_is_taken_out(edit):
    def marked(text):
        name = "<name>dfs.replication</name>"
        return text.replace(name, f"{name}<final>true</final>")

    decision = edit("hdfs-site.xml", marked)
    assert decision.notes == ["Saved your edit: dfs.replication is final"]
    rendered = role_files.site_files(decision.plan)
    entries = [entry for text in rendered.values() for entry in site_files.parse(text)]
    assert [entry["name"] for entry in entries if entry["final"]] == ["dfs.replication"]
    saved = Settings.loads(decision.settings.dumps(), None).overrides
    assert saved.final == ["dfs.replication"]
    assert saved.without(["dfs.replication"]).final is None


def test_a_separator_keeps_its_spaces(edit):
    name = "mapreduce.output.textoutputformat.separator"
    assert edit("mapred-site.xml", added({name: ", "})).plan.properties[name] == ", "
