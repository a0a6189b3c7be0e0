"""What YAML makes of a value that has no quotes, and what Hadoop then gets."""

import pytest
import yaml

from hadoop_lab.cluster.plan.settings import Choices
from plugins.plugin_utils import spelling
from plugins.plugin_utils.base import Fault


def read(tmp_path, text, files=None):
    (file := tmp_path / "hosts.yml").write_text(text)
    given = yaml.safe_load(text)
    values = {"properties": given.get("hlab_properties", {})}
    values |= {name: given.get(f"hlab_{name}", "") for name in ("port_offset", "users")}
    return Choices.parse(spelling.as_typed(values, [file] if files is None else files))


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("fs.permissions.umask-mode", "077", "077"),
        ("dfs.datanode.data.dir.perm", "750", "750"),
        ("core-site:version", "1.10", "1.10"),
        ("core-site:time", "12:30", "12:30"),
        ("core-site:day", "2024-01-02", "2024-01-02"),
        ("core-site:mask", "0x1F", "0x1F"),
        ("core-site:code", "1_000", "1_000"),
        ("core-site:list", "[007, 1.10]", "007,1.10"),
        ("core-site:switch", "True", "true"),
        ("dfs.blocksize", "1_048_576", "1048576"),
        ("dfs.permissions.enabled", "no", "false"),
        ("mapreduce.map.speculative", "on", "true"),
    ],
)
def test_a_value_arrives_as_it_was_meant(tmp_path, name, typed, expected):
    choices = read(tmp_path, f"hlab_properties:\n  {name}: {typed}\n")
    assert list(choices.properties.values()) == [expected]


def test_a_port_offset_is_decimal(tmp_path):
    assert read(tmp_path, "hlab_port_offset: 0100").port_offset == 100


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("hlab_properties: {'core-site:country': NO}", None),
        ("hlab_users: [alice, no]", None),
        ("hlab_properties: {mapreduce.job.queuename: off}", None),
        ("hlab_properties: {'core-site:n': 010}\nother_host: {'core-site:n': 8}", None),
        ("hlab_properties: {fs.permissions.umask-mode: 077}", []),  # as from --extra-vars
        ("hlab_properties: {'core-site:version': 1.10}", []),
    ],
)
def test_a_value_that_could_mean_two_things_is_refused(tmp_path, text, files):
    with pytest.raises(Fault, match="quote it"):
        read(tmp_path, text, files)
