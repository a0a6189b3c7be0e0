"""Snappy, LZ4 and Zstandard under Hadoop's class names, against other implementations."""

import re
import shutil
from collections import Counter

import pytest

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import steps
from hadoop_lab.submit.properties import CODEC, COMPRESS
from tests.jobkit import here_and_on_cluster
from tests.support import examples_jar, lacks, run
from tests.task.test_compression import NOISE, TEXT, as_its_tool_writes, compressed, read

CODECS = {
    ending: f"org.apache.hadoop.io.compress.{name}Codec"
    for ending, name in {".snappy": "Snappy", ".lz4": "Lz4", ".zst": "ZStandard"}.items()
}
COUNTS = sorted(b"%s\t%d" % pair for pair in Counter(TEXT.split()).items())
SEQUENCE_FILES = "org.apache.hadoop.mapred.SequenceFile"
# Hadoop's own calls, with one write that is larger than a codec's buffer.
WRITE = """
var conf = new org.apache.hadoop.conf.Configuration(false);
var codec = org.apache.hadoop.util.ReflectionUtils.newInstance(
  java.lang.Class.forName(arguments[0]), conf);
var out = codec.createOutputStream(new java.io.FileOutputStream(arguments[2]));
out.write(java.nio.file.Files.readAllBytes(new java.io.File(arguments[1]).toPath()));
out.close();
"""
each_codec = pytest.mark.parametrize("ending", CODECS)


def compressing(output, map_output):
    return {
        COMPRESS: "true",
        CODEC: CODECS[output],
        "mapreduce.map.output.compress": "true",
        "mapreduce.map.output.compress.codec": CODECS[map_output],
    }


def options(properties):
    return [f"-D{name}={value}" for name, value in properties.items()]


def text(lab, *files, **more):
    return lab.dfs("-text", *files, text=False, **more)


@each_codec
def test_text_reads_hadoops_files_and_the_tools_and_refuses_a_part_of_one(lab, tmp_path, ending):
    file = tmp_path / f"a{ending}"
    for stored in (compressed(ending, TEXT, NOISE), as_its_tool_writes(ending, TEXT + NOISE)):
        file.write_bytes(stored * 2)
        assert text(lab, f"file:{file}").stdout == (TEXT + NOISE) * 2
        for damaged in (stored[:-9], TEXT):
            file.write_bytes(damaged)
            ended = text(lab, f"file:{file}", check=False)
            assert ended.returncode and f"decompress the {ending} data".encode() in ended.stderr


@here_and_on_cluster
@each_codec
def test_a_pydoop_job_reads_and_writes_them(run_job, ending, on_cluster):
    half = TEXT.index(b"\n", len(TEXT) // 2) + 1
    files = {f"a{ending}": compressed(ending, TEXT[:half]), f"empty{ending}": compressed(ending)}
    files[f"b{ending}"] = as_its_tool_writes(ending, TEXT[half:])
    chosen = compressing(ending, ending)
    parts = run_job("wordcount", files, properties=chosen, reducers=2, on_cluster=on_cluster).parts
    assert list(parts) == [f"part-r-00000{ending}", f"part-r-00001{ending}"]
    assert sorted(read(ending, b"".join(parts.values())).splitlines()) == COUNTS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "between", "ending"),
    [(".snappy", ".lz4", ".zst"), (".lz4", ".zst", ".snappy"), (".zst", ".snappy", ".lz4")],
)
def test_a_java_job_in_containers_reads_shuffles_and_writes_them(lab, given, between, ending):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in{given}", compressed(given, TEXT))
    spills = {"mapreduce.task.io.sort.mb": 1, "mapreduce.job.reduces": 2}
    chosen = compressing(ending, between) | spills | {"mapreduce.job.ubertask.enable": "false"}
    paths = (f"{folder}/in{given}", f"{folder}/out")
    said = lab.run("hadoop", "jar", examples_jar(lab), "wordcount", *options(chosen), *paths).stderr
    assert sorted(read(ending, b"".join(lab.read_parts(paths[1]))).splitlines()) == COUNTS
    assert int(re.search(r"materialized bytes=(\d+)", said)[1]) < 7 * len(COUNTS)


