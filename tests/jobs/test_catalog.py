import pytest

from hadoop_lab import assets, catalog
from hadoop_lab.errors import LabError, MisuseError

OTHER_KINDS = ["java-wordcount", "streaming-wordcount"]
PYDOOP_JOBS = [name for name in catalog.names() if name not in OTHER_KINDS]


def check_sample(run_job, name, **settings):
    result = run_job(name, assets.JOBS / name / "sample", **settings)
    expected = (assets.JOBS / name / "expected.txt").read_text().splitlines()
    assert sorted(result.lines) == sorted(expected)


@pytest.mark.parametrize("name", PYDOOP_JOBS)
def test_sample_gives_the_expected_output(run_job, name):
    check_sample(run_job, name)


@pytest.mark.parametrize("name", ["salary-by-age", "sort", "stats", "join", "kmeans", "tfidf"])
def test_sample_on_the_cluster(run_job, name):
    check_sample(run_job, name, on_cluster=True, reducers=3)


def test_jobs_lists_every_folder(installed):
    listed = dict(line.split(maxsplit=1) for line in installed.hlab("jobs").stdout.splitlines())
    assert list(listed) == sorted(folder.name for folder in assets.JOBS.iterdir())
    assert listed["java-wordcount"].startswith("Count words with Hadoop's own Java API")
    assert listed["pagerank"].startswith("PageRank")


def test_help_gives_the_notes_and_options(installed):
    shown = installed.hlab("run", "yearly-usage", "--help").stdout
    assert "36.25" in shown
    assert "--stated-above" in shown


@pytest.mark.parametrize("name", OTHER_KINDS)
def test_running_a_job_of_another_kind_says_what_to_type(installed, name):
    ended = installed.hlab("run", name, "in", "out", check=False)
    assert ended.returncode == 2
    assert "hadoop jar " in ended.stderr
    assert "hadoop jar " in installed.hlab("run", name, "--help").stdout


@pytest.mark.slow
def test_copies_pass_their_tests_until_they_are_broken(installed, tmp_path):
    installed.hlab("new", "my counts", cwd=tmp_path)
    for name in ["common-words", *OTHER_KINDS]:
        installed.hlab("new", name, "--from", name, cwd=tmp_path)
    assert "5 passed" in installed.run("pytest", cwd=tmp_path).stdout
    job = tmp_path / "my counts/job.py"
    job.write_text(job.read_text().replace("emit(word, 1)", "emit(word, 2)"))
    ended = installed.run("pytest", "my counts", cwd=tmp_path, check=False)
    assert "AssertionError" in ended.stdout


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "job.py").write_text("mine")
    with pytest.raises(LabError, match="already exists"):
        catalog.start(tmp_path, "wordcount")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_new_suggests_the_nearest_name(tmp_path):
    with pytest.raises(MisuseError, match="Did you mean pagerank"):
        catalog.start(tmp_path / "mine", "page-rank")
    assert not any(tmp_path.iterdir())
