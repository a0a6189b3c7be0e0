"""Inputs are found, and nothing is lost."""

import gzip
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from tests.jobkit import WORDS, write_job


@pytest.fixture
def local(installed, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a", "b", "c,d"):
        (tmp_path / "in" / f"{name}.txt").write_text(name)
    return lambda *words: installed.hlab("run", "--local", *words, cwd=tmp_path, check=False)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        (["in"], "a b c,d"),
        (["in/a.txt", "file:in/b.txt"], "a b"),
        (["in/a.txt,in/{b,x}.txt"], "a b"),
        (["in/?.txt"], "a b"),
        (["in/c,d.txt"], "c,d"),
    ],
)
@pytest.mark.quick
def test_several_inputs_commas_and_globs(local, tmp_path, inputs, words):
    assert local("wordcount", *inputs, "out").returncode == 0
    assert (tmp_path / "out/part-r-00000").read_text().split()[::2] == words.split()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wordcount", "--bogus-flag=3", "in", "out"], "--bogus-flag"),
        (["--bogus", "wordcount", "in", "out"], "--bogus"),
        (["wordcount", "in"], "Name an input and an output"),
        (["wordcont", "in", "out"], "Did you mean wordcount?"),
        (["-D", "novalue", "wordcount", "in", "out"], "key=value"),
        (["-D", "hlab.input.encoding=nope", "wordcount", "in", "out"], "Name an encoding"),
    ],
)
def test_misuse(local, words, message):
    ended = local(*words)
    assert ended.returncode == 2 and message in ended.stderr


def test_overwrite_replaces_only_after_success_and_never_an_input(local, tmp_path):
    assert local("wordcount", "in/a.txt", "out").returncode == 0
    (tmp_path / "link").symlink_to("in")
    broken = write_job(tmp_path, WORDS.replace("word, 1", "word, 1 / 0"))
    for words, message in [
        (["wordcount", "in", "out"], "already exists"),
        (["--overwrite", broken, "in", "out"], "ZeroDivisionError"),
        (["--overwrite", "wordcount", "in", "out/part-r-00000", "out/"], "would delete the input"),
        (["--overwrite", "wordcount", "link/a.txt", "in"], "would delete the input"),
        (["--overwrite", broken, "in", broken.parent], "would delete the job's file"),
    ]:
        ended = local(*words)
        assert ended.returncode == 1 and message in ended.stderr
    assert (tmp_path / "out/part-r-00000").read_text() == "a\t1\n"
    assert local("--overwrite", "wordcount", "in", "out").returncode == 0
    assert sorted(os.listdir(tmp_path / "out")) == ["_SUCCESS", "part-r-00000"]
    assert not list(tmp_path.glob("_hlab*"))


def test_counters_replace_only_earlier_counters(local, tmp_path):
    ended = local("wordcount", "--counters", "in/a.txt", "in/b.txt", "out")
    assert ended.returncode == 2 and "holds something else" in ended.stderr
    assert (tmp_path / "in/a.txt").read_text() == "a"
    for output in ("one", "two"):
        assert local("wordcount", "--counters", "counters.json", "in", output).returncode == 0


def test_a_missing_input_says_where_it_is(lab, local, tmp_path):
    folder = lab.new_folder()
    ended = lab.hlab("run", "wordcount", "in/a.txt", "nowhere", "out", cwd=tmp_path, check=False)
    assert ended.returncode == 1
    assert re.search("in/a.txt is not in HDFS .* read it as file:in/a.txt", ended.stderr)
    assert re.search("nowhere is not in HDFS .* not on the local file system either", ended.stderr)
    ended = lab.hlab("run", "--local", "wordcount", folder, "out", cwd=tmp_path, check=False)
    assert "It is in HDFS" in ended.stderr


def test_paths_in_hdfs(lab):
    folder = lab.new_folder()
    for name in ("one/a b é.txt", "one/deep/b", "two/c.txt", "two/_d", "e", "out/part-00000"):
        lab.hdfs.write(f"{folder}/{name}", name.rpartition("/")[2].encode())
    out = f"{folder}/out"
    lab.hdfs.write(f"{out}/_SUCCESS", b"")
    refused = lab.hlab("run", "--overwrite", "wordcount", f"{out}/part-00000", out, check=False)
    assert refused.returncode == 1 and "would delete the input" in refused.stderr
    inputs = [f"{folder}/one,{folder}/tw?/*", f"{folder}/e"]
    ended = lab.hlab("run", "--overwrite", "wordcount", *inputs, out)
    assert lab.read_parts(out) == ["a\t1\nb\t2\nc.txt\t1\ne\t1\né.txt\t1\n".encode()]
    assert lab.hdfs.list(out) == ["_SUCCESS", "part-r-00000"]
    assert lab.hdfs.list(folder) == ["e", "one", "out", "two"]
    assert lab.read_parts(f".Trash/Current{lab.hdfs.resolve(out)}") == [b"part-00000"]
    assert "two/_d" in ended.stderr and "/proxy/application_" in ended.stderr
    assert re.search(r"Map output records +6\n", ended.stderr)


