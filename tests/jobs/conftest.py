from functools import partial

import pytest

from tests.jobkit import SPLIT_SIZE

WAYS = {
    "local": {},
    "local-3-split": {"reducers": 3},
    "cluster-1": {"reducers": 1, "on_cluster": True},
    "cluster-3": {"reducers": 3, "on_cluster": True},
}


@pytest.fixture(
    params=[pytest.param(way, marks=[pytest.mark.slow] * ("cluster" in way)) for way in WAYS]
)
def run(request, run_job):
    """run_job in each way that must give the same answer."""

    def in_three_splits(job, *inputs, **settings):
        files = [file for path in inputs for file in (path, *path.glob("*")) if file.is_file()]
        size = max(file.stat().st_size for file in files) // 3 + 1
        return run_job(job, *inputs, reducers=3, properties={SPLIT_SIZE: size}, **settings)

    return in_three_splits if "split" in request.param else partial(run_job, **WAYS[request.param])


@pytest.fixture
def tutorials(shared_data):
    return shared_data / "tutorials"


@pytest.fixture
def saved(tmp_path):
    def save(lines, name="input.txt"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return save
