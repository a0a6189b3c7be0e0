"""Whatever form a submission has, it gets a row."""

import csv
import gzip
import io
import json
import os
import tarfile
import zipfile

import pytest

from hadoop_lab.check import programs, submissions, unpacking
from hadoop_lab.errors import LabError
from tests.check.test_check import COMBINER, FIRST, MEAN, PAIRS
from tests.jobkit import write_job


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(members, mode="w:gz"):
    """A member that is a text is a link."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=mode) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def notebook(*cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": cells}).encode()


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def right(tmp_path):
    return write_job(tmp_path, PAIRS, MEAN).read_bytes()


@pytest.fixture
def grade(installed, tmp_path):
    (tmp_path / "in").write_text("a 1\na 2\na 9\nb 5\n")
    (tmp_path / "expected").write_text("a\t4.0\nb\t5.0\n")

    def rows(named):
        ended = installed.hlab(
            "check", named, "in", "--expect", "expected", cwd=tmp_path, check=False
        )
        found = {row["submission"]: row for row in csv.DictReader(io.StringIO(ended.stdout))}
        assert ended.returncode == any(row["result"] != "pass" for row in found.values()), ended
        return {name: (row["result"], row["detail"]) for name, row in found.items()}

    return rows


def test_the_job_is_found_in_every_form(tmp_path, right):
    forms = {
        "_ann.py": right,
        "upper.PY": right,
        "no suffix": right,
        "pasted.txt": right,
        "text/mean.py.txt": right,
        "deep/hw1/src/mean (1).py": right,
        "deep/README.md": b"It calls run_task()",
        "mac.zip": zipped({"hw/mean.py": right, "__MACOSX/hw/._mean.py": b"\0run_task("}),
        "windows.ZIP": zipped({"hw\\": b"", "hw\\mean.PY": right}),
        "twice/inner.zip": zipped({"more.tgz": tarred({"./mean.py": right})}),
        "xz.tar.xz": tarred({"mean.py": right, "copy/mean.py": right}, "w:xz"),
        "mean.py.gz": gzip.compress(right),
        "cells.ipynb": notebook("%%bash\nls", right.decode().removesuffix("\n")),
        "file.ipynb": notebook(f"%%writefile ../mean.py\n{right.decode()}", "!hlab run mean.py"),
    }
    entries = submissions.listed(hand_in(tmp_path / "class", forms), [], tmp_path)
    assert {entry.name for entry in entries} == {name.split("/")[0] for name in forms}
    for number, entry in enumerate(entries):
        (scratch := tmp_path / f"scratch-{number}").mkdir()
        (job,) = programs.find(entry.parts, scratch)
        assert (job.kind, job.main.read_bytes()) == ("pydoop", right)


def test_everything_in_the_folder_gets_a_row(grade, tmp_path, right):
    files = {
        "main.py": right,  # which does not make the folder one job
        "Zoë, B: hw.zip": zipped({"hw/m.PY": b"import more\n" + right, "hw/more.py.txt": b""}),
        "two/a.py": right,
        "two/b.py": right.replace(b"/ len", b"* len"),
        "essay.docx": zipped({"word/document.xml": right}),
        "streaming/reducer.py": b"print(2)",
        "cut.zip": zipped({"mean.py": right})[:60],
        "notepad.py": right.decode().encode("utf-16"),
        "old.py": right + b"print 'done'\n",
        "nothing.py": b"",
        "imports.py": b"import no_such_module\n" + right,
        "prints.py": right.replace(b"context.emit(context.key", b"print(context.key"),
        ".DS_Store": b"",
    }
    folder = hand_in(tmp_path / "class", files)
    (folder / "empty").mkdir()
    (folder / "link.py").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    rows = grade("class")
    assert rows.pop("main.py") == rows.pop("Zoë, B: hw.zip") == ("pass", "")
    assert rows.pop("two") == (
        "wrong",
        "It holds 2 jobs: a.py (pass), b.py (wrong). a: expected 4.0, got 36.0",
    )
    assert rows.pop("prints.py")[1].endswith("It prints its records, but must emit them")
    reasons = {
        "imports.py": "No module named 'no_such_module'",
        "essay.docx": "no job in it, only essay.docx",
        "streaming": "the reducer reducer.py, but no mapper",
        "cut.zip": "cut.zip cannot be unpacked",
        "notepad.py": "UTF-16",
        "old.py": "SyntaxError",
        "nothing.py": "is empty",
        "empty": "is empty",
        "link.py": "broken link",
        "pipe": "not a regular file",
    }
    assert rows.keys() == reasons.keys()
    for name, reason in reasons.items():
        assert rows[name][0] == "failed" and reason in rows[name][1], rows[name]


def test_a_job_that_is_right_by_luck_fails_with_the_reason(grade, tmp_path):
    first = FIRST.replace("next(context.values)", "{1: 4.0}.get(v := next(context.values), v)")
    jobs = {"mean.py": (PAIRS, MEAN, COMBINER), "first.py": (PAIRS, first)}
    members = {f"class/{name}": write_job(tmp_path, *it).read_bytes() for name, it in jobs.items()}
    rows = grade(hand_in(tmp_path, {"all.zip": zipped(members)}) / "all.zip")
    assert rows["mean.py"][0] == rows["first.py"][0] == "wrong"
    assert rows["mean.py"][1].startswith(
        "With the combiner twice: a: expected 4.0, got 3.25. Hadoop may"
    )
    assert "no fixed order" in rows["first.py"][1]


def test_a_jobs_own_folder_is_one_submission(tmp_path, right):
    files = {"job.py": b"import more\n" + right, "more.py": b"", "test_job.py": b"", "a.txt": b""}
    folder = hand_in(tmp_path / "mine", files)
    assert [it.name for it in submissions.listed(folder, [], tmp_path)] == ["mine"]
    hand_in(folder, {"bob/essay.pdf": b""})
    assert "bob" in [it.name for it in submissions.listed(folder, [folder / "a.txt"], tmp_path)]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda out: zipped({"../../out/x.py": b""}), "outside its folder"),
        (lambda out: zipped({"..\\..\\out\\x.py": b""}), "outside its folder"),
        (lambda out: tarred({f"{out}/x.py": b""}), "outside its folder"),
        (lambda out: tarred({"d": str(out), "d/x": b""}), "no job in it"),
        (lambda out: zipped({"zeros": bytes(2 << 20)}), "limit of 1 MB"),
        (lambda out: tarred({"zeros": bytes(2 << 20)}), "limit of 1 MB"),
        (lambda out: zipped({f"{n}.zip": zipped({"0": bytes(600_000)}) for n in "ab"}), "1 MB"),
        (lambda out: zipped({str(n): b"" for n in range(5001)}), "limit of 5,000 files"),
        (lambda out: zipped({"d/" * 900 + "x.py": b""}), "a path of over"),
    ],
)
def test_an_archive_stays_in_its_folder_and_under_the_limits(tmp_path, monkeypatch, make, reason):
    monkeypatch.setattr(unpacking, "SIZE_LIMIT", 1 << 20)
    for name in ("out", "scratch"):
        (tmp_path / name).mkdir()
    (tmp_path / "archive").write_bytes(make(tmp_path / "out"))
    with pytest.raises(LabError, match=reason):
        programs.find({"archive": tmp_path / "archive"}, tmp_path / "scratch")
    assert not list((tmp_path / "out").iterdir())


def test_a_link_brings_in_nothing_from_outside_its_folder(tmp_path, right):
    hand_in(tmp_path, {"expected": b"a 4", "class/a/lib/own.txt": b"", "class/b/job.py": right})
    links = {"answer": "../../expected", "copied.py": "../b/job.py", "own.txt": "lib/own.txt"}
    for name, target in links.items():
        (tmp_path / "class" / "a" / name).symlink_to(target)
    unpacking.Unpacker().copy(tmp_path / "class" / "a", tmp_path / "copy")
    assert sorted(os.listdir(tmp_path / "copy")) == ["lib", "own.txt"]
    hand_in(tmp_path, {"class/a/job.py": b"open('answer'), open('own.txt')"})
    assert submissions.single(tmp_path / "class/a/job.py").parts.keys() == {"job.py", "own.txt"}


@pytest.mark.parametrize(
    ("files", "wanted", "found"),
    [
        (["wc_mapper.py", "MyReducer.py"], "", [["wc_mapper.py", "MyReducer.py"]]),
        (["map.sh", "reduce.sh", "heatmap.py"], "", [["map.sh", "reduce.sh"]]),
        (["mapper.py", "reducer.py", "reducer_old.py"], "", [["mapper.py", "reducer.py"]]),
        (
            ["mapper1.py", "reducer1.py", "mapper2.py"],
            "",
            [["mapper1.py", "reducer1.py", "mapper2.py"]],
        ),
        (["a_mapper.py", "b_mapper.py"], "", [["a_mapper.py"], ["b_mapper.py"]]),
        (["a_mapper.py", "b_mapper.py"], "b_mapper.py", [["b_mapper.py"]]),
    ],
)
def test_streaming_scripts_are_known_by_their_names(tmp_path, files, wanted, found):
    folder = hand_in(tmp_path / "own", dict.fromkeys(files, b"pass"))
    jobs = programs.find({"own": folder}, tmp_path / "scratch", wanted=wanted)
    scripts = [{name for step in job.steps for name in step.values()} for job in jobs]
    assert scripts == list(map(set, found))