@pytest.fixture(params=["local", "cluster"])
def here_or_in_hdfs(request, lab_for, tmp_path):
    """Runs jobs on a folder of files, and gives that folder's files afterwards."""
    lab = lab_for(["--local"] * (is_local := request.param == "local"))
    folder = "folder" if is_local else lab.new_folder()

    class Place:
        @staticmethod
        def write(files):
            for name, text in files.items():
                if is_local:
                    (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (tmp_path / folder / name).write_text(text)
                else:
                    lab.hdfs.write(f"{folder}/{name}", text.encode())

        @staticmethod
        def run(*words):
            words = [str(word).replace("~", folder + "/") for word in words]
            return lab.hlab("run", *["--local"] * is_local, *words, cwd=tmp_path, check=False)

        @staticmethod
        def files():
            copy = tmp_path / folder
            if not is_local:
                copy = Path(lab.hdfs.download(folder, tempfile.mkdtemp(dir=tmp_path)))
            found = filter(Path.is_file, copy.rglob("*"))
            return {str(file.relative_to(copy)): file.read_text() for file in found}

    return Place


TREE = ("a", "b", "d/c", "d/e/f", "d/_g", "d/.h", "d/_i/j", "k[1]")


@pytest.mark.parametrize(
    ("inputs", "read"),
    [
        (["~in"], "a b d/c d/e/f k[1]"),
        (["~in/d/_g", "~in/d/_i"], "d/_g d/_i/j"),  # what is named is not hidden
        (["~in/d/*"], "d/c d/e/f"),
        (["~in/[^a]", "~in/k[1]"], "b d/c d/e/f k[1]"),
        (["~in/a,~in/{a,a,b}"], "a a b"),
        (["~in/{d/c,d}"], "d/c d/c d/e/f"),  # braces around a slash are separate patterns
    ],
)
def test_both_file_systems_are_walked_alike(here_or_in_hdfs, inputs, read):
    here_or_in_hdfs.write({f"in/{name}": name for name in TREE})
    ended = here_or_in_hdfs.run("wordcount", *inputs, "~out")
    assert ended.returncode == 0, ended.stderr
    expected = "".join(f"{name}\t{count}\n" for name, count in Counter(read.split()).items())
    assert here_or_in_hdfs.files()["out/part-r-00000"] == expected


def test_hlab_blocks_walks_as_a_job_does(lab):
    folder = lab.new_folder()
    for name in TREE:
        lab.hdfs.write(f"{folder}/{name}", b"x")
    listed = re.findall(rf"{folder}/(\S+): 1 bytes", lab.hlab("blocks", folder).stdout)
    assert listed == ["a", "b", "d/c", "d/e/f", "k[1]"]


def test_overwrite_replaces_nothing_that_a_job_did_not_write(here_or_in_hdfs):
    files = {"a.txt": "a", "b.txt": "b", "notes/c.txt": "c", "split/part-00000": "d"}
    files |= {"out/_SUCCESS": "", "out/part-r-00000": "e", "out/remarks.txt": "f"}
    here_or_in_hdfs.write(files)
    for last, cause in {
        "b.txt": "it is a file",
        "notes": "it holds c.txt",
        "split": "it has no _SUCCESS",
        "out": "it holds remarks.txt",
    }.items():
        ended = here_or_in_hdfs.run("--overwrite", "wordcount", "~a.txt", f"~{last}")
        assert (
            ended.returncode == 1 and cause in ended.stderr and "leave out OUTPUT" in ended.stderr
        )
    assert here_or_in_hdfs.files() == files


def test_side_files_are_kept_in_and_beside_the_output(here_or_in_hdfs, tmp_path):
    mapper = """
    import os
    def dump(text, path):
        if path.startswith("hdfs:"):
            from pydoop import hdfs
            return hdfs.dump(text, path)
        os.makedirs(os.path.dirname(path[5:]), exist_ok=True)
        open(path[5:], "w").write(text)

    class Mapper(api.Mapper):
        def map(self, context):
            dump(context.value, context.get_output_dir() + "_rejects")
            dump(context.value, os.path.dirname(context.get_output_dir()) + "/logs/new")
            dump(context.value, context.get_work_path() + "/own name")
    """
    job = write_job(tmp_path, mapper)
    here_or_in_hdfs.write({"one": "1", "two": "2", "logs/old": "0"})
    for name in ("~one", "~two"):
        ended = here_or_in_hdfs.run("--overwrite", job, name, "~out")
        assert ended.returncode == 0 and "beside it logs/new, out_rejects" in ended.stderr
    found = here_or_in_hdfs.files()
    names = ("out_rejects", "logs/new", "logs/old", "out/own name")
    assert [found[name] for name in names] == ["2", "2", "0", "2"]
    assert re.search(r"The old \S*/out_rejects is ", ended.stderr)


def test_what_is_unlikely_to_be_input_is_not_read_silently(here_or_in_hdfs):
    files = {"copy/a": "a", "copy/b._COPYING_": "b", "in/a": "a", "in/out/part-r-00000": "z\t1"}
    here_or_in_hdfs.write(files | {"in/out/_SUCCESS": "", "packed/a.lzo": "", "packed/b.LZO": ""})
    recursive = "mapreduce.input.fileinputformat.input.dir.recursive"
    for words, message in [
        (["~copy"], "b._COPYING_ is from a copy that was interrupted"),
        (["~copy/*"], "b._COPYING_ is from a copy that was interrupted"),
        (["~in"], "holds an earlier job's output"),
        (["-D", f"{recursive}=false", "~in"], "part-r-00000 is in a subfolder"),
        (["~packed"], "(?s)a.lzo is compressed with LZO.*b.LZO is compressed with LZO"),
    ]:
        ended = here_or_in_hdfs.run("wordcount", *words, "~new")
        assert ended.returncode == 1 and re.search(message, ended.stderr)
    ended = here_or_in_hdfs.run("wordcount", "~in/*", "~copy/b._COPYING_", "~new")
    assert "also matches earlier output" in ended.stderr
    assert here_or_in_hdfs.files()["new/part-r-00000"] == "1\t1\na\t1\nb\t1\nz\t1\n"


@pytest.mark.slow
def test_a_hadoop_archive_is_read_as_its_files(lab):
    folder = lab.hdfs.resolve(lab.new_folder())
    for name in ("in/a", "in/deep/b"):
        lab.hdfs.write(f"{folder}/{name}", b"no last newline")
    lab.run("hadoop", "archive", "-archiveName", "all.har", "-p", folder, "in", folder)
    lab.hlab("run", "wordcount", f"har://{folder}/all.har/in", f"{folder}/out")
    assert lab.read_parts(f"{folder}/out") == [b"last\t2\nnewline\t2\nno\t2\n"]
    for paths, message in [
        ([f"{folder}/all.har", "new"], f"name it har://{folder}/all.har"),
        (["s3a://bucket/in", "new"], "the file system s3a:"),
        ([f"{folder}/in", f"har://{folder}/all.har/new"], "cannot write to"),
    ]:
        assert message in lab.hlab("run", "wordcount", *paths, check=False).stderr


@pytest.mark.parametrize("reader", [None, "org.apache.hadoop.mapreduce.lib.input.TextInputFormat"])
def test_a_file_that_is_named_twice_is_read_twice(lab, tmp_path, reader):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a").write_text("word\n")
    options = ["-D", f"mapreduce.job.inputformat.class={reader}"] * bool(reader)
    inputs = ["file:in/a", "file:in/a", "file:{in/a,in}", "file:in/{a,a}"]
    lab.hlab("run", *options, "wordcount", *inputs, "file:out", cwd=tmp_path)
    assert (tmp_path / "out/part-r-00000").read_text() == "word\t5\n"


def test_thousands_of_local_files_are_copied_together_and_read_apart(run_job, tmp_path):
    files = {f"{n:04}": f"w{n % 7}" for n in range(2000)} | {"z.gz": gzip.compress(b"w0")}
    result = run_job("wordcount", files, on_cluster=True)
    expected = Counter(f"w{n % 7}" for n in (*range(2000), 0))
    assert result.records == sorted((word, str(count)) for word, count in expected.items())
    assert "Copying 2,001 file(s)" in result.console
    assert result.counters["org.apache.hadoop.mapreduce.FileSystemCounter"]["HDFS_READ_OPS"] < 50
