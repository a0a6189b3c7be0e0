"""One cluster's Compose file: docker/compose.yaml, with its own workers, ports and names."""

import contextlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from hadoop_lab import assets
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.forms.docker import CLIENT, GATEWAY, IDLE, MASTER, SECOND_MASTER
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

MODEL_WORKER = "worker1"


def file(home: Home) -> Path:
    return home.hadoop / "etc" / "compose.json"


def up(home: Home, project: str, image: str, added: Sequence[str], ports: Sequence[int]) -> None:
    """Replace only the containers whose entries change. On Podman, Compose would replace all.

    `added` are the workers, and any second master.
    """
    whole = _content(project, image, added, ports)
    with contextlib.suppress(FileNotFoundError, ValueError):
        former = json.loads(file(home).read_bytes())["services"].items()
        if changed := [name for name, entry in former if entry != whole["services"].get(name)]:
            run(home, "rm", "--stop", "--force", *changed)
    file(home).write_text(json.dumps(whole, indent=2))
    run(home, "up", "--detach", "--no-build", "--no-recreate", "--remove-orphans")


def _content(project: str, image: str, added: Sequence[str], ports: Sequence[int]) -> Any:
    """It holds no setting, so that none replaces a container."""
    model = yaml.safe_load((assets.DOCKER / "compose.yaml").read_bytes())["services"]
    services = {name: model[name] for name in (MASTER, CLIENT, GATEWAY)}
    for name in added:
        services[name] = json.loads(json.dumps(model[MODEL_WORKER]).replace(MODEL_WORKER, name))
    if SECOND_MASTER in added:  # so that both masters stop after the workers
        services[MASTER]["depends_on"] = [SECOND_MASTER]
        del services[SECOND_MASTER]["depends_on"]
    for name, service in services.items():
        service.pop("build", None)
        service |= {"image": image, "container_name": f"{project}-{name}", "command": [IDLE]}
        service |= {"environment": {}, "healthcheck": {"disable": True}}
    services[GATEWAY]["ports"] = [f"127.0.0.1:{port}:{port}" for port in ports]
    return {
        "name": project,
        "services": services,
        "networks": {"default": {"name": project}},
        "volumes": dict.fromkeys([MASTER, *added, CLIENT, "packages"]),
    }


def require() -> None:
    if not shutil.which("docker"):
        raise LabError("There is no docker command. Install Docker Desktop or Docker Engine")
    failure = "Docker has no Compose. Install its compose plug-in:"
    programs.run(["docker", "compose", "version"], failure=failure)


def run(home: Home, *arguments: str) -> None:
    failure = f"docker compose {arguments[0]} failed:"
    programs.run(["docker", "compose", "--file", file(home), *arguments], failure=failure)
