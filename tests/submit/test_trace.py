import os
import subprocess
import termios

import pytest

from tests.jobkit import SUM, WORDS, write_job

COMBINER = "class Combiner(Reducer): pass"


@pytest.fixture
def trace(lab_for, tmp_path):
    (tmp_path / "text").write_text("b a b\nc b\n")

    def run(*options, parts=(WORDS, SUM, COMBINER)):
        job, paths = write_job(tmp_path, *parts), ("file:text", "file:out")
        ran = lab_for(options).hlab("run", "--overwrite", *options, job, *paths, cwd=tmp_path)
        return [" ".join(line.split()) for line in ran.stdout.splitlines()]

    return run


@pytest.mark.parametrize("where", [["--local"], []], ids=["local", "cluster"])
def test_each_stage_is_shown_with_its_count(trace, tmp_path, where):
    assert trace(*where, "--trace") == [
        "Trace of job",
        "split: 2 record(s) read by 1 map task(s)",
        f"map 0 file:{tmp_path}/text from byte 0, 10 bytes",
        *("map 0 0 -> 'b a b'", "map 0 6 -> 'c b'"),
        "map: 5 record(s) emitted",
        *(f"map 0 '{word}' -> 1" for word in "babcb"),
        "combine: 3 record(s) emitted",
        *("map 0 'b' -> 3", "map 0 'a' -> 1", "map 0 'c' -> 1"),
        "partition: 3 key(s) sent",
        *(f"map 0 '{word}' -> reduce 0" for word in "bac"),
        "sort: 3 key(s), each with its values",
        *("reduce 0 'a' -> [1]", "reduce 0 'b' -> [3]", "reduce 0 'c' -> [1]"),
        "reduce: 3 record(s) emitted",
        *("reduce 0 'a' -> 1", "reduce 0 'b' -> 3", "reduce 0 'c' -> 1"),
    ]
    assert (tmp_path / "out" / "part-r-00000").read_text() == "a\t1\nb\t3\nc\t1\n"


def test_one_key_is_followed_to_the_reducer_that_writes_it(trace, tmp_path):
    lines = trace("--local", "--reducers", "3", "--trace-key", "c", parts=(WORDS, SUM))
    (part,) = [file for file in (tmp_path / "out").iterdir() if "c\t" in file.read_text()]
    reducer = f"reduce {int(part.name[-5:])}"
    assert [line for line in lines if "->" in line] == [
        *("map 0 6 -> 'c b'", "map 0 'c' -> 1", f"map 0 'c' -> {reducer}"),
        *(f"{reducer} 'c' -> [1]", f"{reducer} 'c' -> 1"),
    ]
    assert trace("--local", "--trace-key", "z")[1] == "No stage saw that key."


def test_without_the_flag_the_tracer_is_not_even_loaded(trace):
    looks = "import sys\n" + SUM.replace(
        "sum(context.values)", "sys.modules['hadoop_lab.task.tracing']"
    )
    assert trace("--local", "--trace", parts=(WORDS, looks))
    with pytest.raises(AssertionError, match="KeyError"):
        trace("--local", parts=(WORDS, looks))


ECHO = "class Mapper(api.Mapper):\n    def map(self, c): c.emit(c.value, c.value)"


@pytest.mark.parametrize("where", [["--local"], pytest.param([], marks=pytest.mark.slow)])
def test_a_long_value_is_whole_in_a_pipe_and_a_huge_one_says_that_it_is_cut(trace, tmp_path, where):
    long = "é\N{LINE SEPARATOR}x" * 30_000
    (tmp_path / "text").write_text(f"{long}\n{'y' * 9_000_000}\n")
    lines = trace(*where, "--trace", parts=(ECHO,))
    assert f"map 0 0 -> {long!r}" in lines and f"map 0 {long!r} -> {long!r}" in lines
    assert lines[-1].endswith("yyy... (too long to trace whole)")
    assert sum(map(len, lines)) < 5_001_000


@pytest.mark.parametrize("columns", [60, 200])
def test_a_long_value_fills_the_terminals_width(lab, tmp_path, columns):
    (tmp_path / "text").write_text("x" * 500 + "\n")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    command = ["hlab", "run", "--local", "--trace", write_job(tmp_path, ECHO), "text", "out"]
    environment = {name: text for name, text in lab.env.items() if name != "COLUMNS"}
    subprocess.run(command, stdout=terminal, cwd=tmp_path, env=environment, check=True)
    rows = [row for row in os.read(screen, 1 << 16).decode().splitlines() if "->" in row]
    os.close(screen)
    os.close(terminal)
    assert [len(row) for row in rows] == [columns] * 2 and all(it.endswith("x...") for it in rows)
