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


# The notebook's folder comes after the standard library, where IPython would put it but for -P.
sys.path.insert(sys.path.index(sysconfig.get_path("purelib")), "")
kernelapp.IOPubThread = PortlessIOPub
kernelapp.launch_new_instance()
