"""Saving and restoring. Both stop the cluster, which is what makes the copy consistent."""

import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster import forms
from hadoop_lab.cluster.base.locking import lock_home
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.interface import PYTHON, Cluster
from hadoop_lab.cluster.node import applications, hdfs_command, health, leases, web
from hadoop_lab.cluster.plan import releases
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.inventory import after_a_restore
from hadoop_lab.cluster.plan.node_plan import DATA_DIRS
from hadoop_lab.cluster.plan.settings import Settings
from hadoop_lab.cluster.plan.workers import MOST_ON_ONE_MACHINE
from hadoop_lab.errors import LabError
from hadoop_lab.snapshot import archive, folders, journal, on_node
from hadoop_lab.snapshot import settings as snapshot_settings

# A name and versions. An address or one of pip's options could bring the maker's own code.
PLAIN_PACKAGE = re.compile(r"\w[\w.-]*(\[[\w,-]+\])?([<>=!~]=?[\w.*]+,?)*(?<!\.whl)", re.ASCII)
QUIET_SECONDS = 5  # a job's logs are still being written just after it ends


def save(home: Home, file: Path) -> None:
    if file.exists():
        raise LabError(f"{file} already exists. Choose another name, or delete it first")
    with lock_home(home.root):
        no_hdfs = LabError(f"There is no HDFS to save in {home.root}. First run: hlab up")
        if not home.plan_file.exists() or home.restore_journal.exists():
            raise no_hdfs
        cluster = forms.cluster_in(home)
        if was_running := _is_running(cluster):
            _require_quiet(cluster.home)
        cluster.configure()
        try:
            places = folders.of(cluster)
            master, names = places["namenode"]
            if not cluster.run(master, ["sh", "-c", 'ls "$0/current" || true', names]):
                raise no_hdfs
            cluster.stop_whole()
            cluster.run(master, [*PYTHON, on_node.__name__, "save"])
            archive.write(file, _manifest(cluster.home), cluster, places)
        finally:
            cluster.start() if was_running else cluster.down()


def restore(home: Home, file: Path, confirm: Callable[[], None]) -> None:
    with lock_home(home.root):
        size, free = archive.unpacked_size(file), shutil.disk_usage(home.root).free
        if size > free:
            raise LabError(
                f"{file} unpacks to {size >> 20:,} MB, and the disk of {home.root} has "
                f"{free >> 20:,} MB free. Free some space; nothing was changed"
            )
        manifest = archive.verify(file)
        _require_same_release_under_ha(manifest, home)
        if home.settings_file.exists():
            confirm()
        journal.undo_if_cut_short(home)
        cluster = forms.cluster_in(home)
        was_running = home.plan_file.exists() and _is_running(cluster)
        cluster.configure()
        cluster.stop_whole()
        taken, left_out = snapshot_settings.trusted(manifest.choices, Settings.load(home).effective)
        journal.begin(cluster)
        try:
            _replace(cluster, file, replace(manifest, choices=taken))
        except (LabError, OSError) as fault:
            journal.undo(cluster)
            cluster.start() if was_running else cluster.down()
            raise LabError(f"The restore failed, and the cluster is as it was: {fault}") from None
        journal.close(cluster)
    _list_what_was_left_out(left_out, manifest, home)


def _require_same_release_under_ha(manifest: archive.Manifest, home: Home) -> None:
    own = Settings.load(home).effective
    saved, present = (releases.named(it.hadoop).name for it in (manifest.choices, own))
    if own.ha and saved != present:
        raise LabError(
            f"The snapshot is of Hadoop {saved} and this cluster runs {present}, and HDFS changes "
            "release with one NameNode. First: hlab up --no-ha. It can come back afterwards"
        )


def _manifest(home: Home) -> archive.Manifest:
    settings = Settings.load(home)
    workers = min(home.plan.workers, MOST_ON_ONE_MACHINE)  # an inventory's are in no setting
    choices = replace(settings.effective, workers=workers if workers > 1 else None)
    travelling = snapshot_settings.travelling(choices)
    return archive.Manifest(home.plan.user, travelling, settings.packages, {})


def _list_what_was_left_out(left_out: list[str], manifest: archive.Manifest, home: Home) -> None:
    if left_out:
        lines = "".join(f"\n  hlab up {option}" for option in left_out)
        output.progress(
            "These settings were not restored, since a setting can make Hadoop run code. "
            f"If you understand one and want it:{lines}"
        )
    lacking = [it for it in manifest.packages if it not in Settings.load(home).packages]
    if plain := list(filter(PLAIN_PACKAGE.fullmatch, lacking)):
        output.progress(
            "Its jobs had packages that you lack. Installing one runs its code; if you know them: "
            f"hlab pip install {shlex.join(plain)}"
        )
    if others := [it for it in lacking if it not in plain]:
        output.progress(f"It also names packages by file, address or option: {others!a}")


def _replace(cluster: Cluster, file: Path, manifest: archive.Manifest) -> None:
    journal.set_aside(cluster)
    settings = Settings.load(cluster.home)
    inventory, overrides = map(snapshot_settings.staying, (settings.inventory, settings.overrides))
    overrides = overrides.under(manifest.choices)
    hosts = after_a_restore(settings.hosts)
    replace(settings, inventory=inventory, overrides=overrides, hosts=hosts).save(cluster.home)
    cluster.configure()
    journal.set_aside(cluster)  # on the workers that it has brought
    places, workers = folders.of(cluster), cluster.home.plan.workers
    if manifest.workers > workers:
        raise LabError(
            f"It holds the blocks of {manifest.workers} workers, and this cluster has {workers}. "
            "Add hosts to the inventory's workers"
        )
    if extra := manifest.parts - places.keys():
        raise LabError(f"It has more DataNode folders than {DATA_DIRS} lists here: {min(extra)}")
    archive.unpack(file, manifest, cluster, places)
    record = [*PYTHON, on_node.__name__, "record", str(manifest.workers)]
    cluster.run(places["namenode"].node, record)
    cluster.start(is_restored=True)
    if cluster.home.plan.release != releases.named(manifest.choices.hadoop).name:
        hdfs_command.run(cluster.home, "dfsadmin", "-finalizeUpgrade")  # the file is the way back
    _hand_over(cluster.home, manifest.user)


@web.needing_answers()
def _hand_over(home: Home, former: str) -> None:
    """Relative paths lead to the user's home, so the maker's becomes this user's."""
    client, user = web.webhdfs(home), home.plan.user
    if former != user and client.status(f"/user/{former}", strict=False) and not client.list("."):
        client.delete(f"/user/{user}")
        client.rename(f"/user/{former}", f"/user/{user}")
        hdfs_command.run(home, "dfs", "-chown", "-R", user, f"/user/{user}")
        output.progress(f"/user/{former} is now your home, /user/{user}")


def _is_running(cluster: Cluster) -> bool:
    return any(it["state"] in ("running", "starting") for it in cluster.daemon_states().values())


def _require_quiet(home: Home) -> None:
    if health.examine(home, round_trip=False).problems:
        return
    leases.recover(home)
    if not wait_until(
        lambda: not applications.unfinished(home) and not leases.open_count(home),
        QUIET_SECONDS,
        0.2,
    ):
        raise LabError(
            "A job is running or a file is being written, and saving stops the cluster. "
            "Wait for it; see which: yarn application -list, hdfs dfsadmin -listOpenFiles"
        )
