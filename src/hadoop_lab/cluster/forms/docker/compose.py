"""One cluster's Compose file: docker/compose.yaml, with its own workers, ports and names."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import yaml

from hadoop_lab import assets
from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.forms.docker import CLIENT, GATEWAY, IDLE, MASTER
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

MODEL_WORKER = "worker1"


def file(home: Home) -> Path:
    return home.hadoop / "etc" / "compose.json"


def text(project: str, image: str, workers: Sequence[str], ports: Sequence[int]) -> str:
    """It holds no setting, since Compose replaces a container whose entry has changed."""
    model = yaml.safe_load((assets.DOCKER / "compose.yaml").read_bytes())["services"]
    services = {name: model[name] for name in (MASTER, CLIENT, GATEWAY)}
    for name in workers:
        services[name] = json.loads(json.dumps(model[MODEL_WORKER]).replace(MODEL_WORKER, name))
    for name, service in services.items():
        service.pop("build", None)
        service |= {"image": image, "container_name": f"{project}-{name}", "command": [IDLE]}
        service |= {"environment": {}, "healthcheck": {"disable": True}}
    services[GATEWAY]["ports"] = [f"127.0.0.1:{port}:{port}" for port in ports]
    whole = {
        "name": project,
        "services": services,
        "networks": {"default": {"name": project}},
        "volumes": dict.fromkeys([MASTER, *workers, CLIENT, "packages"]),
    }
    return json.dumps(whole, indent=2)


def require() -> None:
    if not shutil.which("docker"):
        raise LabError("There is no docker command. Install Docker Desktop or Docker Engine")
    failure = "Docker has no Compose. Install its compose plug-in:"
    programs.run(["docker", "compose", "version"], failure=failure)


def run(home: Home, *arguments: str) -> None:
    failure = f"docker compose {arguments[0]} failed:"
    programs.run(["docker", "compose", "--file", file(home), *arguments], failure=failure)
