"""Programs that know nothing of the kit, run unchanged after eval "$(hlab env)"."""

import json
import sys
from importlib.util import find_spec

import fsspec
import pandas as pd
import pytest

from tests.tutorials import TEXT, assert_no_noise, counted

MRJOB = """
from mrjob.job import MRJob

class Count(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    reducer = combiner

if __name__ == "__main__":
    Count.run()
"""
PYDOOP = """
import os, pydoop.hdfs as hdfs
path = os.environ["D"] + "/é.txt"
hdfs.dump("ça va\\n", path)
print(hdfs.load(path, mode="rt"), [os.path.basename(name) for name in hdfs.ls(os.environ["D"])])
"""


@pytest.mark.skipif(not find_spec("distutils"), reason="mrjob 0.7.4 imports distutils")
def test_mrjob(sh, tmp_path):
    (tmp_path / "count.py").write_text(MRJOB)
    (tmp_path / "in.txt").write_text(TEXT)
    ran = sh(f"{sys.executable} count.py -r hadoop --no-conf in.txt")
    pairs = [map(json.loads, line.split("\t")) for line in ran.stdout.splitlines()]
    assert {f"{word}\t{count}" for word, count in pairs} == set(counted(TEXT).splitlines())
    assert "Running job: job_1" in ran.stderr and "job_local" not in ran.stderr


def test_hdfscli_and_the_hdfs_package_find_the_cluster(sh, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    ran = sh("""
        hdfscli upload in.txt $D/in.txt
        hdfscli download $D/in.txt -
        python -c "import hdfs; print(hdfs.Config().get_client().list('$D'))"
    """)
    assert (ran.stdout, ran.stderr) == (f"{TEXT}['in.txt']\n", "")


def test_pandas_through_fsspec(lab, sh):
    address = lab.home.url("namenode").removeprefix("http://")
    url = f"webhdfs://{address}{lab.hdfs.resolve(sh.folder)}/table.csv"
    options = {"user": lab.home.plan.user}
    table = pd.DataFrame({"word": ["ça", "va"], "count": [2, 1]})
    table.to_csv(url, index=False, storage_options=options)
    assert sh("hdfs dfs -cat $D/table.csv").stdout == "word,count\nça,2\nva,1\n"
    pd.testing.assert_frame_equal(pd.read_csv(url, storage_options=options), table)
    assert len(fsspec.open_files(url.replace("table", "*"), **options)) == 1


def test_curl(lab, sh, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    url = f"{lab.home.url('namenode')}/webhdfs/v1{lab.hdfs.resolve(sh.folder)}/in.txt"
    ran = sh(f"""
        curl -fsSL -X PUT -T in.txt '{url}?op=CREATE&user.name={lab.home.plan.user}'
        curl -fsSL '{url}?op=OPEN'
    """)
    assert ran.stdout == TEXT


def test_pydoop_hdfs(sh, tmp_path):
    (tmp_path / "files.py").write_text(PYDOOP)
    ran = sh("python files.py")
    assert (ran.stdout, ran.stderr) == ("ça va\n ['é.txt']\n", "")


def test_distcp(lab, sh):
    lab.hdfs.write(f"{sh.folder}/from/deep/part-0", TEXT.encode())
    assert_no_noise(sh("hadoop distcp $D/from $D/to"))
    assert lab.read_parts(f"{sh.folder}/to/deep") == [TEXT.encode()]


@pytest.mark.slow
def test_an_archive_is_made_and_read(lab, sh):
    lab.hdfs.write(f"{sh.folder}/from/a.txt", TEXT.encode())
    folder = lab.hdfs.resolve(sh.folder)
    ran = sh(f"""
        hadoop archive -archiveName all.har -p {folder}/from {folder}
        hdfs dfs -cat har://{folder}/all.har/a.txt
    """)
    assert ran.stdout == TEXT
