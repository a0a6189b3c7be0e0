"""Erasure coding on Hadoop 3. The slow tests share five workers, and run in order."""

import random
import re
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from tests.commands.releases import only_on
from tests.support import Lab
from tests.tutorials import EXAMPLES, assert_no_noise, counted

slow = pytest.mark.slow
MB = 1 << 20
ROW = re.compile(r"^ *(\d+) +(blk_-\d+) +(data|parity) +([\d,]+) +(\w+) *$", re.MULTILINE)
WORDS = random.Random(1).choices([f"wörd{n}" for n in range(3000)], k=800_000)
TEXT = "".join(word + " \n"[n % 10 == 9] for n, word in enumerate(WORDS))


@only_on("3")
def test_a_policy_for_more_workers_is_refused_with_the_cure(sh):
    for option, needed in (("", 9), ("-policy RS-3-2-1024k", 5), ("-policy XOR-2-1-1024k", 3)):
        ran = sh(f"hdfs ec -setPolicy -path $D {option}", check=False)
        assert ran.returncode == 1 and f"hlab up --workers {needed}" in ran.stderr
    assert "unspecified" in sh("hdfs ec -getPolicy -path $D").stdout


@pytest.fixture(scope="module")
def own(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        try:
            made.hlab("up", "--hadoop=3", "--workers=5", "--port-offset", free_offset())
            ran = made.shell(folder)(
                """
                hdfs ec -enablePolicy -policy RS-3-2-1024k 2>&1 | grep 'racks is only 1'
                hdfs dfs -mkdir cold
                hdfs ec -setPolicy -path cold -policy RS-3-2-1024k
                hdfs dfs -D dfs.blocksize=2m -put - cold/in
                """,
                input=TEXT,
            )
            assert ran.stderr == ""
            yield made
        finally:
            made.hlab("destroy", "--yes")


def assert_jobs_count_right(own, name):
    ran = own.shell(own.root)(f"""
        hlab run wordcount cold/in cold/{name}-pydoop
        {EXAMPLES} wordcount cold/in cold/{name}-java
    """)
    for kind in ("pydoop", "java"):
        assert own.dfs("-cat", f"cold/{name}-{kind}/part-*").stdout == counted(TEXT)
        assert "of RS-3-2-1024k" in own.hlab("blocks", f"cold/{name}-{kind}").stdout
    return ran


@slow
def test_blocks_shows_what_each_datanode_has_on_its_disk(own):
    rows = ROW.findall(shown := own.hlab("blocks", "cold/in").stdout)
    assert 7 * MB < len(TEXT.encode()) < 8 * MB and "2 block group(s) of RS-3-2-1024k" in shown
    assert [(group, holds) for group, _, holds, _, _ in rows] == [
        *[("0", "data")] * 3,
        *[("0", "parity")] * 2,
        *[("1", "data")] * 2,
        *[("1", "parity")] * 2,
    ]
    for _, block, _, length, node in rows:
        (file,) = own.home.storage.rglob(block)
        assert f"{file.stat().st_size:,}" == length
        folder = file.relative_to(own.home.storage).parts[0]
        assert folder.partition("-")[2] == node.removeprefix("datanode")


@slow
def test_a_busy_datanode_still_gets_its_block(own):
    def writers():
        return web.namenode_bean(own.home, "FSNamesystemState")["TotalLoad"]

    with own.hdfs.write("open", replication=1) as held:
        held.write(TEXT.encode())
        assert wait_until(writers, 30, 0.3)
        assert own.dfs("-put", "-", "cold/beside", input=TEXT).stderr == ""
    assert len({row[4] for row in ROW.findall(own.hlab("blocks", "cold/beside").stdout)}) == 5


@slow
def test_jobs_read_and_write_striped_files(own):
    assert_no_noise(assert_jobs_count_right(own, "whole"))


@slow
def test_jobs_give_the_same_answer_with_a_datanode_down(own):
    node = ROW.search(own.hlab("blocks", "cold/in").stdout)[5]
    own.run("hdfs", "--daemon", "stop", node)
    try:
        assert own.dfs("-cat", "cold/in").stdout == TEXT
        assert_jobs_count_right(own, "degraded")
    finally:
        own.run("hdfs", "--daemon", "start", node)


@slow
def test_workers_that_a_policy_needs_are_not_removed(own):
    ran = own.hlab("up", "--workers=2", check=False)
    assert ran.returncode == 1 and "which needs 5 workers" in ran.stderr
    assert own.dfs("-cat", "cold/in").stdout == TEXT
