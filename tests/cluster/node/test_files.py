"""Each kind of drift is told by a check, and put right by the run after it."""

import json
import shutil
import sys
import zipfile

import pytest

from hadoop_lab.cluster.node import files
from tests.support import run


@pytest.fixture
def made(tmp_path):
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as archive:
        archive.writestr("pages/index.html", "<p>")
    root = tmp_path / "root"
    entries = [
        files.folder(root, 0o700),
        files.folder(root / "logs"),
        files.link(root / "link.jar", "script"),
        files.file(root / "script", "#!/bin/sh é\n"),
        files.file(root / "yours", "default\n", keep=".*"),
        files.unzipped(root / "pages", tmp_path / "pages.zip"),
        files.no_dead_links(root, "*.jar"),
    ]
    assert len(files.reconcile(entries)) == 7
    return root, entries


def tree(root):
    def content(path):
        return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()

    return {path: (path.lstat().st_mode, content(path)) for path in (root, *root.rglob("*"))}


def replaced(path, make):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    make(path)


@pytest.mark.parametrize(
    ("name", "drift"),
    [
        (".", lambda path: path.chmod(0o755)),
        ("logs", lambda path: path.rmdir()),
        ("logs", lambda path: replaced(path, lambda it: it.touch())),
        ("script", lambda path: path.write_bytes(b"\xff")),
        ("script", lambda path: path.chmod(0o644)),
        ("script", lambda path: path.unlink()),
        ("script", lambda path: replaced(path, lambda it: it.symlink_to("yours"))),
        ("link.jar", lambda path: replaced(path, lambda it: it.symlink_to("nowhere"))),
        ("link.jar", lambda path: replaced(path, lambda it: it.mkdir())),
        ("yours", lambda path: path.unlink()),
        ("yours", lambda path: path.chmod(0o000)),
        ("pages/index.html", lambda path: path.write_text("<b>")),
        ("dead.jar", lambda path: path.symlink_to("nowhere")),
    ],
)
def test_drift_is_predicted_and_repaired(made, name, drift):
    root, entries = made
    right = tree(root)
    drift(root / name)
    predicted = files.reconcile(entries, check=True)
    assert [change["path"] for change in predicted] == [str(root / name)]
    assert predicted[0]["before"] != predicted[0]["after"]
    assert files.reconcile(entries) == predicted
    assert tree(root) == right


def test_what_is_the_users_stays(made, tmp_path):
    root, entries = made
    (root / "yours").write_text("mine\n")
    (root / "added.jar").touch()
    replaced(root / "logs", lambda it: it.symlink_to(tmp_path))
    assert files.reconcile(entries) == []


def test_it_runs_as_a_program_without_the_kit(made):
    root, entries = made
    (root / "script").unlink()
    (change,) = json.loads(run(sys.executable, "-IS", "-", input=files.program(entries)).stdout)
    assert change["after"] == "a file of mode 0755\n#!/bin/sh é\n"
    assert (root / "script").exists()
