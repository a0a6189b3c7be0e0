"""Only code that is known to keep nothing may share a process, or get smaller splits."""

import textwrap

import pytest

from hadoop_lab import assets
from hadoop_lab.submit.job_state import JobSource

MAPPER = type("Mapper", (), {})


def judged(tmp_path, top="", body="pass", more="", helper=""):
    (tmp_path / "helper.py").write_text(helper)
    (tmp_path / "job.py").write_text(
        f"from pydoop.mapreduce import api\n{top}\nclass Mapper(api.Mapper):\n"
        f"  def map(self, context):\n    {body}\n{textwrap.indent(more, '  ')}"
    )
    source = JobSource("job.py", {file.name: file for file in tmp_path.iterdir()})
    return source.keeps_nothing_in_its_process, source.keeps_nothing_between_records([MAPPER])


@pytest.mark.parametrize(
    "code",
    [
        {},
        {"top": "import re\nWORD = re.compile('a')\nPAIR = (1, -2.5)"},
        {"top": "import os", "body": "os.path.basename(context.value)"},
        {"top": "import helper", "helper": "def clean(word): return word.lower()"},
        {"top": "class Top(api.Reducer):\n  def close(self): self.best = 1"},
        {"body": "counts = {}; counts[context.value] = 1"},
    ],
)
def test_plain_code_keeps_nothing(tmp_path, code):
    assert judged(tmp_path, **code) == (True, True)


def test_the_librarys_word_count_keeps_nothing():
    source = JobSource("job.py", {"job.py": assets.JOBS / "wordcount/job.py"})
    assert source.keeps_nothing_between_records([MAPPER])


@pytest.mark.parametrize(
    "code",
    [
        {"body": "self.seen = True"},
        {"body": "context.emit(context.input_split.offset, 1)"},
        {"top": "def mapper(key, value, writer, conf): conf['mapreduce.task.partition']"},
        {"more": "def close(self): pass"},
        {"more": "def __init__(self, context): self.seen = set()"},
        {"more": "def __init__(self, context): self.seen = []"},
        {"more": "def __init__(self, context): context.emit('started', 1)"},
        {"top": "def mark(self): self.seen = 1", "body": "mark(self)"},
        {"top": "def run(self): self.seen = 1", "body": "run(self)"},
        {"top": "def mark(self):\n  step = self.seen = 1", "body": "mark(self)"},
    ],
)
def test_an_objects_own_state_needs_hadoops_splits(tmp_path, code):
    assert judged(tmp_path, **code) == (True, False)


@pytest.mark.parametrize(
    "code",
    [
        {"top": "SEEN = set()"},
        {"top": "SEEN = ([],)"},
        {"top": "SEEN = iter('abc')"},
        {"top": "import random"},
        {"top": "import numpy"},
        {"top": "import os", "body": "os.environ['A'] = 'b'"},
        {"top": "from os import environ"},
        {"top": "import helper", "helper": "SEEN = []"},
        {"top": "import functools\n@functools.cache\ndef seen(): return []"},
        {"top": "def seen(found=[]): return found"},
        {"top": "N = 0", "body": "global N; N += 1"},
        {"more": "seen = {}"},
        {"body": "Mapper.seen = 1"},
        {"top": "def main(): return type('Mapper', (), {'seen': []})"},
        {"body": "type(self).seen = 1"},
        {"body": "self.__class__.seen = 1"},
        {"body": "setattr(Mapper, 'seen', 1)"},
        {"body": "open('seen', 'a')"},
        {"more": "@classmethod\ndef mark(self): self.seen = 1"},
        {"top": "def main():\n  seen = []\n  class Inner: pass"},
        {"top": "def main():\n  pipes.run_task(factory)\n  print(open('summary'))"},
    ],
)
def test_anything_else_gets_a_process_of_its_own(tmp_path, code):
    assert judged(tmp_path, **code) == (False, False)
