"""Whatever bytes reach a decoder of the kit's, it gives a result or one of the kit's own errors.

HLAB_FUZZ_EXAMPLES=20000 makes this a longer run.
"""

import contextlib
import hashlib
import io
import json
import os
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hadoop_lab.check import records
from hadoop_lab.cluster.forms.docker import plans
from hadoop_lab.cluster.plan import hand_edits, site_files
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.settings import Choices, Settings
from hadoop_lab.commands import names, relay
from hadoop_lab.errors import LabError
from hadoop_lab.snapshot import archive
from hadoop_lab.task import pickled
from hadoop_lab.task.spec import DELIMITER, ENCODING, JobError
from tests.support import examples
from tests.task.test_lines import read

seeded = settings(
    derandomize=True,
    max_examples=int(os.environ.get("HLAB_FUZZ_EXAMPLES", examples(200))),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
HOME = Home(Path("/nowhere"))
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
anything = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner)
)


@st.composite
def mutated(draw, content):
    data = bytearray(content)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 4))] = draw(st.binary(max_size=4))
    return bytes(data)


@st.composite
def with_one_part_replaced(draw, document):
    if not isinstance(document, dict) or not document or draw(st.integers(0, 3)) == 0:
        return draw(anything)
    name = draw(st.sampled_from(sorted(document)))
    return document | {name: draw(with_one_part_replaced(document[name]))}


SAVED = Settings(
    overrides=Choices(4096, 100, 2, ["a"], ["10.0.0.0/8"], {"hdfs-site:dfs.blocksize": "1m"})
)


@seeded
@given(with_one_part_replaced(json.loads(SAVED.dumps())))
def test_saved_settings(document):
    with contextlib.suppress(LabError):
        loaded = Settings.loads(json.dumps(document), HOME)
        assert Settings.loads(loaded.dumps(), HOME).effective.values == loaded.effective.values
        assert isinstance(loaded.effective.workers or 1, int)


@seeded
@given(
    st.dictionaries(
        st.sampled_from([*plans.VARIABLES, "properties"]), st.text() | anything.map(json.dumps)
    )
)
def test_a_containers_variables(variables):
    with contextlib.suppress(LabError):
        choices = plans.from_environment({f"HLAB_{k.upper()}": v for k, v in variables.items()})
        assert plans.worker_names(choices)[-1] == f"worker{choices.workers or 1}"


ENTRY = "<property><name>dfs.replication</name><value>2</value></property>"
XML = f"<configuration>{ENTRY}</configuration>"


@seeded
@given(mutated(f'<?xml version="1.0" encoding="UTF-8"?>{XML}'.encode()))
def test_an_edited_site_file(content):
    entries = site_files.parse(XML)
    last = {
        "site_files": {"hdfs-site.xml": {"properties": entries, "stamp": "x"}},
        "properties": {},
    }
    seen = {"hdfs-site.xml": content.decode(errors="replace")}
    with contextlib.suppress(LabError):
        facts = {"last_plan": last, "site_files": seen, "filled_storage": {}}
        assert len(hand_edits.adopt(Choices(), facts, HOME)[0].properties) <= 1


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    manifest = asdict(archive.Manifest("me", SAVED.overrides, [], {})) | {"format": archive.FORMAT}
    manifest["files"] = {"namenode/current/VERSION": hashlib.sha256(b"version").hexdigest()}
    with zipfile.ZipFile(
        file := tmp_path_factory.mktemp("fuzz") / "whole", "w", zipfile.ZIP_DEFLATED
    ) as whole:
        whole.writestr("namenode/current/VERSION", "version")
        whole.writestr(archive.MANIFEST, json.dumps(manifest))
    assert archive.verify(file).user == "me"
    return file


@seeded
@given(st.data())
def test_a_snapshot(snapshot, data):
    with zipfile.ZipFile(snapshot) as whole, zipfile.ZipFile(other := io.BytesIO(), "w") as copy:
        manifest = data.draw(with_one_part_replaced(json.loads(whole.read(archive.MANIFEST))))
        copy.writestr(archive.MANIFEST, json.dumps(manifest))
        copy.writestr("namenode/current/VERSION", "version")
    file = snapshot.with_name("changed")
    for content in (data.draw(mutated(snapshot.read_bytes())), other.getvalue()):
        file.write_bytes(content)
        with contextlib.suppress(LabError):
            archive.unpacked_size(file)
            (name,) = archive.verify(file).files
            with zipfile.ZipFile(file) as accepted:
                assert (name, accepted.read(name)) == ("namenode/current/VERSION", b"version")


@seeded
@given(
    st.binary(max_size=40) | mutated(b"\x1f\x8b\x08\0\0\0\0\0\0\3K\xe4\2\0\7\xa1\xea\xdd\2\0\0\0"),
    st.sampled_from(["a.txt", "a.gz", "a.bz2", "a.deflate"]),
    st.sampled_from(
        [
            {},
            {DELIMITER: "ab"},
            *({ENCODING: it} for it in ("utf-16", "utf-32", "cp1252", "shift_jis")),
        ]
    ),
)
def test_an_input_file(content, name, conf):
    with contextlib.suppress(JobError):
        offsets = [offset for offset, _ in read(content, name=name, conf=conf)]
        assert offsets == sorted(set(offsets))


@seeded
@given(st.lists(st.tuples(st.text(), st.binary())))
def test_records_between_steps(pairs):
    line = pickled.to_line([pickled.freeze(*pair) for pair in pairs])
    assert (line.count(b"\n"), pickled.from_line(line)) == (1, pairs)


@seeded
@given(st.lists(st.tuples(st.sampled_from([b"1", b"2", b"X"]), st.binary())), st.integers(1, 9))
def test_the_residents_frames_in_any_pieces(frames, size):
    stream = b"".join(relay.HEADER.pack(kind, len(content)) + content for kind, content in frames)
    received, taken = bytearray(), []
    for start in range(0, len(stream), size):
        received += stream[start : start + size]
        taken += relay._take_frames(received)
    assert [(k, byte) for k, it in taken for byte in it] == [(k, b) for k, it in frames for b in it]
    assert not received


@seeded
@given(
    st.sampled_from(["-put", "-get", "-ls", "-D"]),
    st.lists(st.text("a-:%2#é file", max_size=6), max_size=4),
)
def test_the_file_shells_words(command, words):
    with contextlib.suppress(LabError):
        assert len(names.for_shell([command, *words])) == 1 + len(words)
        assert names.uploaded_bytes([command, *words]) >= 0


lines = st.lists(st.text("01.e-\t a", max_size=8), max_size=5)


@seeded
@given(lines, lines)
def test_outputs_are_compared_in_any_order(left, right):
    assert not records.differences(left, reversed(left), 0)
    found = records.differences(left, right, 1e-6)
    assert sum(len(it.left) - len(it.right) for it in found) == len(left) - len(right)
