"""Takes a seed from its case to its verdict."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from devtools.differential.case import Case
from devtools.differential.compare import Verdict, judge
from devtools.differential.plain import Plain
from devtools.differential.ways import Ways
from hadoop_lab.cluster.node import room
from hadoop_lab.local.testing import Cluster


@dataclass
class Suite:
    cluster: Cluster
    plain: Plain
    failures: Path  # a case that disagrees keeps its folder here

    def folder(self, case: Case) -> Path:
        return self.failures / f"seed-{case.seed}"

    def check(self, case: Case) -> Verdict:
        folder = self.folder(case)
        shutil.rmtree(folder, ignore_errors=True)
        verdict = judge(case, Ways(case, folder, self.cluster, self.plain).run_all())
        if verdict.faults:
            again = f"scripts/differential --seed {case.seed} --cases 1"
            (folder / "README.txt").write_text("\n".join([again, str(case), *verdict.faults, ""]))
        else:
            shutil.rmtree(folder)
        return verdict


@contextmanager
def open_suite(cluster: Cluster, failures: Path) -> Iterator[Suite]:
    with (
        TemporaryDirectory(prefix="hlab-plain-") as root,
        closing(Plain(Path(root), room.block_size(cluster.home))) as plain,
    ):
        yield Suite(cluster, plain, failures)
