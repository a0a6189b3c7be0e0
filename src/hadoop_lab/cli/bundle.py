import shutil
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.errors import LabError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write one file from which the kit installs with no network."""
    from hadoop_lab.cluster.base.cache import Cache
    from hadoop_lab.cluster.install import bundle

    if file.exists():
        raise LabError(f"{file} already exists. Choose another name, or delete it first")
    if not file.parent.is_dir():
        raise LabError(f"There is no folder {file.parent}. Make it first")
    cache = Cache()
    bundle.ensure(cache)
    try:
        shutil.copyfile(cache.bundle, file)
    except OSError as fault:
        file.unlink(missing_ok=True)
        raise LabError(f"Could not write {file}: {fault.strerror}") from None
    output.progress(
        f"Wrote {file} ({file.stat().st_size / 1e6:.0f} MB). On each machine, run:\n"
        f"    python3 {file.name}\n    hlab up\n"
        f"Where this release of hlab is installed already: hlab up --bundle {file.name}"
    )
