"""https_proxy and no_proxy, with a real proxy in front of a mirror on loopback."""

import contextlib
import http.server
import os
import threading

import pytest

from hadoop_lab.cluster.base import proxies
from hadoop_lab.cluster.install import download, maven
from hadoop_lab.errors import LabError
from tests.cluster.install import surroundings


class EmptyMirror(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.ways.add("proxy" if "Via" in self.headers else "direct")
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxy_of_the_machines(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with (
        surroundings.proxy(tmp_path) as (variables, _),
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), EmptyMirror) as server,
    ):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        server.ways, server.url = set(), f"http://localhost:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


WAYS = [("uni.invalid,host", "proxy"), ("uni.invalid, .localhost", "direct"), ("*", "direct")]


@pytest.mark.slow
@pytest.mark.parametrize(("exempt", "way"), WAYS)
def test_maven_and_conda_downloads_agree(cache, mirror, tmp_path, monkeypatch, exempt, way):
    (tmp_path / "mine.xml").write_text(
        "<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf>"
        f"<url>{mirror.url}</url></mirror></mirrors></settings>"
    )
    monkeypatch.setenv("MAVEN_ARGS", f"--settings {tmp_path}/mine.xml")
    monkeypatch.setenv("NO_PROXY", exempt)
    monkeypatch.setattr(cache, "maven_repository", tmp_path / "repository")
    monkeypatch.setattr("urllib.request._opener", None)  # it remembers the first proxy
    with contextlib.suppress(LabError), cache.writing():
        maven.copy(cache, ["a:b:1"], tmp_path)
    assert mirror.ways == {way}
    with pytest.raises(LabError, match="404"):
        download.fetch(f"{mirror.url}jdk.conda", tmp_path / "jdk.conda", "", 1, None)
    assert mirror.ways == {way}


def test_the_clusters_names_join_the_users_own_exceptions(monkeypatch):
    assert proxies.exempting(["localhost"]) == {}
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("NO_PROXY", ".uni.invalid, localhost")
    both = dict.fromkeys(("no_proxy", "NO_PROXY"), ".uni.invalid,localhost,::1,master")
    assert proxies.exempting(["localhost", "[::1]", "master"]) == both
