"""A Pydoop job, run as hlab run --local does."""

import json
import shutil
import sys
from pathlib import Path

from hadoop_lab.check.orders import Counters, Order
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit import driver, local_files
from hadoop_lab.submit.engine import Published
from hadoop_lab.submit.request import Request
from hadoop_lab.task import varying  # noqa: F401  (once, rather than in each task)

assert sys.platform == "linux"

from hadoop_lab.submit.leftovers import RunFolder  # noqa: E402
from hadoop_lab.submit.local.engine import LocalEngine  # noqa: E402


class _Engine(LocalEngine):
    def publish(self, folder: str, output: str) -> Published:
        """Before Linux 5.19, Landlock lets nothing be renamed into another folder."""
        shutil.move(local_files.to_path(folder), local_files.to_path(output))
        return Published([], [])


def run(order: Order, output: Path) -> Counters:
    home, counters = Home(), output.with_name("totals.json")
    home.tmp = output.with_name("tmp")
    request = Request(
        order.job,
        [*order.options, *order.inputs, str(output)],
        local=True,
        reducers=order.reducers,
        properties=order.properties,
        counters_file=str(counters),
        variation=(order.combines, order.value_order),
    )
    (own := home.tmp / "run").mkdir()  # not among those that are swept, as locks do nothing here
    folder = RunFolder(own)
    # The supervisor ends the engine's processes, and deletes its files.
    driver.run(request, _Engine(home, request, folder), folder.path)
    totals: Counters = json.loads(counters.read_bytes())
    return totals
