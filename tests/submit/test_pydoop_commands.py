"""`pydoop submit` and `pydoop script`, and Pydoop's own examples and tests through them."""

import getpass
import json
import zipfile

import pytest

from hadoop_lab.cluster.install.wheels import pydoop_sdist
from tests.jobkit import SUM, WORDS, one_record_reader, write_job
from tests.support import run

slow = pytest.mark.slow


@pytest.fixture
def pydoop(lab, tmp_path):
    """Runs a command on a local text, and gives the output's text."""

    def run(*words, text="b a b\n", source="file:in", output="out"):
        (tmp_path / "in").write_text(text)
        lab.run("pydoop", *words, source, f"file:{output}", cwd=tmp_path)
        parts = sorted((tmp_path / output).glob("part-*"))
        return "".join(part.read_text(errors="replace") for part in parts)

    return run


def test_script(pydoop, tmp_path):
    (tmp_path / "count.py").write_text(
        "def split(_, line, writer, conf):\n"
        "    for word in line.split():\n"
        "        writer.emit(word, conf.get_int('weight'))\n"
        "        writer.count('words', 1)\n"
        "def reducer(word, counts, writer):\n"
        "    writer.emit(word, sum(counts))\n"
    )
    (tmp_path / "flags").write_text("-m\nsplit\n-c\nreducer\n")
    assert pydoop("script", "@flags", "-D", "weight=2", "-t", ",", "count.py") == "a,2\nb,4\n"


def test_submit_with_caches_and_a_java_comparator(lab, pydoop, tmp_path):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/side", b"from HDFS")
    job = write_job(
        tmp_path,
        "import os, zipped\nSIDE = open('linked').read()",
        WORDS,
        SUM.replace("sum(context.values)", r"'\t'.join((SIDE, zipped.NAME, os.environ['ODD']))"),
    )
    with zipfile.ZipFile(tmp_path / "modules.zip", "w") as archive:
        archive.writestr("zipped.py", "NAME = 'from a zip'")
    comparator = "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator"
    output = pydoop(
        *("submit", "--upload-file-to-cache", job, "--python-zip", "modules.zip"),
        *("--cache-file", f"{folder}/side#linked", "--set-env", r'ODD=\$(a) "b" \${c}'),
        *("-D", f"mapreduce.job.output.key.comparator.class={comparator}"),
        *("-D", "mapreduce.partition.keycomparator.options=-k1,1nr", "job"),
        text="9 100 10 9",
    )
    assert output == "".join(f'{n}\tfrom HDFS\tfrom a zip\t$(a) "b" ${{c}}\n' for n in (100, 10, 9))


def test_unknown_flags_are_refused_and_pretend_runs_nothing(lab, tmp_path):
    job = write_job(tmp_path, WORDS)
    ended = lab.run("pydoop", "submit", "--bogus-flag=3", job, "in", "out", check=False)
    assert ended.returncode == 2 and "--bogus-flag" in ended.stderr
    shown = lab.run("pydoop", "submit", "--pretend", "--num-reducers", "3", job, "in", "out")
    assert json.loads(shown.stdout)["properties"]["mapreduce.job.reduces"] == "3"


@pytest.mark.parametrize(
    "mode", ["kv", pytest.param("k", marks=slow), pytest.param("v", marks=slow)]
)
def test_avro_out_and_back_in(pydoop, tmp_path, mode):
    flags = []
    for part, kind in (("key", "string"), ("value", "long")):
        schema = {"type": "record", "name": part, "fields": [{"name": "x", "type": kind}]}
        flags += ["-D", f"pydoop.mapreduce.avro.{part}.output.schema={json.dumps(schema)}"]
    records = SUM.replace("context.key, sum(context.values)", "{'x': context.key}, {'x': 7}")
    pydoop("submit", "--avro-output", mode, *flags, write_job(tmp_path, WORDS, records))
    assert (tmp_path / "out/part-r-00000.avro").read_bytes().startswith(b"Obj\1")
    fields = {"k": "context.key['x'], None", "v": "None, context.value['x']"}
    emitted = fields.get(mode, "context.key['x'], context.value['x']")
    reader = f"class Mapper(api.Mapper):\n def map(self, context): context.emit({emitted})"
    words = ["submit", "--avro-input", mode, write_job(tmp_path, reader)]
    expected = {"k": "a\nb\n", "v": "7\n7\n", "kv": "a\t7\nb\t7\n"}[mode]
    assert pydoop(*words, source="file:out", output="text") == expected


@slow
def test_opaque_splits(lab, pydoop, tmp_path):
    folder = lab.new_folder()
    write = "pipes.write_opaque_splits([pipes.OpaqueSplit(n) for n in (2, 3)], sys.stdout.buffer)"
    code = f"import sys; from pydoop.mapreduce import pipes; {write}"
    lab.hdfs.write(f"{folder}/splits", lab.run("python", "-c", code, text=False).stdout)
    reader = one_record_reader("'a ' * self.context.input_split.payload")
    job = write_job(tmp_path, WORDS, SUM, reader)
    splits = f"pydoop.mapreduce.pipes.externalsplits.uri={folder}/splits"
    assert pydoop("submit", "--do-not-use-java-record-reader", "-D", splits, job) == "a\t5\n"


@pytest.fixture(scope="module")
def sdist(cache, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pydoop")
    run("tar", "--extract", "--no-same-owner", "--file", pydoop_sdist(cache), cwd=folder)
    return folder / "pydoop-2.0.0"


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "command",
    [
        "pydoop_submit/run_submit.sh wordcount_full",
        *(
            pytest.param(command, marks=slow)
            for command in (
                "pydoop_submit/run",
                "pydoop_script/run",
                "sequence_file/run",
                "input_format/run",
                "avro/run_avro_container_in k",
                "avro/run_avro_container_in_out v",
                "avro/run_avro_pyrw",
            )
        ),
    ],
)
def test_pydoops_own_examples(lab, sdist, command):
    script, *arguments = command.split()
    path = sdist / "examples" / script
    ended = lab.run("bash", path, *arguments, cwd=path.parent, env={"USER": getpass.getuser()})
    # Some of their checks only log a difference.
    assert "ERROR" not in ended.stdout + ended.stderr and "Wrote hdfs://" in ended.stderr


@slow
@pytest.mark.timeout(900)
def test_pydoops_own_hdfs_tests(lab, sdist):
    ended = lab.run("python", "all_tests.py", cwd=sdist / "test" / "hdfs")
    assert "Ran 132 tests" in ended.stderr and ended.stderr.rstrip().endswith("OK")
