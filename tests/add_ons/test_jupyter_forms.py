"""Notebooks with SSH hosts, and in Docker."""

import os
import tempfile

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.install import steps
from hadoop_lab.cluster.node import web
from tests import forms
from tests.add_ons import notebooks
from tests.cluster.forms.test_docker import AS_ON_MACOS
from tests.cluster.node.test_guards import NOBODY, ask
from tests.support import Lab

pytestmark = pytest.mark.slow

GROUPED = "\n2\tboats comes out wait wind\n3\ttide\n"
LAUNCHER = "import runpy; sys.argv = {!r}; runpy.run_path(sys.argv[0], run_name='__main__')"


def test_the_example_on_the_controller_of_ssh_hosts(cache, tmp_path):
    steps.ensure(cache, "jupyter")  # the machines have no route to the mirrors
    with forms.ssh_machines(["master", "worker1"]) as machines:
        controller = forms.Controller(machines)
        inventory = machines.inventory(["worker1"], hlab_memory="3g")
        controller.hlab("up", "--with", "jupyter", "-i", inventory)
        notebooks.write(file := tmp_path / "example.ipynb", after_the_example=True)
        controller.run("jupyter", "execute", "--inplace", file.name, cwd=tmp_path)
        command = controller.command(*notebooks.HLAB_NOTEBOOK, "--no-browser")
        with notebooks.serving(command, controller.env, tmp_path) as server:
            listing = f"http://127.0.0.1:{server.port}/api/contents?token={server.token}"
            assert "tide.txt" in controller.run("curl", "-sf", listing).stdout
    assert GROUPED in (last := notebooks.shown(file)[-1])
    assert "http://master:8088/proxy/" in last and "Its report" in last


@pytest.fixture(scope="module")
def containers(cache):
    with forms.docker(), tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/Zoë Adams")
        try:
            made.hlab("up", "--docker", "--with", "jupyter", "--port-offset", free_offset())
            yield made
        finally:
            made.hlab("destroy", "--yes")


def test_in_docker_a_saved_notebook_is_in_the_users_folder(containers, browser, tmp_path):
    """Even if the containers stop under JupyterLab."""
    (folder := tmp_path / "my notebooks").mkdir()
    command = [*notebooks.HLAB_NOTEBOOK, "--no-browser", folder]
    with notebooks.serving(command, containers.env, tmp_path, status=1) as server:
        notebooks.write(file := folder / "example.ipynb", after_the_example=True)
        contents = f"/api/contents/{file.name}?token={server.token}"
        url = f"http://127.0.0.1:{server.port}{contents}"
        assert wait_until(lambda: web.session().get(url).ok, 60, interval=0.3)
        assert web.session().get(url.partition("?")[0]).status_code == 403
        if not os.geteuid():
            assert ask(server.port, f"GET {contents} HTTP/1.0\r\n\r\n", NOBODY) == b""
        with notebooks.opened(browser, server, file.name) as page:
            notebooks.choose(page, "Run", "runmenu:run-all")
            notebooks.await_output(page, "boats comes out wait wind")
            page.get_by_text("Report of application_").nth(1).wait_for()
            notebooks.choose(page, "File", "docmanager:save")
            assert wait_until(lambda: "boats comes out" in file.read_text(), 60)
        containers.hlab("down")
        server.process.wait(60)
    assert GROUPED in (last := notebooks.shown(file)[-1])
    assert f"{containers.home.url('resourcemanager')}/proxy/" in last
    assert {it.name for it in folder.iterdir()} == {".ipynb_checkpoints", file.name, "tide.txt"}


def test_in_docker_other_subcommands_run_on_the_users_files(containers, tmp_path):
    containers.hlab("up")
    (listed,) = notebooks.execute(containers, tmp_path, "!hdfs dfs -ls /user")
    assert "/user/hadoop" in listed


def test_in_docker_as_on_macos(containers, tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    launcher = LAUNCHER.format([str(containers.home.hadoop / "bin" / "jupyter"), "lab"])
    variables = containers.env | {"BROWSER": str(browser)}
    with notebooks.serving([*AS_ON_MACOS, launcher], variables, tmp_path) as server:
        url = f"http://127.0.0.1:{server.port}/api/contents/a.txt?token={server.token}"
        assert web.session().put(url, json={"type": "file", "format": "text", "content": "a"}).ok
        assert wait_until((tmp_path / "opened").exists, 20)
        (page,) = containers.home.run.glob("jupyter-*.html")
        assert server.url in page.read_text()
    assert (tmp_path / "opened").read_text() == f"{page.as_uri()}\n"
    assert (tmp_path / "a.txt").read_text() == "a"
