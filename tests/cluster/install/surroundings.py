"""A real proxy on loopback, and real old Pythons."""

import contextlib
import shutil
import socket
import subprocess

from hadoop_lab.cluster.base.network import is_listening
from hadoop_lab.cluster.base.waiting import wait_until
from tests.support import lacks, run


@contextlib.contextmanager
def proxy(folder):
    """The variables that name it, and its log."""
    if not shutil.which("tinyproxy"):
        lacks("tinyproxy")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings, log = folder / "tinyproxy.conf", folder / "tinyproxy.log"
    settings.write_text(
        f'Listen 127.0.0.1\nPort {port}\nBasicAuth student se-cret\nLogFile "{log}"\n'
        "LogLevel Connect\nTimeout 600\n"
    )
    with subprocess.Popen(["tinyproxy", "-d", "-c", settings]) as process:
        try:
            assert wait_until(lambda: is_listening(port), seconds=10)
            address = f"http://student:se%2Dcret@127.0.0.1:{port}"
            yield {"http_proxy": address, "https_proxy": address}, log
        finally:
            process.kill()


def old_python(version, folder):
    if not shutil.which("micromamba"):
        lacks("micromamba")
    prefix = folder / f"python-{version}"
    run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", f"python={version}")
    return prefix / "bin" / "python3"
