"""One cluster's Compose file: docker/compose.yaml, with its own workers, ports and names."""

import json
from collections.abc import Sequence
from pathlib import Path

import yaml

from hadoop_lab import assets
from hadoop_lab.cluster.forms.docker import engine, plans
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Choices

MODEL_WORKER = "worker1"


def file(home: Home) -> Path:
    return home.hadoop / "etc" / "compose.json"


def text(project: str, image: str, choices: Choices, ports: Sequence[int]) -> str:
    model = yaml.safe_load((assets.DOCKER / "compose.yaml").read_bytes())["services"]
    workers = plans.worker_names(choices)
    services = {name: model[name] for name in (plans.MASTER, plans.CLIENT, plans.GATEWAY)}
    for name in workers:
        services[name] = json.loads(json.dumps(model[MODEL_WORKER]).replace(MODEL_WORKER, name))
    for name, service in services.items():
        service.pop("build", None)
        service["image"], service["container_name"] = image, f"{project}-{name}"
        service["environment"] = plans.to_environment(choices)
    services[plans.GATEWAY]["ports"] = [f"127.0.0.1:{port}:{port}" for port in ports]
    whole = {
        "name": project,
        "services": services,
        "networks": {"default": {"name": project}},
        "volumes": dict.fromkeys([plans.MASTER, *workers, "packages"]),
    }
    # Compose would read a dollar sign in a property's value as one of its variables.
    return json.dumps(whole, indent=2).replace("$", "$$")


def run(home: Home, *arguments: str) -> None:
    failure = f"docker compose {arguments[0]} failed:"
    engine.docker("compose", "--file", str(file(home)), *arguments, failure=failure)
