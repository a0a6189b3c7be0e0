"""The part of a host's plan that its add-ons add."""

from collections.abc import Sequence

from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.plan import daemon_plans, site_files
from hadoop_lab.cluster.plan.add_ons import AddOn
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.node_plan import NodePlan
from hadoop_lab.cluster.plan.topology import Host, Shape


def added_to(
    plan: NodePlan,
    added: Sequence[AddOn],
    shape: Shape,
    host: Host,
    home: Home,
    cache: Cache,
    code: Sequence[object],
) -> NodePlan:
    """`code` is whatever else restarts every daemon."""
    built = {it.name: str(cache.add_on(it.name)) for it in added}
    files = {name: file.properties for name, file in plan.site_files.items()}
    own, pages = dict(plan.daemons), dict(plan.pages)
    values: dict[str, str] = {}
    for add_on in (it for it in added if it.site_file):
        # Hadoop's own properties in its file are for it alone.
        its_own = site_files.values(files, [add_on.site_file])
        values |= {k: v for k, v in its_own.items() if k.startswith(tuple(add_on.prefixes))}
        its_code = [*code, built[add_on.name]]
        for name, it in daemon_plans.of_add_on(add_on, plan.properties | its_own, its_code).items():
            pages[name] = f"http://{shape.master}:{it.page_port}"
            own |= {name: it} if host.is_master else {}
    return plan._replace(
        properties=values | plan.properties,
        hdfs_folders=plan.hdfs_folders
        | {path: mode for it in added for path, mode in it.hdfs_folders.items()},
        daemons=own,
        pages=pages,
        page_ports=sorted({*plan.page_ports, *daemon_plans.ports_of(pages)}),
        add_ons=built,
        variables={
            name: text.format(**home.add_on_places(it.name))
            for it in added
            for name, text in it.variables.items()
        },
        launchers={script: it.name for it in added for script in it.scripts},
    )
