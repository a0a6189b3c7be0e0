import pytest

from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.snapshot import settings
from tests.support import run


def choices(properties):
    return Choices.parse({"properties": properties})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mapred.child.java.opts", "-XX:OnError='touch x'"),
        ("yarn.nodemanager.admin-env", "BASH_ENV=$(touch x)"),
        ("net.topology.script.file.name", "touch"),
        ("mapreduce.job.cache.files", "/user/teacher/sitecustomize.py"),
        ("yarn.webapp.enable-rest-app-submissions", "true"),
        ("yarn.resourcemanager.scheduler.class", "their.Scheduler"),
        ("dfs.blocksize", "${their.key}"),
        ("core-site:their.key", "it's\n\x9b2K\u202e\\"),
    ],
)
def test_any_other_property_is_left_out_with_the_option_that_sets_it(name, value):
    offered = choices({name: value, "dfs.replication": "2"})
    taken, (option,) = settings.trusted(offered, Choices())
    assert taken.values == {"dfs.replication": "2"}
    assert option.isprintable()
    words = run("bash", "-c", f"printf '%s|' {option}", env={"LC_ALL": "C.UTF-8"}).stdout
    assert words == f"-D|{name}={value}|"
    assert settings.trusted(offered, own=offered) == (offered, [])


def test_secrets_stay_on_their_machine():
    own = choices({"fs.s3a.secret.key": "s", "fs.s3a.access.key": "a", "dfs.blocksize": "1m"})
    assert settings.travelling(own).values == {"dfs.blocksize": "1m"}
    assert set(settings.staying(own).values) == {"fs.s3a.secret.key", "fs.s3a.access.key"}
