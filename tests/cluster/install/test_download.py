"""Downloads, against a loopback server that misbehaves on request."""

import hashlib
import http.server
import random
import threading

import pytest

from hadoop_lab.cluster.install import download, mirrors
from hadoop_lab.errors import LabError

CONTENT = random.Random(1).randbytes(300_000)


class Mirror(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.server.script.pop(0) if self.server.script else "whole"
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        if behaviour == "missing":
            self.send_error(404)
            return
        start = 0 if behaviour == "no-ranges" else start
        body = (bytes(len(CONTENT)) if behaviour == "corrupt" else CONTENT)[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100_000] if behaviour == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.script, server.starts = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch(mirror, target):
    url = f"http://127.0.0.1:{mirror.server_port}/{target.name}"
    download.fetch(url, target, hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), None)
    assert target.read_bytes() == CONTENT


def test_a_cut_transfer_resumes(mirror, tmp_path):
    mirror.script = ["cut", "cut"]
    fetch(mirror, tmp_path / "jdk.conda")
    assert mirror.starts == [0, 100_000, 200_000]


@pytest.mark.parametrize("behaviour", ["whole", "no-ranges"])
def test_an_interrupted_run_is_resumed_by_the_next(mirror, tmp_path, behaviour):
    mirror.script = [behaviour]
    (tmp_path / "jdk.conda.part").write_bytes(CONTENT[:1234])
    fetch(mirror, tmp_path / "jdk.conda")
    assert mirror.starts == [1234]


def test_a_cached_file_needs_no_request(mirror, tmp_path):
    (tmp_path / "jdk.conda").write_bytes(CONTENT)
    fetch(mirror, tmp_path / "jdk.conda")
    assert mirror.starts == []


def test_a_corrupt_cached_file_is_named_and_fetched_again(mirror, tmp_path, capsys):
    (tmp_path / "jdk.conda").write_bytes(CONTENT[:-1] + b"!")
    fetch(mirror, tmp_path / "jdk.conda")
    assert f"{tmp_path}/jdk.conda is corrupt" in capsys.readouterr().err


@pytest.mark.parametrize(("behaviour", "reason"), [("corrupt", "sha256"), ("missing", "404")])
def test_a_bad_mirror_is_reported_and_leaves_no_file(mirror, tmp_path, behaviour, reason):
    mirror.script = [behaviour] * download.ATTEMPTS
    with pytest.raises(LabError, match=f"jdk.conda from 127.0.0.1: .*{reason}"):
        fetch(mirror, tmp_path / "jdk.conda")
    assert not (tmp_path / "jdk.conda").exists()


def test_the_users_conda_mirror_is_honoured(tmp_path, monkeypatch):
    (tmp_path / "condarc").write_text("channel_alias: https://mirror.example/conda/\n")
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
    assert mirrors.channel_url() == "https://mirror.example/conda/conda-forge/"
