"""`jupyter`, with the kit's kernel and settings."""

import os
from pathlib import Path

from hadoop_lab import assets, output
from hadoop_lab.cluster.plan.home import Home

OWN_FILES = assets.ADD_ONS / "jupyter"
USUAL_PORT = 8888
SERVERS = ("lab", "server", "notebook")
# Where the browser reaches the cluster's pages, if not under the nodes' own names.
PAGES_HOST_VARIABLE = "HLAB_PAGES_HOST"


def packages(home: Home) -> Path:
    return home.add_ons / "jupyter" / "built" / "python"


def run(home: Home, script: str, arguments: list[str]) -> None:
    if arguments[:1] == ["notebook"]:
        output.progress("The kit has JupyterLab, which opens the same notebooks.")
        arguments = ["lab", *arguments[1:]]
    for variable, part in (("JUPYTER_PATH", "share"), ("JUPYTER_CONFIG_PATH", "etc")):
        folders = [str(OWN_FILES), str(packages(home) / part / "jupyter"), os.environ.get(variable)]
        os.environ[variable] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
    os.environ["JUPYTERLAB_DIR"] = str(packages(home) / "share" / "jupyter" / "lab")
    # Many a tutorial has had ~/.jupyter listen everywhere, with no token.
    os.environ["JUPYTER_CONFIG_DIR"] = str(home.conf.with_name("jupyter"))
    os.environ["JUPYTER_RUNTIME_DIR"] = str(home.run / "jupyter")  # its files hold the token
    for foreign in ("PYTHONPATH", "PYTHONHOME"):  # jobs do not get these either
        os.environ.pop(foreign, None)
    python = home.require_job_python()
    os.execv(python, [python, "-Pm", "hadoop_lab.notebook.programs", *arguments])
