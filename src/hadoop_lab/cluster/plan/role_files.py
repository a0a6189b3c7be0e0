"""The files that the hadoop_node role writes from a template and a plan."""

import shlex
from pathlib import Path

import jinja2

from hadoop_lab import assets
from hadoop_lab.cluster.plan import java_properties, workers_file
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan

ROLE = assets.ANSIBLE / "roles" / "hadoop_node"
LAUNCHER = ROLE / "files" / "launcher"
# The FairScheduler reloads it only if it was there when the ResourceManager started.
FAIR_QUEUES = "fair-scheduler.xml"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader([ROLE / "templates", assets.HADOOP_CONF]),
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["quote"] = shlex.quote
_TEMPLATES.filters["property_value"] = java_properties.escaped


def site_files(plan: NodePlan) -> dict[Path, str]:
    conf = Home(Path(plan.home)).conf
    texts = {
        conf / name: _render("site.xml" if name.endswith(".xml") else "site.properties", plan, name)
        for name in plan.site_files
    }
    # Tutorials copy this template over the file, which must change nothing.
    return texts | {conf / "mapred-site.xml.template": texts[conf / "mapred-site.xml"]}


def node_files(plan: NodePlan) -> dict[Path, str]:
    """Those that users do not edit, so that any difference is damage."""
    home = Home(Path(plan.home))
    texts = {file: _render(file.name, plan) for file in (home.supervisor_conf, home.addresses)}
    return texts | {home.conf / workers_file.NAME: workers_file.text(plan)}


def users_files(plan: NodePlan) -> dict[Path, str]:
    """Those that are written once, and are the user's from then on."""
    conf = Home(Path(plan.home)).conf
    names = ("hadoop-env.sh", "log4j.properties", "dfs.exclude", FAIR_QUEUES)
    return {conf / name: _render(name, plan) for name in names}


def _render(template: str, plan: NodePlan, item: str = "") -> str:
    return _TEMPLATES.get_template(f"{template}.j2").render(hlab_plan=plan, item=item)
