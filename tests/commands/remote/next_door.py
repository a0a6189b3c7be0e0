"""A launcher whose client node is this machine: next_door.py [--live] SCRIPT ARGUMENT..."""

import contextlib
import subprocess
import sys
import threading

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands.remote import launch, tools
from hadoop_lab.commands.remote.call import Call
from hadoop_lab.commands.remote.live import LiveMirror


class NextDoor:
    home, node_home = Home(), "/opt/lab/home"

    def prepare(self, command, needs_cluster):
        self.command = command

    def execute(self, feed, stdout, stderr):
        return self.execute_beside([sys.executable, *self.command[1:]], feed, stdout)

    def execute_beside(self, command, feed, stdout):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        node = subprocess.Popen(command, cwd="/", **pipes)

        def write(content):
            node.stdin.write(content)
            node.stdin.flush()

        def feed_all():
            with contextlib.suppress(OSError), node.stdin:
                feed(write)

        threading.Thread(target=feed_all, daemon=True).start()
        while content := node.stdout.read1():
            stdout(content)
        return node.wait()


if sys.argv[1] == "--live":
    sys.exit(tools.run(Call(NextDoor(), LiveMirror()), sys.argv[2], sys.argv[3:]))
launch.main(NextDoor(), sys.argv.pop(1))
