"""Gives a checkout its hlab, on nothing but the standard library.

The locked packages go into HLAB_CACHE once; each checkout gets a small venv that sees them and its
own src/. Prints that venv's Python, and then "changed" if anything had to be made.
"""

import argparse
import importlib.util
import os
import shutil
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "src"))

from hadoop_lab.cluster.install import newer_python  # noqa: E402

newer_python.require(11)  # so Python 3.6 must be able to parse this file

from hadoop_lab import output  # noqa: E402
from hadoop_lab.cluster.base import folders, programs  # noqa: E402
from hadoop_lab.cluster.base.digests import fingerprint, sha256  # noqa: E402
from hadoop_lab.cluster.base.locking import exclusive  # noqa: E402
from hadoop_lab.cluster.install import shortcut  # noqa: E402
from hadoop_lab.errors import LabError  # noqa: E402

SITE_PACKAGES = "lib/python{}.{}/site-packages".format(*sys.version_info)
WHOLE = "hadoop-lab-whole"


def install_packages(folder: Path, lock: Path, cache: Path) -> None:
    output.progress(f"Installing hlab's packages into {folder}")
    venv.create(folder, symlinks=True, clear=True)
    with tempfile.TemporaryDirectory() as scratch:
        programs.run(
            [
                folder / "bin" / "python",
                "-m",
                "pip",
                "install",
                "--ignore-installed",
                "--no-deps",
                "--require-hashes",
                "--requirement",
                lock,
            ],
            env={"PIP_CACHE_DIR": str(cache / "pip")}
            | os.environ
            | {"PYTHONPATH": str(find_pip(Path(scratch))), "PIP_USER": "0"},
            failure="pip could not install hlab's packages. Check the network and pip's index-url:",
        )
    (folder / WHOLE).touch()


def find_pip(scratch: Path) -> Path:
    """A wheel or folder to run pip from. Debian's Python has none without python3-venv."""
    bundled, installed = map(importlib.util.find_spec, ("ensurepip", "pip"))
    places = [Path(bundled.origin).with_name("_bundled")] if bundled and bundled.origin else []
    # Distributions keep the wheel outside Python's own folders.
    places += map(Path, filter(None, [sysconfig.get_config_var("WHEEL_PKG_DIR")]))
    wheels = [wheel for place in places for wheel in sorted(place.glob("pip-*.whl"))]
    if wheels:
        return wheels[-1]
    if installed and installed.origin:
        (scratch / "pip").symlink_to(Path(installed.origin).parent)
        return scratch
    package = f"{Path(sys.executable).name}-pip"
    failure = f"{sys.executable} has no pip. Install your system's {package} package."
    if not shutil.which("apt-get"):
        raise LabError(failure)
    # With lists of its own, apt needs no root, and it knows the user's mirror.
    (scratch / "partial").mkdir()
    apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}", "-o", f"Dir::Cache={scratch}"]
    programs.run([*apt, "update"], failure=failure)
    programs.run([*apt, "download", "python3-pip-whl"], cwd=scratch, failure=failure)
    programs.run(["dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch], failure=failure)
    return next(scratch.rglob("pip-*.whl"))


def make_checkout_venv(folder: Path, packages: Path) -> None:
    venv.create(folder, symlinks=True, clear=True)
    shortcut.write(folder, SITE_PACKAGES, [CHECKOUT / "src", packages / SITE_PACKAGES])
    (folder / "packages").symlink_to(packages)
    (folder / WHOLE).touch()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", default="")
    parser.add_argument("--home", default="")
    parser.add_argument("--lock", default="hlab", choices=["hlab", "dev"])
    parser.add_argument("--link", action="store_true", help="put hlab on the user's PATH")
    parser.add_argument("--check", action="store_true", help="change nothing")
    chosen = parser.parse_args()
    cache = folders.folder("HLAB_CACHE", chosen.cache)
    named = {"HLAB_HOME": folders.folder("HLAB_HOME", chosen.home), "HLAB_CACHE": cache}
    faults = list(filter(None, map(folders.path_fault, named, map(str, named.values()))))
    if faults:
        raise LabError(*faults)

    lock = CHECKOUT / "locks" / f"{chosen.lock}.txt"
    packages = cache / f"{chosen.lock}-{fingerprint(sha256(lock), sys.base_prefix, SITE_PACKAGES)}"
    own = cache / f"checkout-{fingerprint(str(CHECKOUT), str(packages))}"
    changed = not ((packages / WHOLE).exists() and (own / WHOLE).exists())
    if changed and not chosen.check:
        cache.mkdir(parents=True, exist_ok=True)
        with exclusive(cache):
            if not (packages / WHOLE).exists():
                install_packages(packages, lock, cache)
            if not (own / WHOLE).exists():
                make_checkout_venv(own, packages)
    output.result("" if changed and chosen.check else str(own / "bin" / "python"))
    if (chosen.link and shortcut.put_on_path(own)) or changed:
        output.result("changed")


if __name__ == "__main__":
    try:
        main()
    except (LabError, PermissionError) as error:
        output.error(str(error))
        sys.exit(1)