def write_sequence_file(lab, ending, kind):
    """With Streaming. Returns its folder, and its lines as -text shows them."""
    folder, lines = lab.new_folder(), sorted(TEXT.splitlines()[:5000])
    lab.hdfs.write(f"{folder}/in{ending}", compressed(ending, b"\n".join(lines)))
    chosen = options(compressing(ending, ending) | {f"{COMPRESS}.type": kind})
    words = ["-mapper", "cat", "-reducer", "cat", "-outputformat", f"{SEQUENCE_FILES}OutputFormat"]
    paths = ["-input", f"{folder}/in{ending}", "-output", f"{folder}/out"]
    lab.run("mapred", "streaming", *chosen, *words, *paths)
    return f"{folder}/out", b"".join(line + b"\t\n" for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["RECORD", "BLOCK"])
@each_codec
def test_streaming_writes_a_sequence_file_that_names_hadoops_class(lab, ending, kind):
    folder, shown = write_sequence_file(lab, ending, kind)
    assert CODECS[ending].encode() in lab.read_parts(folder)[0][:200]
    assert text(lab, f"{folder}/part-00000").stdout == shown


@pytest.fixture(scope="module")
def hadoop_3(cache, tmp_path_factory):
    """Runs a JDK tool on the Hadoop 3.3 client that Spark has, whose Snappy and LZ4 work."""
    steps.ensure_all(with_spark := Cache(cache.root, ["spark"]))
    (client,) = with_spark.add_on("spark").rglob("hadoop-client-api-*.jar")
    conf = tmp_path_factory.mktemp("conf")
    (conf / "core-site.xml").write_text("<configuration/>")
    class_path = ":".join(map(str, [conf, *client.parent.glob("*.jar")]))
    return lambda tool, *words: run(
        cache.runtime / "bin" / tool, "-cp", class_path, *words, text=False
    )


@pytest.mark.slow
@pytest.mark.parametrize("ending", [".snappy", ".lz4"])
def test_files_pass_both_ways_between_the_kit_and_apaches_codecs(lab, hadoop_3, tmp_path, ending):
    (plain := tmp_path / "plain").write_bytes(data := TEXT + NOISE)
    apaches, javas, pythons = (tmp_path / f"{name}{ending}" for name in ("a", "j", "p"))
    script = ["-e", WRITE, "-f", "/dev/null", CODECS[ending], plain]
    hadoop_3("jrunscript", *script, apaches)
    assert text(lab, f"file:{apaches}").stdout == read(ending, apaches.read_bytes()) == data

    class_path = lab.run("hadoop", "classpath", "--glob").stdout.strip()
    lab.run("jrunscript", "-cp", class_path, *script, javas)
    pythons.write_bytes(compressed(ending, data))
    files, expected = [javas, pythons], data * 2
    for kind in ("RECORD", "BLOCK"):
        folder, shown = write_sequence_file(lab, ending, kind)
        (tmp_path / kind).write_bytes(lab.read_parts(folder)[0])
        files, expected = [*files, tmp_path / kind], expected + shown
    assert hadoop_3("java", "org.apache.hadoop.fs.FsShell", "-text", *files).stdout == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "command"),
    [
        *((".zst", f"zstd {it}") for it in ("-19", "--long", "--no-check")),
        *((".lz4", f"lz4 {it}") for it in ("-9", "-BD -B4", "-BX --content-size")),
    ],
)
def test_what_the_usual_tools_write_is_read(lab, tmp_path, ending, command):
    if not shutil.which(tool := command.split()[0]):
        lacks(tool)
    stored = run(*command.split(), "-c", input=TEXT + NOISE, text=False).stdout
    (file := tmp_path / f"a{ending}").write_bytes(stored)
    assert text(lab, f"file:{file}").stdout == read(ending, stored) == TEXT + NOISE
