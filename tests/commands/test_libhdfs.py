"""pyarrow and pandas on hdfs: URIs, with nothing set but what hlab env sets."""

import sys

import pytest

from tests.jobkit import write_job

PANDAS = """
import contextlib, os, signal, time, pandas, pyarrow.fs

signal.signal(signal.SIGINT, signal.default_int_handler)
folder, table = os.environ["FOLDER"], pandas.DataFrame({"a": [1, 2], "é": ["x", None]})
table.to_parquet(f"{folder}/t.parquet")
assert pandas.read_parquet(f"{folder}/t.parquet").equals(table)
table.to_csv(f"{folder}/é.csv", index=False)
assert pandas.read_csv(f"{folder}/é.csv").equals(table)
assert pyarrow.fs.HadoopFileSystem("default").get_file_info("/tmp").type.name == "Directory"
with contextlib.suppress(KeyboardInterrupt):  # and not the JVM's exit
    signal.raise_signal(signal.SIGINT)
    time.sleep(10)
"""
PYARROW = """
import os, pyarrow, pyarrow.fs, pyarrow.parquet as parquet, pydoop.hdfs

path = f"/user/{os.environ['OWNER']}/{os.environ['D']}/t.parquet"
parquet.write_table(pyarrow.table({"a": [1, 2]}), f"hdfs://{path}")
assert parquet.ParquetFile(f"hdfs://{path}").read()["a"].to_pylist() == [1, 2]
assert isinstance(pyarrow.fs.LocalFileSystem(), pyarrow.fs.FileSystem)
assert pydoop.hdfs.load(path).startswith(b"PAR1")
"""
LOOK_UP = """
import pyarrow.parquet

class Mapper(api.Mapper):
    def map(self, context):
        context.emit("rows", pyarrow.parquet.read_table(context.value).num_rows)
"""


def test_any_python_reads_and_writes_hdfs(lab, sh, tmp_path):
    (tmp_path / "table.py").write_text(PANDAS)
    folder = f"{lab.home.setting('fs.defaultFS')}/user/{lab.home.plan.user}/{sh.folder}"
    assert sh(f"{sys.executable} table.py", env={"FOLDER": folder}).stderr == ""
    assert sorted(lab.hdfs.list(sh.folder)) == ["t.parquet", "é.csv"]


@pytest.mark.slow
def test_the_jobs_python_needs_no_host_and_works_in_a_task(lab, sh, run_job, tmp_path):
    (tmp_path / "table.py").write_text(PYARROW)
    user = lab.home.plan.user
    sh("hlab pip install --pinned pyarrow; python table.py", env={"OWNER": user})
    job, uri = write_job(tmp_path, LOOK_UP), f"hdfs:///user/{user}/{sh.folder}/t.parquet"
    assert run_job(job, uri, on_cluster=True).lines == ["rows\t2"]
