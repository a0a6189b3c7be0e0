"""The containers and volumes of the first release open whole. This installs that commit."""

import random
import sys
import tempfile
import zipfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests import forms
from tests.support import CHECKOUT, Lab, run

RELEASED = "6742276"
NOISE = random.Random(3).randbytes(3_000_000)


@pytest.mark.slow
@pytest.mark.timeout(3600)  # that release's image downloads and compiles everything
def test_its_files_settings_and_packages_are_all_there(cache, tmp_path):
    with zipfile.ZipFile(package := tmp_path / "shout-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("shout.py", "WORD = 'loud'\n")
        info = {"METADATA": "Metadata-Version: 2.1\nName: shout\nVersion: 1", "RECORD": ""}
        for name, text in (info | {"WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true"}).items():
            wheel.writestr(f"shout-1.dist-info/{name}", text)
    with forms.docker(), tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        archive = run("git", "-C", CHECKOUT, "archive", RELEASED, text=False).stdout
        run("tar", "-xC", folder, "--one-top-level=kit", input=archive, text=False)
        python = run(sys.executable, f"{folder}/kit/scripts/bootstrap.py").stdout.split("\n")[0]
        made, released = Lab(f"{folder}/home"), [python, "-Pm", "hadoop_lab"]
        options = ["--port-offset", free_offset(), "--workers", "2", "-D", "dfs.blocksize=1m"]
        try:
            made.run(*released, "up", "--docker", *options)
            made.hdfs.write("noise", NOISE)
            made.hdfs.write("text", b"to be\n")
            made.run(*released, "pip", "install", package)

            made.hlab("up")
            assert made.dfs("-cat", "noise", text=False).stdout == NOISE
            assert (made.home.plan.workers, made.home.setting("dfs.blocksize")) == (2, "1m")
            assert made.findings() == {}
            made.hlab("new", mine := tmp_path / "mine")
            assert "1 passed" in made.run("pytest", "-q", cwd=mine).stdout
            job = (mine / "job.py").read_text()
            (mine / "job.py").write_text(job.replace("(word, 1)", "(__import__('shout').WORD, 1)"))
            made.hlab("run", mine, "text", "loud")
            assert made.read_parts("loud") == [b"loud\t2\n"]
        finally:
            made.hlab("destroy", "--yes")
