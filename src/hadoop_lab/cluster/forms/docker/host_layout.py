"""HLAB_HOME on the machine that controls containers: a plan, site files and launchers."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from distlib.scripts import ScriptMaker

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.forms.docker import CLIENT, conf_files
from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.node import files, layout
from hadoop_lab.cluster.plan import add_ons
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan

JAVA_TOOLS = ("java", "javac", "jar", "javap", "javadoc")
LAUNCHER = """\
from hadoop_lab.cluster.forms.docker.client import Client
from hadoop_lab.commands.remote.launch import main

main(Client({root!a}, {project!a}), {name!a})
"""


def write(home: Home, project: str, clients_plan: NodePlan, texts: Mapping[str, str]) -> None:
    """`texts` are the files in the client's HADOOP_CONF_DIR."""
    pages = clients_plan.pages.items()
    home.plan = clients_plan._replace(
        home=str(home.root),
        cache=str(Cache().root),
        variables={},
        built=clients_plan.built._replace(hlab_python=sys.executable),
        pages={name: url and f"http://localhost:{urlsplit(url).port}" for name, url in pages},
        members={name: it | {"address": ""} for name, it in clients_plan.members.items()},
    )
    conf_files.write({home.conf / name: text for name, text in texts.items()})
    conf_files.record(home).write_text(json.dumps(texts))
    conf_files.write({home.hdfscli_conf: layout.hdfscli_settings(home)})
    _script(home.hlab, "from hadoop_lab.cli import main\n\nmain()\n")
    for path in (
        *(home.hadoop / part / name for part, names in layout.LAUNCHERS.items() for name in names),
        *(
            home.hadoop / "bin" / it
            for a in add_ons.named(clients_plan.add_ons)
            for it in a.launchers
        ),
        *(home.java_home / "bin" / name for name in JAVA_TOOLS),
        *map(home.job_python.with_name, ("python", "python3", *layout.OVERLAY_SCRIPTS)),
    ):
        _script(path, LAUNCHER.format(root=str(home.root), project=project, name=path.name))
    conf_files.write({home.plan_file: home.plan.dumps()})


def copy_jars(cluster: Cluster) -> None:
    """For a shell to expand hadoop-streaming-*.jar, and for an editor to read."""
    home = cluster.home
    files.reconcile(layout.other_releases_jars(home))
    lacking = {
        it for it in layout.jar_links(Path(), home.share, home.plan.release) if not it.is_file()
    }
    if not lacking:
        return
    with cluster.copy_from(CLIENT, "hadoop/share", "hadoop") as archive:
        for member in archive:
            if (jar := home.share.parent / member.name) in lacking:
                content = archive.extractfile(member)
                conf_files.write_bytes(jar, content.read() if content else b"")


def _script(path: Path, program: str) -> None:
    """As pip makes a package's commands, and so on Windows an .exe."""
    maker = ScriptMaker(None, str(path.parent))
    maker.clobber, maker.variants, maker.script_template = True, {""}, program.replace("%", "%%")
    maker.make(f"{path.name} = unused:unused", {"interpreter_args": ["-P"]})
