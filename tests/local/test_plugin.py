import sys

import pytest

from tests.support import Lab


@pytest.mark.quick
def test_a_counter_that_never_fired_is_0(run_job):
    counters = run_job("wordcount", ["to be"]).counters
    assert counters["wordcount"]["words"] == 2
    assert counters["wordcount"]["never"] == counters["no such group"]["never"] == 0
    assert "no such group" not in counters and "never" not in counters["wordcount"]


@pytest.mark.slow
def test_a_local_job_starts_no_daemon_where_nothing_is_installed(cache, tmp_path):
    (tmp_path / "test_it.py").write_text(
        "def test_it(run_job, hlab_home):\n"
        "    assert run_job('wordcount', 'a a').lines == ['a\\t2']\n"
        "    assert not list(hlab_home.logs.iterdir())\n"
    )
    words = [sys.executable, "-m", "pytest", "-p", "hadoop_lab.local.pytest_plugin"]
    assert "1 passed" in Lab(tmp_path / "none").run(*words, cwd=tmp_path).stdout
