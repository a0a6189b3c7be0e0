"""Jobs in cells. One kernel runs them all, and each test reads what some of its cells showed."""

import re

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.install.runtime import SITE_PACKAGES
from hadoop_lab.commands.add_ons import jupyter
from tests.add_ons import notebooks
from tests.support import CHECKOUT, Lab, run

pytestmark = pytest.mark.slow

CELLS = {
    "imports": """\
import collections, dataclasses, enum, functools, glob, os, threading
from random import random
from sys import stderr
from pydoop.mapreduce import api, pipes
from hadoop_lab import flow, notebook
import helper
from tools.shout import shout
def run(job, output, **options):
    return notebook.run(job, "file:in", f"{folder}/{output}", report=False, **options)""",
    "definitions": """\
STOP_FILE, FACTOR = "stop.txt", 1
Word = collections.namedtuple("Word", "size text")
class Kind(enum.Enum):
    NOUN = 1
@dataclasses.dataclass
class Tally:
    count: int
    kind: Kind = Kind.NOUN
@functools.lru_cache(maxsize=5)
def size(word):
    return 1 + size(word[1:]) if word else 0
open("private.txt").close()
class Words(api.Mapper):
    @functools.cached_property
    def stop(self):
        names = [STOP_FILE, *glob.glob("lists/*.txt")]
        return {word for name in names for word in open(name).read().split()}
    def map(self, context):
        print("a line", file=stderr)
        for word in set(helper.split(context.value)) - self.stop:
            context.emit(Word(size(word), shout(word)), Tally(FACTOR + self.extra))
class Sum(api.Reducer):
    def reduce(self, context):
        context.emit(context.key.text, sum(it.count for it in context.values))""",
    "changed_later": """\
FACTOR, Words.extra = 10, 5
def __main__():
    pipes.run_task(pipes.Factory(Words, Sum))
result = run(__main__, "a b", reducers=2)
print(sorted(result.records), result.count("MAP_INPUT_RECORDS"), list(result.parts))""",
    "sent": """\
class Look(api.Mapper):
    def map(self, context):
        context.emit(random(), " ".join(os.popen("ls").read().split()) + context.job_conf["x"])
class Seeing(Look, Words): pass
seen = run(pipes.Factory(Seeing), "seen", D={"x": True}, file=["extra.txt"]).records
print(len({number for number, _ in seen}), seen[0][1])""",
    "options": """\
LOUD = flow.Option("is-loud", True, "")
def steps(job):
    job.write_records([("<b>$x$</b>", LOUD.value)])
print(notebook.run(steps, "in", "local out", local=True, is_loud=False).lines)""",
    "compressed": """\
compress = {"mapreduce.output.fileoutputformat.compress": True}
print(run("wordcount", "packed", D=compress).lines)""",
    "avro": """\
def steps(job):
    job.write(job.step(job.input, Lines), flow.Avro({"key": str, "value": int}))
class Lines(api.Mapper):
    def map(self, context):
        context.emit(context.value, 1)
notebook.run(steps, "in", "avro", local=True)""",
    "exists": 'run(__main__, "a b")',
    "unknown_option": 'run(__main__, "other", reducer=2)',
    "no_job": 'run(Words, "other")',
    "run_task": "__main__()",
    "lock": """\
LOCK = threading.Lock()
def locked():
    return LOCK
class Locking(api.Mapper):
    def map(self, context):
        context.emit(locked(), FACTOR)
run(pipes.Factory(Locking), "other")""",
    "helper": "def fail(value):\n    return int(value)",
    "in_steps": 'def steps(job):\n    fail("one")\nrun(steps, "other")',
    "jupyters_package": """\
import zmq
run(lambda job: zmq, "other")""",
    "fork_and_hdfs": """\
import multiprocessing
(child := multiprocessing.Process(target=print, args=["from a fork"])).start()
child.join()
from pydoop import hdfs
print(hdfs.load(f"{folder}/a b/_SUCCESS"))""",
    "missing_file": 'run(lambda job: open("absent.txt"), "other")',
    "back_end": '!echo "<$MPLBACKEND>"',
    "pip": """\
import importlib, subprocess
subprocess.run(["hlab", "pip", "install", "tabulate"], check=True, capture_output=True)
importlib.invalidate_caches()
from tabulate import tabulate
run(lambda job: job.write_records([(tabulate([[7]], tablefmt="plain"), 1)]), "pip")""",
    "spark": """\
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
print(spark.sparkContext.master, spark.sparkContext.range(5).map(lambda n: n * FACTOR).sum())
spark.stop()""",
}
FILES = {
    "in/one.txt": "the tide and a gull\n",
    "in/two.txt": "the tide\n",
    "stop.txt": "the",
    "lists/more.txt": "and a",
    "private.txt": "",
    "extra.txt": "",
    "helper.py": "def split(line):\n    return line.split()\n",
    "tools/shout.py": "def shout(word):\n    return word.upper()\n",
}


