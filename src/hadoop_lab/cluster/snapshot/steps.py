"""Saving and restoring. Both stop the cluster, which is what makes the copy consistent."""

import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster import applications, control, facts, local
from hadoop_lab.cluster.config import addresses, workers
from hadoop_lab.cluster.config.daemon_plans import DATA_DIRS
from hadoop_lab.cluster.config.settings import Settings
from hadoop_lab.cluster.home import Home
from hadoop_lab.cluster.locking import exclusive
from hadoop_lab.cluster.node import hdfs_command, health, leases, lifecycle, replication, web
from hadoop_lab.cluster.node.storage import NAME_DIRS
from hadoop_lab.cluster.node.waiting import wait_until
from hadoop_lab.cluster.snapshot import archive, journal
from hadoop_lab.cluster.snapshot import settings as snapshot_settings
from hadoop_lab.errors import LabError

# A name and versions. An address or one of pip's options could bring the maker's own code.
PLAIN_PACKAGE = re.compile(r"\w[\w.-]*(\[[\w,-]+\])?([<>=!~]=?[\w.*]+,?)*(?<!\.whl)", re.ASCII)
QUIET_SECONDS = 5  # a job's logs are still being written just after it ends


def save(home: Home, file: Path) -> None:
    if file.exists():
        raise LabError(f"{file} already exists. Choose another name, or delete it first")
    with control.turn(home):
        _require_one_machine(home)
        if not facts.holds_data(_folders(home)["namenode"]) or home.restore_journal.exists():
            raise LabError(f"There is no HDFS to save in {home.root}. First run: hlab up")
        _require_quiet(home)
        local.configure(home)
        home, settings = Home(home.root), Settings.load(home)
        travelling = snapshot_settings.travelling(settings.effective)
        manifest = archive.Manifest(home.plan["user"], travelling, settings.packages, {})
        was_running = local.down(home)
        try:
            archive.write(file, manifest, _folders(home))
        finally:
            if was_running:
                local.up(home, {}, None)


def restore(home: Home, file: Path, confirm: Callable[[], None]) -> None:
    with control.turn(home):
        _require_one_machine(home)
        size, free = archive.unpacked_size(file), shutil.disk_usage(home.root).free
        if size > free:
            raise LabError(
                f"{file} unpacks to {size >> 20:,} MB, and the disk of {home.root} has "
                f"{free >> 20:,} MB free. Free some space; nothing was changed"
            )
        manifest = archive.verify(file)
        if home.settings_file.exists():
            confirm()
        if home.restore_journal.exists():
            local.undo_restore(home)
        local.configure(Home(home.root))
        home = Home(home.root)
        was_running = local.down(home)
        taken, left_out = snapshot_settings.trusted(manifest.choices, Settings.load(home).effective)
        journal.begin(home)
        try:
            _replace(home, file, replace(manifest, choices=taken))
        except (LabError, OSError) as fault:
            local.undo_restore(Home(home.root))
            if was_running:
                local.up(Home(home.root), {}, None)
            raise LabError(f"The restore failed, and the cluster is as it was: {fault}") from None
        journal.close(home)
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


def _replace(before: Home, file: Path, manifest: archive.Manifest) -> None:
    settings = Settings.load(before)
    inventory, overrides = map(snapshot_settings.staying, (settings.inventory, settings.overrides))
    replace(settings, inventory=inventory, overrides=overrides.under(manifest.choices)).save(before)
    local.configure(before)
    home = Home(before.root)
    folders = _folders(home)
    if extra := manifest.parts - folders.keys():
        raise LabError(f"It has more DataNode folders than {DATA_DIRS} lists here: {min(extra)}")
    every = [*before.plan["all_storage"], *home.plan["all_storage"]]
    journal.set_aside(home, {*map(Path, every), *home.storage.glob("datanode-*")})
    archive.unpack(file, manifest, folders)
    home.storage.mkdir(exist_ok=True)
    (home.storage / replication.RECORD).write_text(f"{home.plan['workers']}\n")
    with exclusive(home.run):
        local.start(home)
    _hand_over(home, manifest.user)


def _hand_over(home: Home, former: str) -> None:
    """Relative paths lead to the user's home, so the maker's becomes this user's."""
    client, user = web.webhdfs(home), home.plan["user"]
    if former != user and client.status(f"/user/{former}", strict=False) and not client.list("."):
        client.delete(f"/user/{user}")
        client.rename(f"/user/{former}", f"/user/{user}")
        hdfs_command.run(home, "dfs", "-chown", "-R", user, f"/user/{user}")
        output.progress(f"/user/{former} is now your home, /user/{user}")


def _folders(home: Home) -> dict[str, Path]:
    """By their names in the archive. The NameNode fills its further folders from the first."""
    values = home.plan["properties"]
    if "dfs.namenode.edits.dir" in values:
        raise LabError(
            "A snapshot needs the edit log beside the image: dfs.namenode.edits.dir is set"
        )
    folders = {"namenode": Path(home.plan["storage"][NAME_DIRS][0])}
    for worker in range(1, home.plan["workers"] + 1):
        listed = (values | workers.differences(worker, values))[DATA_DIRS]
        for volume, folder in enumerate(addresses.folders(DATA_DIRS, listed), start=1):
            folders[f"worker{worker}-volume{volume}"] = Path(folder)
    return folders


def _require_one_machine(home: Home) -> None:
    if (settings := Settings.load(home)).docker or settings.hosts:
        raise LabError(
            "Snapshots are for a cluster on this machine alone, outside Docker. "
            "Copy this one's files out with hdfs dfs -get, or hadoop distcp"
        )


def _require_quiet(home: Home) -> None:
    if not lifecycle.is_running(home) or health.examine(home, round_trip=False).problems:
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
