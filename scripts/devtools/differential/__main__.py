import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from devtools import release
from devtools.differential.compare import Verdict
from devtools.differential.generate import generate
from devtools.differential.suite import Suite, open_suite
from hadoop_lab import output
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.local.testing import Cluster

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@contextmanager
def _cluster(lent: Path | None) -> Iterator[Cluster]:
    if lent:
        Cluster(Home(lent)).hlab("up")
        yield Cluster(Home(lent))
        return
    with tempfile.TemporaryDirectory(prefix="hlab-differential-") as folder:
        scratch = Cluster(Home(Path(folder, "home")))
        try:
            scratch.hlab("up", *release.OPTIONS, "--port-offset", free_offset())
            yield Cluster(Home(scratch.home.root))
        finally:
            scratch.hlab("destroy", "--yes")


def _check(suite: Suite, seed: int) -> tuple[Verdict, str]:
    started, case = time.monotonic(), generate(seed)
    verdict = suite.check(case)
    word = "DIFFERS" if verdict.faults else "ok"
    notes = "".join(f" ({note})" for note in verdict.notes)
    lines = [f"{seed:5} {time.monotonic() - started:4.0f} s  {word:7} {case}{notes}"]
    if verdict.faults:
        lines += [*(fault[:400] for fault in verdict.faults), f"Kept in {suite.folder(case)}"]
    return verdict, "\n        ".join(lines)


@click.command()
@click.option("--seed", default=1, show_default=True, help="The first case's; the rest count up.")
@click.option("--cases", default=100, show_default=True)
@click.option("--only", multiple=True, type=int, help="Run this seed instead. Repeatable.")
@click.option("--parallel", default=3, show_default=True, help="How many cases run at once.")
@click.option("--home", type=_FOLDER, help="A cluster of yours; by default, a scratch one.")
@click.option("--keep", type=_FOLDER, help="Where failing cases stay; by default, a new folder.")
def main(
    seed: int, cases: int, only: tuple[int, ...], parallel: int, home: Path, keep: Path | None
) -> None:
    """Run generated jobs the kit's ways and on plain Hadoop, and compare their records."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    seeds = only or range(seed, seed + cases)
    failures = keep or Path(tempfile.mkdtemp(prefix="hlab-differences-"))
    verdicts: list[Verdict] = []
    with _cluster(home) as cluster, open_suite(cluster, failures) as suite:
        pool = ThreadPoolExecutor(parallel)
        try:
            for verdict, report in pool.map(partial(_check, suite), seeds):
                verdicts.append(verdict)
                output.result(report)
        except KeyboardInterrupt:
            output.result(f"Stopping after the running cases. Go on: --seed {seeds[len(verdicts)]}")
        finally:
            pool.shutdown(cancel_futures=True)
    differing = [number for number, it in zip(seeds, verdicts, strict=False) if it.faults]
    output.result(f"{len(verdicts) - len(differing)} agree, {len(differing)} differ")
    for note, count in Counter(note for it in verdicts for note in it.notes).items():
        output.result(f"{count} {note}")
    if differing:
        output.result(f"Again: scripts/differential {' '.join(f'--only {n}' for n in differing)}")
    elif not keep:
        failures.rmdir()
    sys.exit(1 if differing else 130 if len(verdicts) < len(seeds) else 0)


main(prog_name="scripts/differential")
