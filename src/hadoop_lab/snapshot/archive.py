"""The snapshot's file: a zip archive of storage folders, and a manifest with their checksums."""

import hashlib
import json
import os
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.cluster.plan.settings import Choices
from hadoop_lab.errors import LabError
from hadoop_lab.snapshot.folders import ADD_ON, SAVED, Folder

FORMAT = 2  # 1 has no add-ons, and only Hadoop 2
MANIFEST = "hadoop-lab-snapshot.json"
MANIFEST_LIMIT = 256 << 20
# No part of it can be .., so no name leads out of its storage folder.
MEMBER = re.compile(
    r"((namenode|worker\d+-volume\d+)/current|add-on-\w+/current/saved)(/\w[\w.-]{0,200}){1,16}",
    re.ASCII,
)
# Hadoop makes a folder's path of the block pool's name in a VERSION file, and deletes in there.
VERSION_LINE = re.compile(rb"#.*|(?!.*\.\.)[^/\\]*")
VERSION_LIMIT = 4096
USER = re.compile(r"\w[\w.@$\\-]*")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, OverflowError)
_NONSENSE = (ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class Manifest:
    user: str
    choices: Choices
    packages: list[str]
    files: dict[str, str]  # each member's sha256

    @property
    def parts(self) -> set[str]:
        return {name.partition("/")[0] for name in self.files}

    @property
    def workers(self) -> int:
        return max(
            (int(n) for it in self.parts for n in re.findall(r"^worker(\d+)", it)), default=1
        )


def write(file: Path, manifest: Manifest, cluster: Cluster, folders: Mapping[str, Folder]) -> None:
    """The file appears only once it is whole, and has been read back."""
    partial = file.with_name(f".{file.name}.part")
    sums = {}
    try:
        partial.touch(0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
            for part, folder in folders.items():
                top = f"current/{SAVED}" if part.startswith(ADD_ON) else "current"
                with cluster.copy_from(*folder, top) as arriving:
                    # Not the blocks that a DataNode keeps for a rollback.
                    for member in (it for it in arriving if "/previous/" not in it.name):
                        if member.isfile() and (source := arriving.extractfile(member)):
                            name = f"{part}/{member.name}"
                            with archive.open(name, "w", force_zip64=True) as sink:
                                sums[name] = _checksum(source, sink)
            entries = asdict(manifest) | {
                "format": FORMAT if manifest.choices.add_ons or manifest.choices.hadoop else 1,
                "files": sums,
            }
            archive.writestr(MANIFEST, json.dumps(entries, indent=1))
        verify(partial)
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.rename(file)
    except OSError as fault:
        raise LabError(f"Could not write {file}: {fault.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def unpacked_size(file: Path) -> int:
    try:
        with zipfile.ZipFile(file) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (*_DAMAGE, ValueError):
        raise LabError(f"{file} is not a whole hadoop-lab snapshot. Copy it again") from None


def verify(file: Path) -> Manifest:
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _manifest(file, archive)
            for name, expected in manifest.files.items():
                with archive.open(name) as member:
                    if _checksum(member) != expected:
                        raise ValueError(f"{name} differs from its checksum")
    except (*_DAMAGE, *_NONSENSE) as fault:
        raise LabError(
            f"{file} is not a whole hadoop-lab snapshot ({fault}). Copy it again"
        ) from None
    return manifest


def unpack(file: Path, manifest: Manifest, cluster: Cluster, folders: Mapping[str, Folder]) -> None:
    with zipfile.ZipFile(file) as archive:
        for part in manifest.parts:
            with cluster.copy_to(*folders[part]) as leaving:
                for name in (it for it in manifest.files if it.startswith(f"{part}/")):
                    member = tarfile.TarInfo(name.removeprefix(f"{part}/"))
                    member.size, member.mtime = archive.getinfo(name).file_size, time.time()
                    with archive.open(name) as content:
                        leaving.addfile(member, content)


def _checksum(source: IO[bytes], sink: IO[bytes] | None = None) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(1 << 20):
        digest.update(chunk)
        if sink:
            sink.write(chunk)
    return digest.hexdigest()


def _manifest(file: Path, archive: zipfile.ZipFile) -> Manifest:
    with archive.open(MANIFEST) as member:
        entries = json.loads(member.read(MANIFEST_LIMIT))
    if entries["format"] > FORMAT:
        raise LabError(
            f"{file} is in snapshot format {entries['format']}, from a newer hadoop-lab; "
            f"this one reads up to {FORMAT}. Upgrade hadoop-lab"
        )
    if odd := [name for name in entries["files"] if not MEMBER.fullmatch(name)]:
        raise ValueError(f"it holds {odd[0]!r}")
    if "namenode/current/VERSION" not in entries["files"]:
        raise ValueError("it has no NameNode")
    for name in entries["files"]:
        if name.endswith("/VERSION") and not _is_plain_version(archive, name):
            raise ValueError(f"{name} is not as Hadoop writes it")
    if not USER.fullmatch(entries["user"]):
        raise ValueError(f"its user is {entries['user']!r}")
    packages = list(map(str, entries["packages"]))
    return Manifest(
        str(entries["user"]), Choices.parse(entries["choices"]), packages, entries["files"]
    )


def _is_plain_version(archive: zipfile.ZipFile, name: str) -> bool:
    return archive.getinfo(name).file_size <= VERSION_LIMIT and all(
        map(VERSION_LINE.fullmatch, archive.read(name).splitlines())
    )
