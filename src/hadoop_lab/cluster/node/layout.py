"""Every folder, link and file of a node, in the layout that tutorials expect."""

import io
import os
import re
import shlex
import zipfile
from pathlib import Path
from urllib.parse import quote

from hadoop_lab.cluster.base.cache import AGENT_JAR, LAB_JAR, release_lock
from hadoop_lab.cluster.install.runtime import LIBHDFS, SITE_PACKAGES
from hadoop_lab.cluster.node import add_on_files, files, job_token, packages
from hadoop_lab.cluster.plan import releases, role_files
from hadoop_lab.cluster.plan.home import CLASS_PATH_JAR, JAR_FOLDERS, Home
from hadoop_lab.cluster.plan.node_plan import NodePlan

PYTEST_PLUGIN = "hadoop_lab.local.pytest_plugin"
LAUNCHERS = {
    "bin": ("hadoop", "hdfs", "yarn", "mapred", "pydoop", "pydoop3"),
    "sbin": (
        *(f"{verb}-{part}.sh" for verb in ("start", "stop") for part in ("dfs", "yarn", "all")),
        *(f"{part}-daemon.sh" for part in ("hadoop", "yarn", "mr-jobhistory")),
        *(f"{part}-daemons.sh" for part in ("hadoop", "yarn")),
    ),
}
# The runtime's own copies of these scripts would not see the cluster's added packages.
OVERLAY_SCRIPTS = {"pip": "pip", "pip3": "pip", "pytest": "pytest", "hdfscli": "hdfs"}


def entries(plan: NodePlan, settings: str, last: NodePlan | None) -> list[files.Entry]:
    home = Home(Path(plan.home))
    home.plan = plan
    own = [
        *map(files.folder, (home.logs, home.run, home.tmp)),
        files.link(home.runtime, plan.built.runtime),
        files.link(home.kit / "hadoop_lab", plan.built.package),
        files.file(home.hadoop / "libexec" / "launcher", role_files.LAUNCHER.read_text("utf-8")),
        *configuration(plan),
        *tools(home),
        *add_on_files.entries(home),
    ]
    return [
        files.folder(home.root, 0o700),
        # First: it marks the folder as the kit's, and holds any hand edits to the site files.
        files.file(home.settings_file, settings),
        *add_on_files.leftovers(home, last.add_ons if last else (), plan.add_ons),
        *with_folders(home, own),
        files.file(home.plan_file, plan.dumps()),  # last: it records that the rest is in place
    ]


def configuration(plan: NodePlan) -> list[files.Entry]:
    generated = role_files.site_files(plan) | role_files.node_files(plan)
    return [
        *(files.file(path, text) for path, text in generated.items()),
        *(files.file(path, text, keep=".*") for path, text in role_files.users_files(plan).items()),
    ]


def hdfscli_settings(home: Home) -> str:
    return (
        "[global]\ndefault.alias = lab\n\n[hdfscli.command]\nlog.disable = true\n\n"
        f"[lab.alias]\nurl = {';'.join(home.pair('namenode').values())}\nuser = {home.plan.user}\n"
    )


def jar_links(jars: Path, share: Path, release: str) -> dict[Path, Path]:
    return {
        share / jar["folder"] / jar["file"]: jars / jar["file"]
        for jar in release_lock(release)["jars"]
        if jar["folder"]
    }


def _release_links(home: Home, release: str) -> dict[Path, Path]:
    return jar_links(Path(home.plan.built.jars), home.share, release) | {
        home.share / "lab" / it: home.runtime / SITE_PACKAGES / "pydoop" / it
        for it in releases.named(release).pydoop_jars
    }


def other_releases_jars(home: Home) -> list[files.Entry]:
    each = {name: _release_links(home, name) for name in releases.RELEASES}
    own = each.pop(home.plan.release)
    return [files.absent(path) for links in each.values() for path in links if path not in own]


def unpack_web_pages(jars: Path, pages: Path, release: str) -> None:
    files.reconcile([_web_pages(jars, pages, release)])


def _web_pages(jars: Path, pages: Path, release: str) -> files.Entry:
    (jar,) = (jar for jar in release_lock(release)["jars"] if not jar["folder"])
    return files.unzipped(pages, jars / jar["file"])


def with_folders(home: Home, listed: list[files.Entry]) -> list[files.Entry]:
    parents = {parent for it in listed for parent in Path(it["path"]).parents}
    return [*map(files.folder, sorted(parents - {home.root, *home.root.parents})), *listed]


