import gzip
import re

from tests.jobkit import SPLIT_SIZE
from tests.support import examples_jar


def test_blocks_and_splits_are_those_that_hadoop_uses(lab):
    path = f"{lab.new_folder()}/a file"
    lab.hdfs.write(path, b"word\n" * 500_000, blocksize=1 << 20)
    shown = lab.hlab("blocks", path).stdout
    fsck = lab.run("hdfs", "fsck", f"/user/{lab.home.plan.user}/{path}", "-files", "-blocks")
    blocks = re.findall(r"(blk_\d+) +([\d,]+) +([\d,]+) +datanode$", shown, re.MULTILINE)
    assert [name for name, _, _ in blocks] == re.findall(r"blk_\d+", fsck.stdout)
    assert blocks[2][1:] == ("2,097,152", "402,848")
    java = lab.run("hadoop", "jar", examples_jar(lab), "wordcount", path, f"{path}-out").stderr
    assert "number of splits:3" in java and "A Java job would start 3." in shown
    assert "hlab run would start 3 map" in shown
    halved = lab.hlab("blocks", "-D", f"{SPLIT_SIZE}=700000", path).stdout
    assert re.search(r"700,000 +700,000 +0, 1\b", halved)


def test_a_codecs_ending_in_capitals_is_cut_as_this_hadoop_cuts_it(lab):
    path = f"{lab.new_folder()}/a.GZ"
    lab.hdfs.write(path, gzip.compress(b"word\n" * 500_000, 0), blocksize=1 << 20)
    java = lab.run("hadoop", "jar", examples_jar(lab), "wordcount", path, f"{path}-out").stderr
    (count,) = re.findall(r"number of splits:(\d+)", java)
    assert f"A Java job would start {count}." in lab.hlab("blocks", path).stdout


def test_a_missing_path_is_named(lab):
    assert "There is no /absent in HDFS" in lab.hlab("blocks", "/absent", check=False).stderr
