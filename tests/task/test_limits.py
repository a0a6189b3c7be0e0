"""Input past a stated limit is refused, with 1 GB of memory and a minute to do it in."""

import gzip
import resource

import pytest

from tests.jobkit import SUM, WORDS, write_job


def refusal(lab, *arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    ended = lab.hlab(*arguments, check=False, timeout=60, preexec_fn=cap, **options)
    assert ended.returncode
    return ended.stderr


@pytest.mark.parametrize(
    ("emit", "said"),
    [
        ("emit(word * 5_000_000, 1)", "A key takes 4.8 MB; the limit is 4 MB"),
        ("emit(word, word * 40_000_000)", "the limit is 32 MB"),
        (
            "emit(word, [context.get_counter('g', n) for n in range(10**9)])",
            "can have 100 counters",
        ),
    ],
)
def test_what_a_job_emits(installed, tmp_path, emit, said):
    (tmp_path / "in").write_text("a\n")
    job = write_job(tmp_path, WORDS.replace("emit(word, 1)", emit), SUM)
    assert said in refusal(installed, "run", "--local", job, "in", "out", cwd=tmp_path)


def test_an_endless_line(installed, tmp_path):
    (tmp_path / "in.gz").write_bytes(gzip.compress(b"a" * (1 << 24)) * 500)  # 8 GB
    said = refusal(installed, "run", "--local", "wordcount", "in.gz", "out", cwd=tmp_path)
    assert "longer than the limit of 32 MB" in said


def test_more_workers_than_the_budget_holds(installed):
    assert "9 workers need" in refusal(installed, "up", "--workers", "9", "--memory", "4g")
    assert "takes 1 to 9" in refusal(installed, "up", "--workers", "1000000000")