def tools(home: Home) -> list[files.Entry]:
    """The jars, the launchers and the jobs' Python."""
    blank = "x" * job_token.PASSWORD_BYTES
    any_token = re.escape(job_token.token_file(blank.encode()).decode())
    token = job_token.generate().decode(errors="surrogateescape")
    return [
        *other_releases_jars(home),
        *(files.link(path, target) for path, target in _links(home).items()),
        *(files.file(path, text) for path, text in _files(home).items()),
        files.file(home.job_token, token, keep=any_token.replace(blank, "." * len(blank))),
        _class_path_jar(home),
        _web_pages(Path(home.plan.built.jars), home.share / "hdfs" / "webapps", home.plan.release),
        # Users may add jars of their own, but a dead link on the class path is only a leftover.
        files.no_dead_links(home.share, "*.jar"),
    ]


def _class_path_jar(home: Home) -> files.Entry:
    links = sorted(_links(home).items())
    # By their real paths, as Java names the class path's own: Pydoop adds the same jars again.
    jars = [jar for part in JAR_FOLDERS for it, jar in links if it.parent == home.share / part]
    named = " ".join(["Class-Path: ../etc/hadoop/", *map(_url_as_java_writes_it, jars)])
    # A manifest's lines are short, and go on after a space.
    manifest = "\n ".join(named[start : start + 70] for start in range(0, len(named), 70)) + "\n"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as jar:
        jar.writestr(zipfile.ZipInfo("META-INF/MANIFEST.MF"), manifest, zipfile.ZIP_DEFLATED)
    text = content.getvalue().decode(errors="surrogateescape")
    exactly = "".join(f"\\x{byte:02x}" for byte in content.getvalue())  # and so never shown
    return files.file(home.hadoop / CLASS_PATH_JAR, text, keep=exactly)


def _url_as_java_writes_it(path: Path) -> str:
    escaped = quote(bytes(path), safe="/@+,()!$&'*:")
    return "file://" + re.sub("%..", lambda escape: escape[0].lower(), escaped)


def _links(home: Home) -> dict[Path, Path]:
    java = Path(home.plan.built.java)
    launcher = Path("..", "libexec", "launcher")
    return {
        **_release_links(home, home.plan.release),
        home.share / "lab" / LAB_JAR: java / LAB_JAR,
        home.hadoop / "lib" / AGENT_JAR: java / AGENT_JAR,
        home.hadoop / "lib" / "native" / LIBHDFS: home.runtime / "lib" / LIBHDFS,
        home.hadoop / "logs": home.logs,
        **{home.hadoop / f / name: launcher for f, names in LAUNCHERS.items() for name in names},
        home.job_python: home.runtime / "bin" / "python3.11",
        home.job_python.with_name("python3"): home.job_python,
        home.overlay / SITE_PACKAGES / "hadoop_lab": home.kit / "hadoop_lab",
    }


def _files(home: Home) -> dict[Path, str]:
    def script(python: str | Path, module: str) -> str:
        return f'#!/bin/sh\nexec {shlex.quote(os.fspath(python))} -P -m {module} "$@"\n'

    plugin = home.overlay / SITE_PACKAGES / "hlab_plugin-0.dist-info"
    return {
        home.hlab: script(home.plan.built.hlab_python, "hadoop_lab"),
        home.kit / "launch.py": "from hadoop_lab.commands.launch import main\n\nmain()\n",
        home.hdfscli_conf: hdfscli_settings(home),
        # A .pth file, not system-site-packages, which would also let in the user's ~/.local.
        home.overlay / "pyvenv.cfg": (
            f"home = {home.runtime / 'bin'}\ninclude-system-site-packages = false\n"
        ),
        home.overlay / SITE_PACKAGES / "pydoop-hook.pth": "import hadoop_lab.submit.pydoop_hook\n",
        # So that the jobs' own pytest finds the kit's plug-in.
        plugin / "METADATA": "Metadata-Version: 2.1\nName: hlab-plugin\nVersion: 0\n",
        plugin / "entry_points.txt": f"[pytest11]\n{PYTEST_PLUGIN} = {PYTEST_PLUGIN}\n",
        # In ASCII, since Python reads it in the locale's encoding.
        home.overlay / SITE_PACKAGES / "runtime.pth": (
            f"import site; site.addsitedir({str(packages.shipped(home))!a})\n"
            * (not home.plan.is_controller)
            + f"{os.path.relpath(home.runtime, home.overlay / SITE_PACKAGES)}/{SITE_PACKAGES}\n"
            + add_on_files.python_lines(home, home.overlay / SITE_PACKAGES)
        ),
        **{
            home.job_python.with_name(name): script(home.job_python, module)
            for name, module in OVERLAY_SCRIPTS.items()
        },
    }
