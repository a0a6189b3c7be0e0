import contextlib
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from devtools import release
from devtools.bench import engines, forms, hosts, isolation, report
from devtools.bench.cases import CASES, ONCE
from devtools.bench.comparisons import GROUPS
from devtools.bench.contender import Contender, Kit
from devtools.bench.inputs import Inputs
from devtools.bench.stock import Stock
from devtools.bench.trial import Trial
from hadoop_lab import assets, output
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import bundle, steps
from hadoop_lab.errors import LabError

CONTENDERS: dict[str, Callable[[Path], Contender]] = {
    "kit": Kit,
    "kit-3": lambda root: Kit(root, "--workers=3"),
    "kit-engines": lambda root: Kit(root, *(f"--with={name}" for name in engines.NAMES)),
    "stock-engines": engines.StockWithEngines,
    "ssh": forms.OnHosts,
    "stock-3": lambda root: Stock(root, workers=3),
    "tuned": lambda root: Stock(root, tuned=True),
    "synced": lambda root: Stock(root, synced=True),
    "stock": Stock,
}
ROWS = [row for rows in GROUPS.values() for row in rows]
CHOICES = list(dict.fromkeys([*GROUPS, *(row.case for row in ROWS)]))


@click.command()
@click.argument("chosen", nargs=-1, type=click.Choice(CHOICES), metavar="[GROUP or CASE]...")
@click.option("--repeats", default=3, show_default=True, help="Runs of each case, for its median.")
@click.option(
    "--patience",
    default=40,
    show_default=True,
    help="Do not repeat a case whose first run takes longer than this many seconds.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    default=assets.ROOT.parent / "shared" / "data",
    envvar="HLAB_TEST_DATA",
    help="The folder of the test data.",
)
@click.option(
    "--skip", multiple=True, metavar="CASE", help="Leave out the rows that need this case."
)
@click.option("--chart", type=Path, help="Also draw the ratios into this picture file.")
def main(
    chosen: tuple[str, ...],
    repeats: int,
    patience: int,
    data: Path,
    skip: tuple[str, ...],
    chart: Path | None,
) -> None:
    """Time the kit beside stock Hadoop. The groups are small, engines, workers, commands, idle,
    files, large, grading, transfer, daemons, hosts (needs root and sshd), docker and scale.
    With no names, all but the last three run. HLAB_TEST_HADOOP=3 times both on Hadoop 3."""
    chosen = chosen or tuple(name for name in GROUPS if name not in ("hosts", "docker", "scale"))
    rows = [row for name, them in GROUPS.items() for row in them if {name, row.case} & set(chosen)]
    rows = [row for row in rows if not any(case in skip for _, case in row.needs)]
    wanted = {key for row in rows for key in row.needs}
    samples: dict[tuple[str, str], list[float]] = {}
    faults: list[str] = []
    outputs: dict[str, set[str]] = {}

    def measure(name: str, make: Callable[[Path], Contender], inputs: Inputs) -> None:
        if not (cases := [case for case in CASES if (name, case) in wanted]):
            return
        root = inputs.folder.with_name(name)
        with contextlib.closing(make(root)) as cluster:
            cluster.start()
            trial = Trial(cluster, inputs, outputs)
            for case in cases:
                try:
                    figures = samples[name, case] = _sample(trial, case, repeats, patience)
                    output.progress(f"{name} {case}: {' '.join(f'{f:.3f}' for f in figures)}")
                except LabError as fault:  # the other cases are still worth their time
                    output.error(f"{name} {case}: {fault}")
                    faults.append(f"{name} {case} failed; see above")
        shutil.rmtree(root, ignore_errors=True)

    on_hosts = wanted & {("kit", case) for case in hosts.CASES}
    if not isolation.is_inside():
        has_engines = any(case in engines.NAMES for _, case in wanted)
        steps.ensure_all(
            Cache(add_ons=engines.NAMES if has_engines else (), release=release.CHOSEN)
        )
        if on_hosts or ("ssh", "books") in wanted:
            bundle.ensure(Cache(release=release.CHOSEN))
        # Its image and its published ports need the machine's own network.
        with tempfile.TemporaryDirectory(prefix="hlab-bench-") as folder:
            measure("docker", forms.InDocker, Inputs(data, Path(folder, "inputs")))
    samples, faults, outputs = isolation.enter_loopback_only_network((samples, faults, outputs))

    with tempfile.TemporaryDirectory(prefix="hlab-bench-") as folder:
        inputs = Inputs(data, Path(folder, "inputs"))
        for name, make in CONTENDERS.items():
            try:
                measure(name, make, inputs)
            except LabError as fault:  # so are the other contenders
                output.error(f"{name}: {fault}")
                faults.append(f"{name} failed; see above")
        if on_hosts:
            samples |= {("kit", case): [it] for case, it in hosts.measure(inputs).items()}

    rows = [row for row in rows if samples.keys() >= row.needs]
    output.result(report.table(rows, samples))
    if chart:
        report.chart(rows, samples, chart)
    faults += [f"Outputs on {name} differ: {it}" for name, it in outputs.items() if len(it) > 1]
    if faults:
        raise LabError(*faults)
    output.progress(f"Every job on the same input wrote the same records ({', '.join(outputs)}).")


def _sample(trial: Trial, case: str, repeats: int, patience: int) -> list[float]:
    started = time.monotonic()
    first = CASES[case](trial)
    more = repeats - 1 if time.monotonic() - started < patience and case not in ONCE else 0
    return [first, *(CASES[case](trial) for _ in range(more))]


try:
    main(prog_name="scripts/bench")
except LabError as fault:
    raise SystemExit(f"error: {fault}") from None
