"""The kernel: IPython on the jobs' Python, with Jupyter's packages behind the jobs' own."""

import os
import sys
import sysconfig
from typing import Any

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.add_ons import jupyter

sys.path.append(str(jupyter.packages(Home())))

import zmq
from ipykernel import iostream, kernelapp
from zmq.eventloop.zmqstream import ZMQStream

from hadoop_lab.notebook import JobFailed
from hadoop_lab.task import loading

HOW_TO_RUN = """\
In a notebook, pass the job to notebook.run, with its input and output:
    from hadoop_lab import notebook
    notebook.run(pipes.Factory(Mapper, Reducer), "INPUT", "OUTPUT")
In the factory's place it also takes the job's __main__, main or steps function."""


class PortlessIOPub(iostream.IOPubThread):  # type: ignore[misc]
    """Takes what forked processes print through a Unix socket, where ipykernel opens a port."""

    def _setup_pipe_in(self) -> None:
        self._pipe_uuid = os.urandom(16)
        self._address = f"{self.socket.last_endpoint.decode()}-forks"
        (pipe := self.socket.context.socket(zmq.PULL)).linger = 0
        pipe.bind(self._address)
        self._pipe_in = ZMQStream(pipe, self.io_loop)
        self._pipe_in.on_recv(self._handle_pipe_msg)

    def _setup_pipe_out(self) -> tuple[Any, Any]:
        (pipe := (context := zmq.Context()).socket(zmq.PUSH)).linger = 3000
        pipe.connect(self._address)
        return context, pipe


def _explain(_: loading.Work) -> None:
    raise JobFailed(HOW_TO_RUN)


# The notebook's folder comes after the standard library, where IPython would put it but for -P.
sys.path.insert(sys.path.index(sysconfig.get_path("purelib")), "")
# For Matplotlib here, but not in the programs that a cell starts, which lack this back end.
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
os.unsetenv("MPLBACKEND")
loading.intercept(_explain)
kernelapp.IOPubThread = PortlessIOPub
kernelapp.launch_new_instance()
