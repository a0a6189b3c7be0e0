"""Types every command of docs/course, and compares what it prints."""

import re
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests.support import CHECKOUT, Lab

LABS = sorted((CHECKOUT / "docs" / "course").glob("[0-9]*.md"))
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(shown, printed):
    """In a lab's transcript, ... stands for any text."""
    pattern = ".*?".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, " ".join(printed.split()))


def follow(page, cluster, folder):
    for file, kind, text in BLOCK.findall(page.read_text()):
        if file:
            (folder / file).write_text(text)
        for command, shown in COMMAND.findall(text) if kind == "console" else ():
            printed = cluster.run("bash", "-c", f"exec 2>&1; {command}", cwd=folder, check=False)
            assert matches(shown, printed.stdout), f"$ {command}\n{printed.stdout}"
            assert not printed.returncode or re.search("error|DIFFERS|^- ", shown, re.MULTILINE)


@pytest.mark.parametrize("page", LABS[:4], ids=lambda page: page.stem)
def test_a_lab_on_one_worker(lab, tmp_path, page):
    follow(page, lab, tmp_path)


@pytest.mark.slow
def test_the_labs_on_three_workers(cache, tmp_path):
    assert len(LABS) == 6
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        own = Lab(f"{folder}/home")
        try:
            own.hlab("up", "--port-offset", free_offset())
            for page in LABS[4:]:
                follow(page, own, tmp_path)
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
