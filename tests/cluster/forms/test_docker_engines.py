"""Engines other than a running Docker on amd64."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import image
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.errors import LabError
from tests import forms
from tests.support import Lab, lacks, run

RESOLVER = "/usr/lib/podman/aardvark-dns"


@pytest.mark.parametrize("named_by", ["variable", "context"])
def test_an_engine_that_is_not_running_is_named(named_by, tmp_path, monkeypatch):
    address = f"unix://{tmp_path}/absent.sock"
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("DOCKER_HOST", address)
    if named_by == "context":
        if not shutil.which("docker"):
            lacks("the docker command")
        monkeypatch.delenv("DOCKER_HOST")
        monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
        run("docker", "context", "create", "mine", f"--docker=host={address}")
        run("docker", "context", "use", "mine")
    with pytest.raises(LabError, match=f"does not answer at {address}: No such file.*Start it"):
        Engine("any").running()


@pytest.mark.slow
def test_the_image_is_amd64_where_the_default_is_arm(cache, monkeypatch):
    name = f"hlab-test-{os.getpid()}"
    with forms.docker():
        monkeypatch.setenv("DOCKER_DEFAULT_PLATFORM", "linux/arm64")
        image.build(name)
        try:
            assert json.loads(run("docker", "inspect", name).stdout)[0]["Architecture"] == "amd64"
        finally:
            run("docker", "image", "rm", "--no-prune", name)


class InANamespace(Lab):
    """Podman changes the firewall, so it gets a network of its own."""

    def command(self, *arguments):
        return ["nsenter", f"--target={self.pid}", "--net", "--", *arguments]


@contextlib.contextmanager
def podman(folder):
    """Yields the process that serves Docker's API at the folder's socket."""
    (settings := folder / "containers.conf").write_text(
        '[containers]\ndefault_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]\n'
        f'[network]\nnetwork_backend = "netavark"\nnetwork_config_dir = "{folder}/networks"\n'
        '[engine]\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n'
    )
    command = ["podman", *(f"--{it}={folder}/{it}" for it in ("root", "runroot", "tmpdir"))]
    command += ["system", "service", "--time=0", f"unix://{folder}/socket"]
    apart = ["unshare", "--net", "--mount", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    env = os.environ | {"CONTAINERS_CONF": str(settings)}
    with subprocess.Popen([*apart, *command], env=env) as service:
        try:
            assert wait_until((folder / "socket").exists, 60)
            yield service
        finally:
            service.terminate()


@pytest.mark.slow
def test_podman_runs_the_cluster(cache, monkeypatch):
    if os.geteuid() or not (shutil.which("podman") and os.path.exists(RESOLVER)):
        lacks("root, podman, netavark and aardvark-dns")
    with (
        forms.docker(),
        tempfile.TemporaryDirectory(prefix="hlab-test-") as folder,
        podman(Path(folder)) as service,
        monkeypatch.context() as patch,
    ):
        name, address = image.ensure(Engine("")), f"unix://{folder}/socket"
        # That network has no route to the package mirrors, so the image is Docker's.
        run(
            "bash", "-eo", "pipefail", "-c", 'docker save "$0" | docker -H "$1" load', name, address
        )
        patch.setenv("DOCKER_HOST", address)
        made = InANamespace(f"{folder}/home")
        made.pid = service.pid
        try:
            made.hlab("up", "--docker", "--port-offset", free_offset())
            before = run("docker", "ps", "--quiet").stdout.split()
            made.hlab("up")
            assert sorted(run("docker", "ps", "--quiet").stdout.split()) == sorted(before)
            made.dfs("-put", "-", "text", input="to be or not to be\n")
            made.hlab("run", "wordcount", "text", "counts")
            made.hlab("down")
            made.hlab("up")
            url = f"{made.home.url('namenode')}/webhdfs/v1/user/hadoop/counts/part-r-00000?op=OPEN"
            assert made.run("curl", "-sSfL", url).stdout == "be\t2\nnot\t1\nor\t1\nto\t2\n"
        finally:
            made.hlab("destroy", "--yes")
