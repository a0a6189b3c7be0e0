import shutil
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.errors import LabError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write one file from which the kit and your add-ons install with no network."""
    from hadoop_lab.cluster.base.cache import Cache
    from hadoop_lab.cluster.install import bundle
    from hadoop_lab.cluster.plan.home import Home
    from hadoop_lab.cluster.plan.settings import Settings

    if file.exists():
        raise LabError(f"{file} already exists. Choose another name, or delete it first")
    if not file.parent.is_dir():
        raise LabError(f"There is no folder {file.parent}. Make it first")
    choices = Settings.load(Home()).effective
    cache = Cache(add_ons=choices.switched_on, release=choices.hadoop)
    bundle.ensure(cache)
    try:
        shutil.copyfile(cache.bundle, file)
    except OSError as fault:
        file.unlink(missing_ok=True)
        raise LabError(f"Could not write {file}: {fault.strerror}") from None
    added = "".join(f" --with {name}" for name in cache.add_ons)
    added += f" --hadoop {choices.hadoop}" * bool(choices.hadoop)
    output.progress(
        f"Wrote {file} ({file.stat().st_size / 1e6:.0f} MB). On each machine, run:\n"
        f"    python3 {file.name}\n    hlab up{added}\n"
        f"Where this release of hlab is installed already: hlab up --bundle {file.name}{added}"
    )
