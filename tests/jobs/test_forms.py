"""Each table job gives its sample's answer however that sample is saved."""

import random

import pytest

from hadoop_lab import assets
from hadoop_lab.local.testing import JobFailed
from tests.jobkit import SPLIT_SIZE
from tests.jobs.forms import FORMS, HEADERS, UNFIT, sample

SEEDS = [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 5))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("job", HEADERS)
def test_any_mix_of_forms(run_job, job, seed):
    rng = random.Random(f"{job} {seed}")
    chosen = [form for form in FORMS if rng.random() < 0.35 and form not in UNFIT.get(job, ())]
    files = {}
    for name in HEADERS[job]:
        saved = sample(job, name)
        saved.rng = rng
        for form in chosen:
            FORMS[form](saved)
        files[name] = bytes(saved)
    size = max(map(len, files.values())) // 2
    is_slow_to_split = job in ("pagerank", "logistic-regression", "kmeans")
    try:
        result = run_job(job, files, properties={} if is_slow_to_split else {SPLIT_SIZE: size})
    except JobFailed as stop:  # above bare names, a title could be one more row
        assert job in ("group-by-initial", "pagerank") and not saved.header
        assert "line 1, 'Quarterly report'" in str(stop)
        return
    expected = (assets.JOBS / job / "expected.txt").read_text().splitlines()
    assert sorted(result.lines) == sorted(expected), (chosen, files, result.console)


@pytest.mark.parametrize("job", ["titanic", "tags", "weblog", "payment-errors", "kmeans"])
def test_a_job_that_reads_no_row_fails(run_job, job):
    with pytest.raises(JobFailed, match=r"(?s)Skipped line \d of .*No row of .* could be read"):
        run_job(job, ["Dear reader,", "there is no data here"])


def test_an_empty_table_fails(run_job):
    with pytest.raises(JobFailed, match="No row of employees could be read: the input has none"):
        run_job("max-salary", "name,salary\n")
