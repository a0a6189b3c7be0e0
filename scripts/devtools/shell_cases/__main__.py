import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from devtools import release
from devtools.bench import isolation
from devtools.shell_cases import suite
from devtools.shell_cases.replay import Replay
from hadoop_lab import output
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.plan.home import Home

REPORT_EVERY = 50


@click.command()
@click.argument("numbers", nargs=-1, type=int, metavar="[CASE NUMBER]...")
def main(numbers: tuple[int, ...]) -> None:
    """Replay testHDFSConf.xml. Exit 1 if a case passes in a plain JVM but not in the launcher."""
    steps.ensure_all(cache := Cache(release=release.CHOSEN))
    jar = suite.fetch(cache)
    cases = [case for case in suite.read_cases(jar) if case.number in numbers or not numbers]
    isolation.enter_loopback_only_network()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="hlab-cases-") as folder:
        home = Home(Path(folder, "home"))
        os.environ["HLAB_HOME"] = str(home.root)
        hlab = [sys.executable, "-m", "hadoop_lab"]
        try:
            # The cases expect -rm to say Deleted.
            subprocess.run(
                [*hlab, "up", *release.OPTIONS, "-Dfs.trash.interval=0"],
                stdout=sys.stderr,
                check=True,
            )
            subprocess.run([home.hadoop / "sbin" / "stop-yarn.sh"], stdout=sys.stderr, check=True)
            replay = Replay(home, jar)
            for case in cases:
                outcome, printed = replay.judge(case)
                outcomes[outcome] += 1
                if outcome != "passes":
                    output.result(f"{case.number} {outcome}: {case.description}")
                    output.progress(f"  expected {case.expectations}\n  printed {printed[:500]!r}")
                if outcomes.total() % REPORT_EVERY == 0:
                    output.progress(f"{outcomes.total()}/{len(cases)}")
        finally:
            subprocess.run([*hlab, "destroy", "--yes"], check=True)
    output.result("\n".join(f"{count:4} {outcome}" for outcome, count in outcomes.most_common()))
    sys.exit("fails only in the launcher" in outcomes)


main()
