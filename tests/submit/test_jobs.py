"""How a job starts, what travels with it, and where it runs."""

import zipfile

import pytest

from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.local.testing import JobFailed
from hadoop_lab.submit import job_files
from hadoop_lab.submit.engine import File
from hadoop_lab.submit.request import Request
from hadoop_lab.submit.splits import Reading, plan_splits
from hadoop_lab.task.spec import MB
from tests.jobkit import FIELDS, SUM, WORDS, here_and_on_cluster, write_job

HEAD = f"import sys\nfrom pydoop.mapreduce import api, pipes\n{WORDS}{SUM}"
START = "pipes.run_task(pipes.Factory(Mapper, Reducer))"


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("job.py", f"def __main__():\n  {START}"),
        ("my job.py", f"def main():\n  {START}"),
        ("numbers.py", f"import numbers\nnumbers.Real\nif __name__ == '__main__':\n  {START}"),
        ("job", f"def main(argv):\n  {START}\nif __name__ == '__main__':\n  sys.exit(main([]))"),
        ("job.py", START),
    ],
)
def test_entry_points_in_a_crlf_file_without_a_run_bit(run_job, tmp_path, name, entry):
    (tmp_path / name).write_text(f"\ufeff{HEAD}{entry}\n", newline="\r\n")
    assert run_job(tmp_path / name, "a a").lines == ["a\t2"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (HEAD, "never calls pipes.run_task"),
        ("print 'hello'", r"(?s)line 1.*SyntaxError: Missing parentheses.*hlab convert"),
        (f"{HEAD.replace('word, 1', 'unicode(word), 1')}{START}", "(?s)NameError.*hlab convert"),
        (f"{HEAD}{START}\n{START}", r"calls run_task\(\) twice"),
        (f"{HEAD}{START[:-1]}, raw_value=True)", "no keyword 'raw_value'"),
        (f"{HEAD}{START.replace('Reducer', 'combiner_class=Reducer')}", "combiner but no reducer"),
    ],
)
def test_a_job_that_cannot_start_says_why(run_job, tmp_path, code, message):
    (tmp_path / "job.py").write_text(code)
    with pytest.raises(JobFailed, match=message):
        run_job(tmp_path / "job.py", "a")


