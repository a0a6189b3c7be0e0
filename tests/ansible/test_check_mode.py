"""A check says what the real run then does."""

import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.node import steps
from tests.ansible.runs import changed_tasks, differing_paths, playbook
from tests.support import Lab

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def made(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        try:
            yield (lab := Lab(f"{folder}/home"))
        finally:
            lab.hlab("destroy", "--yes")


def predicted_and_run(lab, name, *options):
    predicted = playbook(lab, name, "--check", "--diff", *options)
    real = playbook(lab, name, "--diff", *options)
    assert changed_tasks(predicted) == changed_tasks(real)
    assert differing_paths(predicted) == differing_paths(real)
    return real


def test_on_a_new_machine(made):
    real = predicted_and_run(made, "site.yml", "-e", f"hlab_port_offset={free_offset()}")
    assert made.home.plan_file in differing_paths(real)


def test_after_drift_that_restarts_nothing(made):
    home = made.home
    deleted = [home.conf / "log4j.properties", home.hadoop / "bin" / "hdfs", home.plan_file]
    for file in deleted:
        file.unlink()
    home.supervisor_conf.chmod(0o666)
    home.logs.chmod(0o777)
    real = predicted_and_run(made, "site.yml")
    assert differing_paths(real) == {*deleted, home.supervisor_conf, home.logs}
    assert len(changed_tasks(real)) == 1


def test_after_a_hand_edit(made):
    file, name = made.home.conf / "hdfs-site.xml", "dfs.datanode.handler.count"
    added = f"<property><name>{name}</name><value>7</value></property></configuration>"
    file.write_text(file.read_text().replace("</configuration>", added))
    real = predicted_and_run(made, "site.yml")
    assert f'+      "hdfs-site:{name}": "7"' in real.stdout
    assert [task.split()[4] for task, _ in changed_tasks(real)] == ["workers'", "folders,"]


def test_a_restore_that_was_cut_short_keeps_it_from_starting(made):
    made.home.restore_journal.write_text("{}")
    try:
        assert "restore was cut short" in playbook(made, "start.yml", check=False).stdout
    finally:
        made.home.restore_journal.unlink()


def test_stopping_one_daemon(made):
    def stop(check):
        return steps.run(made.home, "stop", ["secondarynamenode"], check=check)[0]

    assert list(map(stop, (True, False, True, False))) == ["changed", "changed", "ok", "ok"]


def test_stopping_and_destroying(made):
    assert changed_tasks(predicted_and_run(made, "stop.yml"))
    assert not changed_tasks(predicted_and_run(made, "stop.yml"))
    predicted_and_run(made, "destroy.yml", "-e", "hlab_confirm=yes")
    assert not made.root.exists()
