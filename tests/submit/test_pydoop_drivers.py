"""Jobs as Pydoop's own docs and drivers start them."""

import bz2

import pytest

from hadoop_lab.submit.properties import MAX_SIZE
from tests.jobkit import SUM, WORDS, one_record_reader, write_job

SPLITS = "pydoop.mapreduce.pipes.externalsplits.uri"
READER = one_record_reader(
    "f'{self.context.get_task_partition()}:{self.context.input_split.payload}'"
)


def parts_of(folder):
    return [part.read_text() for part in sorted(folder.glob("part-*"))]


def test_d_wins_over_a_flag_and_variables_are_replaced_in_the_task(lab, tmp_path):
    mapper = """
    import os
    class Mapper(api.Mapper):
        def map(self, context):
            context.emit("seen", (open(os.environ["X"]).read(), *map(os.getenv, ("Y", "LD_Z"))))
    """
    for name, text in {"in": "a", "x": "sent"}.items():
        (tmp_path / name).write_text(text)
    words = ["--num-reducers", "1", "-D", "mapreduce.job.reduces=3", "--upload-file-to-cache", "x"]
    for variable in ("X=$PWD/x", r"Y= ${LC_ALL}$UNSET\$5 ", "LD_Z=$LC_ALL:z"):
        words += ["--set-env", variable]
    job = write_job(tmp_path, mapper)
    lab.run("pydoop", "submit", *words, job, "file:in", "file:out", cwd=tmp_path)
    assert sorted(parts_of(tmp_path / "out")) == [
        "",
        "",
        "seen\t('sent', 'C.UTF-8$5', 'C.UTF-8:z')\n",
    ]
    ended = lab.run("pydoop", "submit", "--set-env", "A=$(date)", job, "in", "out", check=False)
    assert ended.returncode == 2 and "no shell runs $(" in ended.stderr


@pytest.mark.parametrize(
    "command",
    [["hlab", "run", "--local"], ["pydoop", "submit", "--do-not-use-java-record-reader"]],
    ids=["local", "cluster"],
)
def test_each_external_split_gets_a_map(lab, tmp_path, command):
    write = "pipes.write_opaque_splits([pipes.OpaqueSplit(n) for n in ('b', 'long', 'a')], file)"
    code = f"from pydoop.mapreduce import pipes\nwith open('splits', 'wb') as file: {write}"
    lab.run("python", "-c", code, cwd=tmp_path)
    (tmp_path / "empty").mkdir()
    job = write_job(tmp_path, WORDS, SUM, READER)
    lab.run(*command, "-D", f"{SPLITS}=file:splits", job, "file:empty", "file:out", cwd=tmp_path)
    assert parts_of(tmp_path / "out") == ["0:long\t1\n1:b\t1\n2:a\t1\n"]


def test_a_job_that_loads_only_on_the_cluster_reads_compressed_input_whole(lab, tmp_path):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/side", b"")
    (tmp_path / "in.bz2").write_bytes(bz2.compress(b"a b a"))
    job = write_job(tmp_path, "open('linked')", WORDS, SUM)
    words = ["--cache-file", f"{folder}/side#linked", "-D", f"{MAX_SIZE}=10"]
    lab.run("pydoop", "submit", *words, job, "file:in.bz2", "file:out", cwd=tmp_path)
    assert parts_of(tmp_path / "out") == ["a\t2\nb\t1\n"]


DRIVER = """
import argparse, sys
from pydoop.app import submit
from pydoop.app.main import main

parser = argparse.ArgumentParser()
submit.add_parser_common_arguments(parser)
submit.add_parser_arguments(parser)
arguments = parser.parse_args(sys.argv[1:])
arguments.num_reducers = 1
submitter = submit.PydoopSubmitter()
submitter.set_args(arguments)
submitter.properties["mapreduce.output.textoutputformat.separator"] = "="
submitter.run()
try:
    submitter.run()
except RuntimeError:
    main(["script", "--num-reducers", "0", "upper.py", arguments.output, arguments.output + "2"])
"""


def test_a_driver_that_uses_pydoops_classes_gets_the_kits_runtime(lab, tmp_path):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in", b"zebra b aa b")
    (tmp_path / "upper.py").write_text("def mapper(_, line, out): out.emit(line.upper(), None)")
    job = write_job(tmp_path, WORDS, SUM)
    words = ["--upload-file-to-cache", job, "job", f"{folder}/in", f"{folder}/out"]
    ended = lab.run("python", "-c", DRIVER, *words, cwd=tmp_path)
    assert lab.read_parts(f"{folder}/out") == [b"aa=1\nb=2\nzebra=1\n"]  # stock puts b first
    assert "already exists" in ended.stderr
    assert lab.read_parts(f"{folder}/out2") == [b"AA=1\nB=2\nZEBRA=1\n"]
    assert lab.hdfs.list(folder) == ["in", "out", "out2"]
