"""Shows the kit's download and build progress while a task is still running."""

import atexit
import os
import shutil
import tempfile
import threading

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "hlab_progress"

    def v2_playbook_on_start(self, playbook: object) -> None:
        folder = tempfile.mkdtemp(prefix="hlab-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        pipe = os.path.join(folder, "progress")
        os.mkfifo(pipe)
        os.environ["HLAB_PROGRESS_PIPE"] = pipe  # see hadoop_lab.output
        # Opened for writing too, so that it does not end when a command closes it.
        threading.Thread(target=self._relay, args=[os.open(pipe, os.O_RDWR)], daemon=True).start()

    def _relay(self, descriptor: int) -> None:
        with open(descriptor, encoding="utf-8") as lines:
            for line in lines:
                self._display.display(f"  {line.rstrip()}", stderr=True)
