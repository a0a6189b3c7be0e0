"""The user's Docker engine, through the docker command, which knows their context."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hadoop_lab import output
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.base.cache import Cache, kit_files
from hadoop_lab.errors import LabError

PROJECT_LABEL = "com.docker.compose.project"
SERVICE_LABEL = "com.docker.compose.service"


def docker(*arguments: str, failure: str = "") -> str:
    if not shutil.which("docker"):
        raise LabError("There is no docker command. Install Docker Desktop or Docker Engine")
    ended = subprocess.run(
        ["docker", *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    if ended.returncode:
        said = "\n".join(ended.stderr.strip().splitlines()[-programs.SHOWN_LINES :])
        raise LabError(f"{failure or f'docker {arguments[0]} failed:'}\n{said}")
    return ended.stdout


def printed(*arguments: str) -> str:
    """All that a docker command prints, whether it succeeds or not."""
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return str(subprocess.run(["docker", *arguments], encoding="utf-8", **pipes).stdout.strip())


def machine() -> dict[str, int]:
    """What the containers share: on macOS and Windows that is Docker's virtual machine."""
    failure = "Docker's engine does not answer. Start it, and check that you may use it:"
    cores, memory = docker("info", "--format", "{{.NCPU}} {{.MemTotal}}", failure=failure).split()
    docker("compose", "version", failure="Docker has no Compose. Install its compose plug-in:")
    return {"cores": int(cores), "memory_mb": int(memory) >> 20}


def containers(project: str) -> dict[str, Any]:
    """What the engine knows of each of a project's containers, by service."""
    ids = docker("ps", "--all", "--quiet", "--filter", f"label={PROJECT_LABEL}={project}").split()
    found = json.loads(docker("inspect", *ids)) if ids else []
    return {container["Config"]["Labels"][SERVICE_LABEL]: container for container in found}


def remove_volumes(project: str) -> None:
    names = docker("volume", "ls", "--quiet", "--filter", f"label={PROJECT_LABEL}={project}")
    if names:
        docker("volume", "rm", *names.split())


def ensure_image() -> str:
    """The image of this release of the kit, built if the engine lacks it."""
    image = os.environ.get("HLAB_IMAGE") or f"hadoop-lab:{Cache().kit.name.removeprefix('kit-')}"
    if docker("images", "--quiet", image):
        return image
    output.progress(f"Building the image {image}, which takes a few minutes")
    options = ["--tag", image, "--file", "docker/Dockerfile", "--network", "host"]
    if base := os.environ.get("HLAB_BASE_IMAGE"):
        options += ["--build-arg", f"BASE={base}"]
    with tempfile.TemporaryDirectory(prefix="hlab-image-") as context:
        # In a checkout's layout, also when the kit is installed from a wheel.
        for name, file in kit_files().items():
            package, _, asset = name.partition("hadoop_lab/_assets/")
            (copy := Path(context, asset or f"src/{package}")).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copy(file, copy)
        if subprocess.call(["docker", "build", *options, "."], cwd=context, stdout=sys.stderr):
            raise LabError("The image could not be built; see above")
    return image
