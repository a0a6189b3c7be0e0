"""hlab notebook: the example in a real browser, and who may reach it."""

import re

import psutil
import pytest

from hadoop_lab import assets
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from tests.add_ons import notebooks
from tests.cluster.node.test_guards import NOBODY, as_root, ask
from tests.support import run

FAILING = """\
class Broken(api.Mapper):
    def map(self, context):
        context.emit(context.value, 1 / len(words_of("the")))

notebook.run(pipes.Factory(Broken), "example/tide.txt", "example/broken")"""
ENDLESS = """\
import time
from pydoop.mapreduce import api, pipes
from hadoop_lab import notebook

class Endless(api.Mapper):
    def map(self, context):
        time.sleep(600)

notebook.run(pipes.Factory(Endless), "file:endless.ipynb", "{output}")"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("my notebooks é")


@pytest.fixture(scope="module")
def server(added, folder, tmp_path_factory):
    """Started without hlab env, and with careless settings. Its browser notes its arguments."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (browser := elsewhere / "browser").write_text(f'#!/bin/sh\necho "$@" > "{folder}/opened"\n')
    browser.chmod(0o755)
    (elsewhere / ".jupyter").mkdir()
    (elsewhere / ".jupyter" / "jupyter_lab_config.py").write_text("c.ServerApp.token = ''")
    variables = {name: added.env[name] for name in ("HLAB_HOME", "HLAB_CACHE")}
    variables |= {"PATH": "/usr/bin:/bin", "HOME": str(elsewhere), "BROWSER": str(browser)}
    with notebooks.serving([*notebooks.HLAB_NOTEBOOK, folder], variables, elsewhere) as started:
        yield started
        kernels = psutil.Process(started.process.pid).children()
    assert not psutil.wait_procs(kernels, 20)[1]
    assert not list(added.home.run.glob("jupyter/jpserver-*"))


def test_the_example_and_a_failure_in_a_browser(server, folder, browser):
    notebooks.write(file := folder / "example.ipynb", FAILING, after_the_example=True)
    with notebooks.opened(browser, server, file.name) as page:
        notebooks.choose(page, "Run", "runmenu:run-all")
        notebooks.await_output(page, "ZeroDivisionError")
        assert page.locator(".jp-OutputArea tr").all_inner_texts()[:2] == ["boats\t2", "comes\t2"]
        assert page.locator(".jp-OutputArea img").count() == 1
        page.get_by_text("Report of application_").first.click()
        report = page.frame_locator("details[open] iframe")
        assert "SUCCEEDED" in report.locator("h1").inner_text()
        with page.expect_popup() as popup:
            page.locator('.jp-OutputArea a[href*="/proxy/application_"]').first.click()
        popup.value.get_by_text("SUCCEEDED").first.wait_for()
        notebooks.choose(page, "File", "docmanager:save")
        assert wait_until(lambda: "division by zero" in file.read_text(), 60)
    *_, counted, _, grouped, failed = notebooks.shown(file)
    assert "map 100% reduce 100%" in counted
    assert "\n2\tboats comes out wait wind\n3\ttide\n" in grouped
    assert re.findall(r'File "(.*)", line (\d+)', failed) == [("cell-7.py", "3")]
    assert 'context.emit(context.value, 1 / len(words_of("the")))' in failed


@as_root
def test_only_its_owner_gets_in_and_only_with_the_token(server, added, folder):
    def status(query="", uid=0, host="127.0.0.1"):
        asked = f"GET /api/contents{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        return ask(server.port, asked, uid)[9:12]

    key = f"?token={server.token}"
    assert [status(key), status(), status(key, host="foreign.test")] == [b"200", b"403", b"403"]
    assert status(key, NOBODY) == b""
    assert web.session().post(f"http://127.0.0.1:{server.port}/api/kernels{key}").ok
    processes = [whole := psutil.Process(server.process.pid), *whole.children()]

    def sockets(kind):
        return [it for process in processes for it in process.net_connections(kind)]

    assert wait_until(lambda: any(it.laddr.endswith("-forks") for it in sockets("unix")), 120, 0.2)
    listening = [it.laddr for it in sockets("inet") if it.status == "LISTEN"]
    assert listening == [("127.0.0.1", server.port)]
    opened = (folder / "opened").read_text().strip()
    assert opened.startswith(f"file://{added.root}/")
    assert server.token not in opened + str([process.cmdline() for process in processes])
    private = [opened.removeprefix("file://"), *filter(None, (it.laddr for it in sockets("unix")))]
    for path in set(private):
        assert "Permission denied" in run("stat", path, user=NOBODY, cwd="/", check=False).stderr


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["interrupt", "kill"])
def test_a_job_ends_with_its_cell(server, added, folder, browser, sh, ending):
    def state():
        return web.get_json(added.home, "resourcemanager", f"/ws/v1/cluster/apps/{name}")["app"]

    notebooks.write(file := folder / f"{ending}.ipynb", ENDLESS.format(output=f"{sh.folder}/out"))
    (folder / "endless.ipynb").write_text("a line\n")
    with notebooks.opened(browser, server, file.name) as page:
        notebooks.choose(page, "Run", "runmenu:run-all")
        notebooks.await_output(page, "map 0%")
        name = re.search(r"application_\w+", page.locator(".jp-OutputArea").first.inner_text())[0]
        if ending == "interrupt":
            notebooks.choose(page, "Kernel", "kernelmenu:interrupt")
            notebooks.await_output(page, "Interrupted. The job was stopped.")
        else:
            kernels = psutil.Process(server.process.pid).children()
            next(it for it in kernels if it.environ().get("JPY_SESSION_NAME") == str(file)).kill()
    assert wait_until(lambda: state()["finalStatus"] == "KILLED", 60, interval=0.2)
    assert wait_until(lambda: not added.hdfs.list(sh.folder), 60, interval=0.2)


@pytest.mark.quick
def test_without_the_add_on_it_says_what_to_type(installed):
    ended = installed.hlab("notebook", check=False)
    assert ended.returncode == 1
    assert "hlab up --with jupyter" in ended.stderr


def test_the_lock_leaves_the_runtimes_packages_alone():
    own, runtime = (
        set(re.findall(r"(?m)^([\w.-]+)==", (assets.LOCKS / name).read_text()))
        for name in ("jupyter/python.txt", "runtime.txt")
    )
    assert "jupyterlab" in own
    assert not own & {*runtime, "debugpy"}
