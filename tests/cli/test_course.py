"""Types every command of docs/course and of the manual's examples, and compares what it prints."""

import re
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests.support import CHECKOUT, Lab

DOCS = CHECKOUT / "docs"
LABS = {int(page.name.split("-")[0]): page for page in (DOCS / "course").glob("[0-9]*.md")}
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(shown, printed):
    """In a lab's transcript, ... stands for any text."""
    pattern = ".*?".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, " ".join(printed.split()))


def follow(page, cluster, folder, heading=None):
    """The whole page, or one section of it."""
    whole = page.read_text()
    wanted = whole.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else whole
    for file, kind, text in BLOCK.findall(wanted):
        if file:
            (folder / file).write_text(text)
        for command, shown in COMMAND.findall(text) if kind == "console" else ():
            printed = cluster.run("bash", "-c", f"exec 2>&1; {command}", cwd=folder, check=False)
            assert matches(shown, printed.stdout), f"$ {command}\n{printed.stdout}"
            assert not printed.returncode or re.search("error|DIFFERS|^- ", shown, re.MULTILINE)


@pytest.mark.parametrize("number", [1, 2, 3, 4, pytest.param(8, marks=pytest.mark.slow)])
def test_a_lab_on_one_worker(lab, tmp_path, number):
    follow(LABS[number], lab, tmp_path)


@pytest.mark.slow
def test_the_lab_on_queues(own, tmp_path):
    try:
        follow(LABS[9], own, tmp_path)
    finally:
        (own.home.conf / "fair-scheduler.xml").unlink()


@pytest.mark.parametrize(
    ("page", "heading"),
    [
        ("library.md", "Joining two inputs"),
        pytest.param("jobs.md", "A reader of your own", marks=pytest.mark.slow),
        pytest.param("formats.md", "Parquet and Avro", marks=pytest.mark.slow),
    ],
)
def test_an_example_in_the_manual(lab, tmp_path, page, heading):
    follow(DOCS / page, lab, tmp_path, heading)


@pytest.mark.slow
def test_the_labs_on_three_workers(cache, tmp_path):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        own = Lab(f"{folder}/home")
        try:
            own.hlab("up", "--port-offset", free_offset())
            for number in (5, 6):
                follow(LABS[number], own, tmp_path)
        finally:
            own.hlab("destroy", "--yes")


@pytest.mark.slow
def test_the_lab_on_failover_and_erasure_coding(cache, tmp_path):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        own = Lab(f"{folder}/home")
        try:
            own.hlab("up", "--hadoop", "3", "--port-offset", free_offset())
            follow(LABS[10], own, tmp_path)
        finally:
            own.hlab("destroy", "--yes")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("hlab d", "destroy doctor down drill"),
        ("hlab run --trace-", "--trace-key"),
        ("hlab run page", "pagerank"),
        ("hlab logs name", "namenode"),
        ("hlab drill start s", "safe-mode stuck-job"),
        ("hlab up -D dfs.blocks", "dfs.blocksize"),
    ],
)
def test_tab_completes(lab, typed, offered):
    script = f"""eval "$(hlab completion bash)"; COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}
        _hlab_completion hlab; echo "${{COMPREPLY[*]}}" """
    assert lab.run("bash", "-c", script).stdout.strip() == offered
