"""Run with `pytest`. The job is compiled, and run on the cluster."""

import uuid
from pathlib import Path

HERE = Path(__file__).parent


def test_sample_gives_the_expected_output(cluster, tmp_path):
    classes, jar, folder = tmp_path / "classes", tmp_path / "job.jar", f"test-{uuid.uuid4()}"
    classes.mkdir()
    class_path = cluster.run("hadoop", "classpath").stdout.strip()
    cluster.run("javac", "-classpath", class_path, "-d", classes, *HERE.glob("*.java"))
    cluster.run("jar", "-cf", jar, "-C", classes, ".")
    cluster.hdfs.makedirs(folder)
    try:
        cluster.hdfs.upload(f"{folder}/in", str(HERE / "sample"))
        cluster.run("hadoop", "jar", jar, "WordCount", f"{folder}/in", f"{folder}/out")
        counts = cluster.run("hdfs", "dfs", "-cat", f"{folder}/out/part-*").stdout
    finally:
        cluster.hdfs.delete(folder, recursive=True)
    assert counts == (HERE / "expected.txt").read_text(encoding="utf-8")