@pytest.fixture(scope="module")
def shown(added, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    cells = {"folder": f"folder = {added.new_folder()!r}", **CELLS}
    texts = dict(zip(cells, notebooks.execute(added, folder, *cells.values()), strict=True))
    added.hlab("pip", "uninstall", "tabulate")
    print(*texts.values(), sep="\n-----\n")
    return texts | {"file": (folder / "cells.ipynb").read_text()}


def test_a_job_gets_what_the_kernel_has_now(shown):
    expected = "[('GULL', '15'), ('TIDE', '30')] 2 ['part-r-00000', 'part-r-00001']\n"
    assert shown["changed_later"].endswith(expected)


def test_each_task_has_its_own_random_numbers_and_only_the_files_that_it_needs(shown):
    count, *names = shown["sent"].splitlines()[-1].removesuffix("true").split()
    assert count == "2"
    assert {"extra.txt", "helper.py", "lists", "stop.txt", "tools"} <= set(names)
    assert not {"private.txt", "in", "cells.ipynb"} & set(names)


def test_an_output_is_shown_as_text(shown):
    assert shown["options"].endswith("['<b>$x$</b>\\tFalse']\n")
    assert "&lt;b&gt;$x$&lt;/b&gt;" in shown["file"]
    assert "has no lines: it is not text but an Avro file" in shown["avro"]
    assert shown["compressed"].endswith("['a\\t1', 'and\\t1', 'gull\\t1', 'the\\t2', 'tide\\t2']\n")


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("exists", "overwrite=True"),
        ("unknown_option", "--reducer=2. See: help(notebook.run)"),
        ("no_job", "pipes.Factory(Mapper, Reducer)"),
        ("run_task", "notebook.run("),
        ("lock", "The job uses `LOCK`"),
        ("missing_file", 'file="PATH"'),
        ("jupyters_package", "hlab pip install"),
    ],
)
def test_a_slip_gets_its_cure_and_none_of_the_kits_frames(shown, cell, words):
    assert words in shown[cell]
    assert not re.search("hadoop_lab/|IPython/|hlab-notebook-", shown[cell])


def test_a_traceback_names_each_cell(shown):
    numbers = [list(shown).index(name) + 1 for name in ("in_steps", "helper")]
    frames = re.findall(r'File "cell-(\d+).py", line 2, in \w+\n +(.*)', shown["in_steps"])
    assert frames == list(zip(map(str, numbers), ['fail("one")', "return int(value)"], strict=True))


def test_the_kernel_has_pydoop_added_packages_and_spark(shown):
    assert {"from a fork", "b''"} <= {*shown["fork_and_hdfs"].splitlines()}
    assert shown["back_end"].strip() == "<>"
    assert shown["pip"].endswith("7\t1\n")
    assert "yarn 100\n" in shown["spark"]


def test_the_lines_for_a_hosted_notebook(added, tmp_path):
    """Its kernel is another Python's, with neither the kit nor its variables."""
    page = (CHECKOUT / "docs" / "notebooks.md").read_text().partition("## Other kernels")[2]
    page = page.replace("!hlab up", f"!hlab up --port-offset {free_offset()}")
    notebooks.write(tmp_path / "hosted.ipynb", *re.findall(r"(?s)```python\n(.*?)```", page))
    (tmp_path / "hadoop-lab").symlink_to(CHECKOUT)
    run(added.home.runtime / "bin" / "python", "-m", "venv", venv := tmp_path / "venv")
    (venv / SITE_PACKAGES / "jupyter.pth").write_text(str(jupyter.packages(added.home)))
    run(venv / "bin" / "pip", "install", "jinja2", "packaging", "psutil", "pygments", "six")
    own = Lab(tmp_path / "home")
    variables = own.env | {"PATH": f"{venv}/bin:/usr/bin:/bin"}
    execute = ["python", "-c", "from nbclient.cli import main; main()", "--inplace", "hosted.ipynb"]
    try:
        run(*execute, env=variables, cwd=tmp_path)
        assert own.read_parts("counts")  # the cluster outlives the kernel
    finally:
        own.hlab("destroy", "--yes")
    last = notebooks.shown(tmp_path / "hosted.ipynb")[-1]
    assert re.search(r"(?s)map 100% reduce 100%.*1 file, .*Its report", last)
