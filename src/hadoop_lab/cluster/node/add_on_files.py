"""The links of a node's add-ons, and what an add-on leaves when it is switched off."""

import os
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab.cluster.node import files
from hadoop_lab.cluster.plan import add_ons
from hadoop_lab.cluster.plan.home import Home


def entries(home: Home) -> list[files.Entry]:
    links: dict[Path, Path | str] = {}
    for name, built in home.plan.add_ons.items():
        add_on, own = add_ons.known()[name], home.add_ons / name
        links[own / "built"] = built
        for script in add_on.scripts:
            for folder in (home.hadoop / "bin", own / "bin"):
                links[folder / script] = home.hadoop / "libexec" / "launcher"
        places = home.add_on_places(name)
        links |= {own / path: target.format(**places) for path, target in add_on.links.items()}
    return [files.link(path, target) for path, target in links.items()]


def leftovers(home: Home, former: Iterable[str], present: Iterable[str]) -> list[files.Entry]:
    """Never their storage, and their saved properties return with them."""
    paths = []
    for add_on in add_ons.named(sorted({*former} - {*present})):
        paths.append(home.add_ons / add_on.name)
        paths += [home.conf / add_on.site_file] * bool(add_on.site_file)
        for script in add_on.scripts:
            paths += [home.hadoop / "bin" / name for name in (script, f"{script}.exe")]
    return list(map(files.absent, paths))


def python_lines(home: Home, site_packages: Path) -> str:
    """For a .pth file. With the variables, so that no shell's Python runs one half set up."""
    lines = ""
    for add_on in (it for it in add_ons.named(home.plan.add_ons) if it.is_importable):
        lines += f"{os.path.relpath(home.add_ons / add_on.name, site_packages)}/built/python\n"
        for name in add_on.variables:
            lines += f"import os; os.environ.setdefault({name!a}, {home.plan.variables[name]!a})\n"
    return lines
