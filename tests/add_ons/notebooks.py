"""Notebooks as files, and JupyterLab as a user starts and drives it."""

import contextlib
import json
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect

from hadoop_lab.cluster.base.waiting import wait_until
from tests.support import CHECKOUT

EXAMPLE = CHECKOUT / "docs" / "example.ipynb"
HLAB_NOTEBOOK = [sys.executable, "-m", "hadoop_lab", "notebook"]
SECONDS = 240


def write(file, *sources, after_the_example=False):
    content = json.loads(EXAMPLE.read_bytes())
    empty = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    added = [empty | {"id": f"added-{n}", "source": text} for n, text in enumerate(sources)]
    content["cells"] = content["cells"] * after_the_example + added
    file.write_text(json.dumps(content))


def shown(file):
    """The text under each cell of code."""

    def text(output):
        if output["output_type"] == "error":
            return "\n".join(output["traceback"]) + "\n"
        return "".join(output.get("text") or [*output["data"]["text/plain"], "\n"])

    cells = (it for it in json.loads(file.read_bytes())["cells"] if it["cell_type"] == "code")
    return ["".join(map(text, cell["outputs"])) for cell in cells]


def execute(lab, folder, *sources):
    write(file := folder / "cells.ipynb", *sources)
    lab.run("jupyter", "execute", "--inplace", "--allow-errors", file.name, cwd=folder)
    return shown(file)


class Server(NamedTuple):
    process: subprocess.Popen
    url: str
    port: int
    token: str


@contextlib.contextmanager
def serving(command, env, folder, status=0):
    """Ctrl-C ends it."""
    with tempfile.NamedTemporaryFile() as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen(list(map(str, command)), env=env, cwd=folder, **streams)
        said = Path(log.name).read_text

        def address():
            return re.search(r"http://127.0.0.1:(\d+)/lab\S*token=(\w+)\n", said())

        try:
            wait_until(lambda: address() or process.poll() is not None, SECONDS, interval=0.1)
            found = address()
            assert found, said()
            yield Server(process, found[0].strip(), int(found[1]), found[2])
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(SECONDS)
            print(said())
        assert process.returncode == status


@contextlib.contextmanager
def opened(browser, server, name):
    """A notebook's page, with its kernel ready. It is tall, as only cells in sight are drawn."""
    with browser.new_page(viewport={"width": 1200, "height": 4000}) as page:
        page.set_default_timeout(SECONDS * 1000)
        page.goto(f"http://127.0.0.1:{server.port}/lab/tree/{name}?reset&token={server.token}")
        page.get_by_text("Python 3 (Hadoop) | Idle").wait_for()
        yield page


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f'.lm-Menu [data-command="{command}"]').click()


def await_output(page, text):
    expect(page.locator(".jp-OutputArea", has_text=text).first).to_be_visible(
        timeout=SECONDS * 1000
    )
