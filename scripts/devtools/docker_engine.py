"""A Docker engine for the tests: the user's, or else a private one that needs no registry."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.install import mirrors
from hadoop_lab.errors import LabError

BASE = "hadoop-lab-test-base"
TRUST = "/usr/local/share/ca-certificates.pem"
NEEDS = "a running Docker engine with Compose, or root with docker.io, iptables and mmdebstrap"
FETCH_COMPOSE = """
import asyncio, os, sys, rattler
async def fetch():
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve([sys.argv[1]], ["docker-compose"], virtual_packages=machine)
    await rattler.install(records, sys.argv[2], show_progress=False)
asyncio.run(fetch())
os._exit(0)
"""


def answers(variables: dict[str, str]) -> bool:
    command = ["docker", "info"]
    return not subprocess.run(command, env=os.environ | variables, capture_output=True).returncode


def is_possible() -> bool:
    tools = ("dockerd", "iptables", "mmdebstrap")
    can_start = not os.geteuid() and all(map(shutil.which, tools))
    return bool(shutil.which("docker")) and (can_start or answers({}))


@contextlib.contextmanager
def running(folder: Path) -> Iterator[dict[str, str]]:
    """Yields the variables that lead to it. Its images stay in `folder` for the next time."""
    if answers({}):
        yield {}
        return
    variables = {
        "DOCKER_HOST": f"unix://{folder}/docker.sock",
        "DOCKER_CONFIG": str(folder / "client"),
        "HLAB_BASE_IMAGE": BASE,
    }
    if answers(variables):  # another run has started it, and will stop it
        yield variables
        return
    _install_compose(folder)
    options = [f"--host={variables['DOCKER_HOST']}", f"--pidfile={folder}/pid", "--ip=127.0.0.1"]
    options += [f"--data-root={folder}/data", f"--exec-root={folder}/exec"]
    options += ["--iptables=false", "--ip-masq=false", "--ip-forward=false"]
    with (
        (folder / "engine.log").open("w") as log,
        subprocess.Popen(["dockerd", *options], stdout=log, stderr=log) as engine,
    ):
        try:
            if not wait_until(lambda: answers(variables), seconds=60, interval=0.5):
                raise LabError(f"dockerd did not start; see {log.name}")
            _make_base(folder, os.environ | variables)
            yield variables
        finally:
            engine.terminate()


def _install_compose(folder: Path) -> None:
    plugin = folder / "client" / "cli-plugins" / "docker-compose"
    if not plugin.exists():
        plugin.parent.mkdir(parents=True, exist_ok=True)
        fetch = [sys.executable, "-c", FETCH_COMPOSE, mirrors.channel_url(), f"{folder}/compose"]
        programs.run(fetch, failure="Could not fetch Compose:")
        plugin.symlink_to(folder / "compose" / "bin" / "docker-compose")


def _make_base(folder: Path, env: dict[str, str]) -> None:
    """Debian as its slim image has it, trusting the certificate authorities of this machine."""
    if programs.run(["docker", "images", "-q", BASE], env=env, failure="docker images failed:"):
        return
    tar, failure = folder / "base.tar", "Could not make a base image:"
    slim = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "man", "locale")]
    trust = f"--customize-hook=upload {mirrors.ca_bundle()} {TRUST}"
    programs.run(
        ["mmdebstrap", "--variant=minbase", *slim, trust, "bookworm", tar], failure=failure
    )
    changes = [f"--change=ENV {name}={TRUST}" for name in ("PIP_CERT", "SSL_CERT_FILE")]
    changes.append("--change=ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
    programs.run(["docker", "import", *changes, tar, BASE], env=env, failure=failure)
    tar.unlink()