def test_a_file_takes_only_the_neighbours_that_it_names(tmp_path):
    files = {
        "job.py": "import helper\nopen(f'stop_{language}.txt')",
        "helper.py": "from tools.text import clean\nopen('./data/table.csv')",
        **dict.fromkeys(["tools/text.py", "data/table.csv", "stop_en.txt", "chosen.txt"], ""),
        **dict.fromkeys(["private.txt", "other.py", "data/huge.csv"], ""),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    request = Request(str(tmp_path / "job.py"), [], properties={"my.file": "chosen.txt"})
    assert set(job_files.gather(request)[1]) == set(list(files)[:6])
    assert set(job_files.gather(request._replace(job=str(tmp_path)))[1]) == set(files)


STOPPING = """
import glob, os
from pathlib import Path
class Mapper(api.Mapper):
    def map(self, context):
        stop = [Path(name).read_text() for name in {search}]
        for word in context.value.split():
            if word not in stop:
                context.emit(word, 1)
"""


@pytest.mark.parametrize(
    ("search", "on_cluster"),
    [
        ("glob.glob('stop/*.txt')", True),
        ("glob.glob('*/*.txt')", False),
        ("Path(__file__).parent.rglob('*.txt')", False),
        ("glob.glob(os.path.join('stop', '*'))", False),
        ("[f'{top}/{n}' for top, _, names in os.walk('.') for n in names if 'e' in n]", False),
        ("filter(os.path.exists, ['stop/' + 'ne'[::-1] + '.txt'])", False),
    ],
)
def test_files_that_a_job_searches_for_are_sent(run_job, tmp_path, search, on_cluster):
    job = write_job(tmp_path, STOPPING.format(search=search))
    (job.parent / "stop").mkdir()
    (job.parent / "stop/en.txt").write_text("red")
    assert run_job(job, "red fish", on_cluster=on_cluster).lines == ["fish\t1"]


@here_and_on_cluster
def test_a_file_that_was_not_sent_is_not_taken_for_absent(run_job, tmp_path, on_cluster):
    job = write_job(
        tmp_path, STOPPING.format(search="filter(os.path.exists, context.value.split())")
    )
    (job.parent / "fish").write_text("red")
    with pytest.raises(JobFailed, match="looked for fish, which is beside it but was not sent"):
        run_job(job, "red fish", on_cluster=on_cluster)


def test_uber_mode_and_containers_agree(run_job, tmp_path):
    job = write_job(
        tmp_path,
        """
        import os, helper
        class Mapper(api.Mapper):
            def map(self, context):
                names = ("WHERE", "LC_ALL", "PYTHONHASHSEED")
                context.emit((*map(os.getenv, names), hash("a"), helper.SIZE), 1)

        class Reducer(api.Reducer):
            def reduce(self, context):
                context.emit(context.key, (os.getenv("WHERE"), sum(context.values)))
        """,
    )
    (job.parent / "helper.py").write_text("SIZE = len(open('large.txt').read())")
    (job.parent / "large.txt").write_text("x" * MB)
    environments = {"mapreduce.map.env": "WHERE=map", "mapreduce.reduce.env": "WHERE=reduce"}
    environments |= FIELDS
    for uber in (True, False):
        result = run_job(job, "a\nb\n", "c\n", properties=environments, on_cluster=True, uber=uber)
        ((*seen, _, size, where, count),) = result.records
        assert (seen, size, where, count) == (["map", "C.UTF-8", "0"], str(MB), "reduce", "3")
        groups = {name.rpartition(".")[2]: group for name, group in result.counters.items()}
        assert ("NUM_UBER_SUBMAPS" in groups["JobCounter"]) == uber
        assert groups["FileInputFormatCounter"]["BYTES_READ"] == 6
        written = len(result.parts["part-r-00000"])
        assert groups["FileSystemCounter"]["HDFS_BYTES_WRITTEN"] == written
        assert groups["FileSystemCounter"]["HDFS_BYTES_READ"] == 6 + result.count("SPLIT_RAW_BYTES")
        assert result.count("MAP_OUTPUT_RECORDS") == result.count("REDUCE_INPUT_RECORDS") == 3
        assert groups["hadoop-lab"]["Packed records shuffled"] == 2


def test_several_uber_reducers_survive_a_shuffle_on_disk(run_job):
    words = [f"w{n}" for n in range(3000)]
    on_disk = {"mapreduce.reduce.shuffle.memory.limit.percent": 0}
    result = run_job("wordcount", words, words, reducers=3, properties=on_disk, on_cluster=True)
    assert sorted(result.records) == sorted((word, "2") for word in words)
    assert result.counters["org.apache.hadoop.mapreduce.JobCounter"]["NUM_UBER_SUBREDUCES"] == 3


@pytest.mark.parametrize(
    ("sizes", "name", "workers", "maps"),
    [
        ([MB] * 16, "a", 1, 16),
        ([1000] * 1000, "a", 1, 1),
        ([1000] * 99, "a", 3, 3),
        ([20 * MB], "a", 1, 1),
        ([100 * MB], "a", 1, 4),
        ([1024 * MB], "a", 1, 8),
        ([1024 * MB], "a.gz", 1, 1),
    ],
)
def test_splits_follow_the_work(sizes, name, workers, maps):
    cores = {"yarn.nodemanager.resource.cpu-vcores": "4"}
    files = [File(name, name, size, 128 * MB) for size in sizes]
    splits = plan_splits(files, cores, workers, Reading(any_splits=True))
    assert len(splits) == maps
    assert sum(piece.length for split in splits for piece in split) == sum(sizes)


@pytest.mark.parametrize(("knows_capitals", "maps"), [(False, 8), (True, 1)])
def test_a_jobs_own_reader_gets_a_file_whole_where_hadoop_knows_its_codec(knows_capitals, maps):
    reading = Reading(own_reader=True, knows_capitals=knows_capitals)
    assert len(plan_splits([File("a.GZ", "a.GZ", 1024 * MB, 128 * MB)], {}, 1, reading)) == maps


@pytest.mark.slow
def test_pip_adds_a_package_for_jobs_and_remembers_it(lab, run_job, tmp_path):
    wheel = tmp_path / "lab_extra-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("lab_extra.py", "ANSWER = 42")
        archive.writestr("lab_extra-1.dist-info/RECORD", "")
        archive.writestr("lab_extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        metadata = "Metadata-Version: 2.1\nName: lab-extra\nVersion: 1"
        archive.writestr("lab_extra-1.dist-info/METADATA", metadata)
    job = write_job(
        tmp_path, "import lab_extra", WORDS.replace("word, 1", "word, lab_extra.ANSWER")
    )
    lab.hlab("pip", "install", wheel)
    try:
        assert str(wheel) in Settings.load(lab.home).packages
        assert run_job(job, "a", on_cluster=True).lines == ["a\t42"]
    finally:
        lab.hlab("pip", "uninstall", "lab-extra")
    assert str(wheel) not in Settings.load(lab.home).packages
