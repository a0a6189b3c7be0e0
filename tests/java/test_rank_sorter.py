"""hlab.sort.RankSorter leaves even the values of one key in the order of Hadoop's QuickSort."""

import random

import pytest

from tests.tutorials import STREAMING


@pytest.mark.parametrize("keys", [40, pytest.param(100_000, marks=pytest.mark.slow)])
def test_the_output_is_hadoops_byte_for_byte(lab, sh, keys):
    dice = random.Random(keys)
    words = ["", "é", "a" * 300, *(f"{dice.random():.{n % 9}f}" for n in range(keys))]
    lines = "".join(f"{dice.choice(words)}\t{number}\n" for number in range(60_000))
    lab.hdfs.write(f"{sh.folder}/in", lines.encode())
    # One map, since a reducer merges maps as they arrive; and a ring that it goes round often.
    job = f"{STREAMING} -D mapreduce.task.io.sort.mb=1 -D mapreduce.job.maps=1"
    rest = "-input $D/in -mapper cat -reducer cat -numReduceTasks 2"
    sh(f"{job} {rest} -output $D/ours")
    sh(f"{job} -D map.sort.class=org.apache.hadoop.util.QuickSort {rest} -output $D/hadoops")
    ours = lab.read_parts(f"{sh.folder}/ours")
    assert ours == lab.read_parts(f"{sh.folder}/hadoops")
    assert sorted(b"".join(ours).decode().splitlines()) == sorted(lines.splitlines())
