"""Python 2 scripts and jobs: the advice, once followed, gives what Python 2 gave."""

import sys

import pytest

from hadoop_lab.conversion import python2
from tests.support import run
from tests.tutorials import STREAMING

LINES = "Été, b a!\nb 7\n"
HEAD = "# -*- coding: utf-8 -*-\nimport sys\n"
EACH = f"{HEAD}for line in sys.stdin:\n"
# Each with what Python 2.7 prints for LINES.
SCRIPTS = {
    "default encoding": (
        f"{HEAD}reload(sys)\nsys.setdefaultencoding('utf-8')\nfor line in sys.stdin:\n"
        "    word = line.decode('utf-8').split()[0].lower()\n"
        "    print '%s\\t%d' % (word.encode('utf-8'), len(word))\n",
        "été,\t4\nb\t1\n",
    ),
    "after lib2to3": (
        f"{HEAD}import importlib\nimportlib.reload(sys); sys.setdefaultencoding('utf8')\n"
        "for line in sys.stdin:\n    print(str(line, 'utf-8').split()[0], 1)\n",
        "Été, 1\nb 1\n",
    ),
    "alone in a block": (
        f"{HEAD}if True:\n    reload(sys)\n    sys.setdefaultencoding('utf8')\nprint 1,\nprint 2\n",
        "1 2\n",
    ),
    "tabs": (
        f"{EACH}\tif 'a' in line:\n            print('''x\n\ty''')\n        else:\n\t\tprint(2)\n",
        "x\n\ty\n2\n",
    ),
    "format after print": (f"{EACH}    print ('%s-%s') % (line.split()[1], 1)\n", "b-1\n7-1\n"),
    "division": (
        f"{EACH}    w = line.split()\n    n = 7\n    n /= len(w)\n"
        "    print w[len(w) / 2], n, 7 / float(2), (1 + 6) / 2 / 2.0\n",
        "b 2 3.5 1.5\n7 3 3.5 1.5\n",
    ),
    "true division": (
        "from __future__ import division\nfor n in xrange(1, 2):\n    print(n / 2)\n",
        "0.5\n",
    ),
    "punctuation": (
        "import string, sys\nfor line in sys.stdin:\n"
        "    print line.translate(None, string.punctuation).split()[-1],\n"
        "    print line.translate(string.maketrans('ab', 'AB'), 'b!').split()[-1],\n"
        "    print string.join(string.split(line)[1:], '+'), string.lowercase[:2]\n",
        "a A b+a! ab\n7 7 7 ab\n",
    ),
    "ascii only": (
        f"{EACH}    print line.decode('utf-8').encode('ascii', 'ignore').strip()\n"
        "    print unicode(line, errors='ignore').strip()\n",
        "t, b a!\nt, b a!\nb 7\nb 7\n",
    ),
    "a digest needs bytes": (
        "import hashlib\nprint hashlib.md5(u'a'.encode('utf-8')).hexdigest()[:6]\n",
        "0cc175\n",
    ),
    "cmp": (
        "d = {'a': 2, 'b': 1}\nprint sorted(d.iteritems(), lambda x, y: cmp(x[1], y[1]))\n"
        "k = d.keys()\nk.sort(cmp=cmp, key=d.get, reverse=True)\nprint k, map(len, k)\n",
        "[('b', 1), ('a', 2)]\n['a', 'b'] [1, 1]\n",
    ),
    "codecs and csv": (
        f"{HEAD}import codecs, csv\nsys.stdout = codecs.getwriter('utf8')(sys.stdout)\n"
        "rows = csv.reader(sys.stdin)\nrows.next()\nprint u'é' + rows.next()[0]\n",
        "éb 7\n",
    ),
}
PYTHON_3 = [
    "import sys\nfor line in sys.stdin.buffer:\n    print(line.decode(), 1 / 2)\n",
    "try:\n    xrange\nexcept NameError:\n    xrange = range\nprint(xrange(2))\n",
    "import sys\nif sys.version < '3':\n    reload(sys)\n    sys.setdefaultencoding('utf8')\n",
    "import six\nfrom functools import reduce\nfor file in six.iteritems({}):\n\treduce(file)\n",
    "string = 'a b'\nprint(string.split())\n",
    "for line in []\n    pass\n",
]
JOB = """import pydoop.mapreduce.api as api
import pydoop.mapreduce.pipes as pipes
from words import split

class Reader(api.RecordReader):
    def __init__(self, context):
        self.lines = iter([u'b a b'])
    def next(self):
\treturn 0, self.lines.next()
    def get_progress(self):
        return 0.0

class Mapper(api.Mapper):
    def map(self, context):
\tfor word, n in split(context.value.decode('utf-8')).iteritems():
            context.emit(word.encode('utf-8'), n)

class Reducer(api.Reducer):
    def reduce(self, context):
        context.emit(context.key, sum(context.values) / 2)

def __main__():
    pipes.run_task(pipes.Factory(Mapper, Reducer, record_reader_class=Reader))
"""
HELPER = (
    "def split(text):\n    print 'splitting'\n    return {w: text.count(w) for w in text.split()}\n"
)
PYDOOP_1 = """from pydoop.pipes import Mapper, Reducer, Factory, runTask

class M(Mapper):
    def map(self, context):
        for word in context.getInputValue().split():
            context.emit(word, "1")
            context.incrementCounter(context.getCounter("mine", "words"), 1)

class R(Reducer):
    def reduce(self, context):
        total = 0
        while context.nextValue():
            total += int(context.getInputValue())

        context.emit(context.getInputKey(), str(total))

if __name__ == "__main__":
    runTask(Factory(M, R))
"""


