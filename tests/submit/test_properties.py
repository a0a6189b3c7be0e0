"""Each property of Hadoop's input, output, sort and commit classes is honoured or refused."""

import gzip
import re
import zipfile

import pytest

from devtools import release
from hadoop_lab.cluster.base.cache import read_lock
from hadoop_lab.cluster.install import jars
from hadoop_lab.cluster.plan.properties import current_name
from hadoop_lab.local.testing import JobFailed
from hadoop_lab.submit import properties
from tests.jobkit import LINES, SUM, WORDS, here_and_on_cluster, write_job

CLASSES = re.compile(
    r"org/apache/hadoop/(mapreduce/lib/(input|output|partition)/|io/compress/|io/SequenceFile"
    r"|mapreduce/task/(reduce/|JobContextImpl|ReduceContextImpl)|util/LineReader"
    r"|mapred/(MapTask|ReduceTask|Task|Merger|IFile\w*|SkipBadRecords|BackupStore)[$.])"
)
# A string in a class's constant pool: its tag, its length, and the next entry's tag.
CONSTANT = re.compile(rb"(?=\x01\x00.([a-z][\w-]*(?:\.[a-z][\w-]*){2,})[\x01-\x12])", re.DOTALL)
FAMILIES = re.compile(
    r"mapreduce\.(input|output|fileoutputcommitter|partition|job\.(output|combine)|map\.output)"
)
MAX_LENGTH = "mapreduce.input.linerecordreader.line.maxlength"
CODECS = "org.apache.hadoop.io.compress"


def test_the_table_has_every_property_that_those_classes_read(cache):
    names = set(filter(FAMILIES.match, read_lock("properties")["names"]))
    for jar in jars.class_path(cache):
        with zipfile.ZipFile(jar) as archive:
            for entry in filter(CLASSES.match, archive.namelist()):
                names |= {name.decode() for name in CONSTANT.findall(archive.read(entry))}
    names = {current_name(name) for name in names if not name.startswith(("org.", "java."))}
    assert len(names) > 120
    assert sorted(name for name in names if not properties.rule_for(name)) == []


def test_a_property_of_hadoops_reader_is_honoured_by_it_or_refused(run_job):
    text, short = ["a", "much too long", "b b"], {"mapred.linerecordreader.maxlength": 5}
    assert run_job("wordcount", text, properties=short, on_cluster=True).lines == ["a\t1", "b\t2"]
    with pytest.raises(JobFailed, match=f"{MAX_LENGTH}=5 needs Java"):
        run_job("wordcount", text, properties=short)
    with pytest.raises(JobFailed, match="PassthroughCodec needs Java"):
        run_job("wordcount", text, properties={properties.CODECS: f"{CODECS}.PassthroughCodec"})


def test_hadoops_reader_gets_the_encoding_and_no_binary_file(run_job):
    settings = {
        "properties": {MAX_LENGTH: 99, "hlab.input.encoding": "latin-1"},
        "on_cluster": True,
    }
    assert run_job("wordcount", {"a.gz": gzip.compress(b"\xe9")}, **settings).lines == ["é\t1"]
    with pytest.raises(JobFailed, match="not text but gzip data"):
        no_codec = "a.txt" if release.KNOWS_CAPITALS else "a.GZ"
        run_job("wordcount", {no_codec: gzip.compress(b"a")}, **settings)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"mapreduce.job.combine.class": "a.B"}, "combine.class=a.B is not supported"),
        ({"mapred.input.dir": "other"}, "inputdir=other is not supported"),
        ({"mapreduce.map.skip.maxrecords": 1}, "cannot skip"),
        ({"mapreduce.outputcommitter.factory.class": "a.B"}, "committed by FileOutputCommitter"),
        ({"mapreduce.map.output.key.class": "a.B"}, "keep their own types"),
        ({"mapreduce.output.textoutputformat.separator": "${tab}"}, "holds a variable"),
        ({"textinputformat.record.delimiter": "\1", MAX_LENGTH: 9}, "control character"),
        ({"hlab.input.encoding": "utf-16", MAX_LENGTH: 9}, "cannot find the records"),
        (
            {properties.COMPRESS: " TRUE", properties.CODEC: f"{CODECS}.LZ4Codec"},
            "LZ4Codec', which is no codec's class. Choose one of: .*Lz4Codec",
        ),
        ({"io.compression.codec.zstd.level": "best"}, "a whole number up to 22"),
    ],
)
def test_what_cannot_be_honoured_is_refused_before_anything_runs(run_job, chosen, message):
    with pytest.raises(JobFailed, match=message) as failure:
        run_job("wordcount", "a", properties=chosen, on_cluster=True)
    assert "application_" not in str(failure.value)


def test_a_property_of_the_whole_cluster_counts_too():
    site = {MAX_LENGTH: "5", "mapreduce.task.io.sort.factor": "20", "dfs.replication": "1"}
    assert properties.of_job(site, {}, is_local=False) == {
        MAX_LENGTH: "5",
        "mapreduce.job.inputformat.class": properties.TEXT_INPUT,
    }


def test_a_default_that_is_spelt_out_needs_no_java(run_job):
    spelt_out = {properties.COMPRESS: "False", "io.compression.codecs": f"{CODECS}.GzipCodec"}
    assert run_job("wordcount", "a", properties=spelt_out).lines == ["a\t1"]


@here_and_on_cluster
def test_records_written_by_steps_follow_the_output_properties(lab_for, tmp_path, on_cluster):
    steps = "def steps(job): job.write_records([('b', 1), *job.step(job.input, None)])"
    (tmp_path / "in").write_text("a")
    chosen = ["output.basename=_x", "output.textoutputformat.separator=,"]
    chosen.append("fileoutputcommitter.marksuccessfuljobs=false")
    words = [f"-Dmapreduce.{it}" for it in chosen] + ["--local"] * (not on_cluster)
    job = write_job(tmp_path, steps)
    lab_for(words).hlab("run", *words, job, "file:in", "file:out", cwd=tmp_path)
    written = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    assert written == {"_x-r-00000": "b,1\n0,a\n"}


@pytest.mark.parametrize("order", ["sort_values=True", "total_order=True, reducers=2"])
@pytest.mark.parametrize("java_class", ["output.key.comparator", "partitioner"])
def test_a_java_class_cannot_undo_a_steps_order(run_job, tmp_path, order, java_class):
    job = write_job(tmp_path, WORDS, f"def steps(j): j.write(j.step(j.input, Mapper, {order}))")
    with pytest.raises(JobFailed, match=f"orders its records itself, so .*{java_class}"):
        run_job(job, "a", properties={f"mapreduce.job.{java_class}.class": "a.B"}, on_cluster=True)


@here_and_on_cluster
def test_a_step_without_a_mapper_passes_records_through(run_job, tmp_path, on_cluster):
    steps = """
    def steps(job):
        words = job.step(job.input, Mapper)
        assert words.counters["never", "fired"] == 0
        job.write(job.step(words, None, Reducer))
    """
    job = write_job(tmp_path, WORDS, SUM, steps)
    assert run_job(job, "a b a", on_cluster=on_cluster).lines == ["a\t2", "b\t1"]


def test_tasks_get_their_variables_under_local_too(run_job, tmp_path):
    job = write_job(tmp_path, "import os", LINES.replace("context.value", "os.environ['B']"))
    assert run_job(job, "a", properties={"mapreduce.map.env": "A=1,B=2"}).lines == ["0\t2"]
