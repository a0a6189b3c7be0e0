"""HLAB_HOME on the machine that controls containers: a plan, and launchers that lead into them."""

import shlex
import sys
from pathlib import Path
from urllib.parse import urlsplit

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.forms.docker import plans
from hadoop_lab.cluster.node import layout
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan


def write(home: Home, project: str, clients_plan: NodePlan) -> None:
    pages = clients_plan.pages.items()
    plan = clients_plan._replace(
        docker=project,
        home=str(home.root),
        cache=str(Cache().root),
        pages={name: f"http://localhost:{urlsplit(url).port}" for name, url in pages},
    )
    home.plan_file.write_text(plan.dumps())
    python = shlex.join([sys.executable, "-P", "-m"])
    files = {
        home.hlab: f'#!/bin/sh\nexec {python} hadoop_lab "$@"\n',
        home.hdfscli_conf: layout.hdfscli_settings(Home(home.root)),
    }
    for name in layout.LAUNCHERS["bin"]:
        arguments = shlex.join(["hadoop_lab.commands.in_docker", str(home.root), name])
        files[home.hadoop / "bin" / name] = f'#!/bin/sh\nexec {python} {arguments} "$@"\n'
    layout.write_files(files)
    # These lead nowhere on this machine, but let a shell expand hadoop-streaming-*.jar.
    for link, jar in layout.jar_links(Path(plans.CACHE, "jars"), home.share).items():
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.is_symlink():
            link.symlink_to(jar)
