"""One machine going from one worker to three to two."""

import json
import random
import re
import tempfile
import time

import psutil
import pytest

from hadoop_lab import blocks
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from tests.support import Lab

pytestmark = pytest.mark.slow

FILES = {
    f"data/{name}": random.Random(name).randbytes(2_500_000) for name in ("a", "b #LATEST 50%")
}


@pytest.fixture(scope="module")
def cluster(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        try:
            made.hlab("up", "--port-offset", free_offset(), "-D", "dfs.blocksize=1m")
            for path, content in FILES.items():
                made.dfs("-put", "-", path, input=content, text=False)
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.mark.parametrize("workers", [3, 2, 3])
def test_data_follows_the_workers(cluster, workers):
    cluster.hlab("up", "--workers", workers)
    status = json.loads(cluster.hlab("status", "--json").stdout)
    assert len(status["datanodes"]) == len(status["nodemanagers"]) == workers
    assert cluster.dfs("-stat", "%r", *FILES).stdout == f"{workers}\n" * len(FILES)
    for path, content in FILES.items():
        assert cluster.dfs("-cat", path, text=False).stdout == content
    report = cluster.run("hdfs", "fsck", "/").stdout
    assert "is HEALTHY" in report
    assert re.search(r"Under-replicated blocks:\s+0 ", report)

    folder = cluster.new_folder()
    for number in range(3):
        cluster.hdfs.write(f"{folder}/in/{number}", b"one two\n")
    cluster.hlab("run", "wordcount", f"{folder}/in", f"{folder}/out")
    assert cluster.read_parts(f"{folder}/out") == [b"one\t3\ntwo\t3\n"]


def test_a_busy_datanode_still_takes_a_copy_from_another(cluster):
    """Its sender has finished by then, and must not be taken for a stranger."""

    def copies():
        return len(blocks.blocks_of(cluster.home, path)[0].replicas)

    path = f"/user/{cluster.home.plan.user}/single"
    cluster.hdfs.write(path, b"small", replication=1)
    (holder,) = blocks.blocks_of(cluster.home, path)[0].replicas
    others = {"datanode", "datanode2", "datanode3"} - {holder}
    paused = [psutil.Process(cluster.daemon_pid(name)) for name in others]
    for datanode in paused:
        datanode.suspend()
    cluster.hdfs.set_replication(path, 3)
    for datanode in paused:
        time.sleep(4)  # the fault itself: the sender has finished long before this one accepts
        datanode.resume()
    assert wait_until(lambda: copies() == 3, 8, interval=0.2)  # before the NameNode asks again
