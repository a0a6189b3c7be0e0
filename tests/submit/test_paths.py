"""Inputs are found, and nothing is lost."""

import os
import re
import signal
import subprocess
import sys

import pytest

from tests.jobkit import WORDS, write_job


@pytest.fixture
def local(lab, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a", "b", "c,d"):
        (tmp_path / "in" / f"{name}.txt").write_text(name)
    return lambda *words: lab.hlab("run", "--local", *words, cwd=tmp_path, check=False)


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
    (tmp_path / "out").mkdir()
    (tmp_path / "out/old").write_text("old")
    (tmp_path / "link").symlink_to("in")
    broken = write_job(tmp_path, WORDS.replace("word, 1", "word, 1 / 0"))
    for words, message in [
        (["wordcount", "in", "out"], "already exists"),
        (["--overwrite", broken, "in", "out"], "ZeroDivisionError"),
        (["--overwrite", "wordcount", "in", "out/old", "out/"], "would delete the input"),
        (["--overwrite", "wordcount", "link/a.txt", "in"], "would delete the input"),
        (["--overwrite", broken, "in", broken.parent], "would delete the job's file"),
    ]:
        ended = local(*words)
        assert ended.returncode == 1 and message in ended.stderr
    assert os.listdir(tmp_path / "out") == ["old"]
    assert local("--overwrite", "wordcount", "in", "out").returncode == 0
    assert sorted(os.listdir(tmp_path / "out")) == ["_SUCCESS", "part-r-00000"]
    assert not list(tmp_path.glob("_hlab*"))


def test_a_missing_input_says_where_it_is(lab, local, tmp_path):
    folder = lab.new_folder()
    ended = lab.hlab("run", "wordcount", "in/a.txt", "nowhere", "out", cwd=tmp_path, check=False)
    assert ended.returncode == 1
    assert re.search("in/a.txt is not in HDFS .* read it as file:in/a.txt", ended.stderr)
    assert re.search("nowhere is not in HDFS .* not on the local file system either", ended.stderr)
    assert "It is in HDFS" in local("wordcount", folder, "out").stderr


def test_paths_in_hdfs(lab):
    folder = lab.new_folder()
    for name in ("one/a b é.txt", "one/deep/b", "two/c.txt", "two/_d", "e", "out/old"):
        lab.hdfs.write(f"{folder}/{name}", name.rpartition("/")[2].encode())
    out = f"{folder}/out"
    refused = lab.hlab("run", "--overwrite", "wordcount", f"{out}/old", out, check=False)
    assert refused.returncode == 1 and "would delete the input" in refused.stderr
    inputs = [f"{folder}/one,{folder}/tw?/*", f"{folder}/e"]
    ended = lab.hlab("run", "--overwrite", "wordcount", *inputs, out)
    assert lab.read_parts(out) == ["a\t1\nb\t2\nc.txt\t1\ne\t1\né.txt\t1\n".encode()]
    assert lab.hdfs.list(out) == ["_SUCCESS", "part-r-00000"]
    assert lab.hdfs.list(folder) == ["e", "one", "out", "two"]
    assert "two/_d" in ended.stderr and "/proxy/application_" in ended.stderr
    assert re.search(r"Map output records +6\n", ended.stderr)


def test_ctrl_c_kills_the_application_and_keeps_the_old_output(lab, tmp_path):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in", b"a")
    lab.hdfs.write(f"{folder}/out/old", b"a")
    job = write_job(tmp_path, "import time", WORDS.replace("word, 1", "word, time.sleep(200)"))
    words = [sys.executable, "-m", "hadoop_lab", "run", "--overwrite", job]
    with subprocess.Popen(
        [*words, f"{folder}/in", f"{folder}/out"],
        env=lab.env,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as running:
        application = re.search(r"application_\w+", running.stderr.readline())[0]
        assert "map 0%" in running.stderr.readline()
        os.killpg(running.pid, signal.SIGINT)
        assert "Interrupted" in running.stderr.read()
    assert "Final-State : KILLED" in lab.run("yarn", "application", "-status", application).stdout
    assert lab.hdfs.list(folder) == ["in", "out"] and lab.hdfs.list(f"{folder}/out") == ["old"]