def cure(stderr):
    return stderr.rpartition("To change them all: ")[2].splitlines()[0]


@pytest.mark.parametrize(("source", "printed"), SCRIPTS.values(), ids=SCRIPTS)
def test_a_converted_script_prints_what_python_2_did(installed, tmp_path, source, printed):
    (script := tmp_path / "m.py").write_text(source)
    installed.hlab("convert", script)
    assert run(sys.executable, "-Xutf8", script, input=LINES).stdout == printed
    assert python2.advice(script) == "" and (tmp_path / "m.py.bak").read_text() == source


@pytest.mark.parametrize("source", PYTHON_3)
def test_python_3_gets_no_advice(installed, tmp_path, source):
    (script := tmp_path / "m.py").write_text(source)
    ran = installed.hlab("convert", script, check=False)
    assert "already Python 3" in ran.stdout or "does not compile" in ran.stderr
    assert script.read_text() == source


def test_one_command_cures_every_script_of_a_streaming_job(lab, sh, tmp_path):
    (tmp_path / "m.py").write_text(SCRIPTS["after lib2to3"][0])
    (tmp_path / "m.py.bak").write_text("the original")
    (tmp_path / "r.py").write_text(f"{EACH}    for n in xrange(1): print(line.split()[0])\n")
    lab.hdfs.write(f"{sh.folder}/in", LINES.encode())
    typed = f"{STREAMING} -mapper m.py -reducer r.py -input $D/in -output $D/out"
    refused = sh(typed, check=False)
    assert refused.returncode == 1 and lab.hdfs.list(sh.folder) == ["in"]
    assert "sys.setdefaultencoding('utf8')\n    (delete it)" in refused.stderr
    sh(f"{cure(refused.stderr)}\n{typed}")
    assert lab.read_parts(f"{sh.folder}/out") == ["b\t\nÉté,\t\n".encode()]
    assert (tmp_path / "m.py.bak").read_text() == "the original"


def test_one_command_cures_a_pydoop_job_and_its_module(sh, tmp_path):
    (tmp_path / "job.py").write_text(JOB)
    (tmp_path / "words.py").write_text(HELPER)
    (tmp_path / "in").write_text("unread\n")
    refused = sh("hlab run --local job.py in out", check=False)
    assert "job.py is Python 2" in refused.stderr and "words.py is Python 2" in refused.stderr
    sh(f"{cure(refused.stderr)}\nhlab run --local job.py in out")
    assert sh("cat out/part-*").stdout == "a\t0\nb\t1\n"


def test_a_job_for_pydoop_1_is_converted_too(sh, tmp_path):
    (tmp_path / "job.py").write_text(PYDOOP_1)
    (tmp_path / "in").write_text("b a b\n")
    ran = sh("hlab convert job.py >&2; hlab run --local job.py in out; cat out/part-*")
    assert ran.stdout == "a\t1\nb\t2\n"
