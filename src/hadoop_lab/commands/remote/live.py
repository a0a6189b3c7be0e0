"""A mirror for a command that runs for hours: changes go both ways while it does."""

import contextlib
import io
import os
import stat
import tempfile
import threading
from pathlib import Path
from typing import IO

from hadoop_lab import output
from hadoop_lab.commands.remote import messages
from hadoop_lab.commands.remote.messages import Message
from hadoop_lab.commands.remote.mirror import CLOSED, WHOLE, Mirror
from hadoop_lab.errors import LabError


class LiveMirror(Mirror):
    is_live = True

    def __init__(self) -> None:
        super().__init__()
        self._followed: set[Path] = set()
        self._lock = threading.Lock()

    def add_nearby(self, folder: Path) -> None:
        """With every notebook, whatever its size."""
        self._followed.add(folder)
        super().add_nearby(folder)
        for path, (_, extent) in list(self.sent.items()):
            if path.suffix == ".ipynb" and extent == CLOSED and os.access(path, os.R_OK):
                self.add(path)

    def news(self) -> bytes:
        """The messages that tell the node what has changed here."""
        with self._lock:
            now, said = LiveMirror(), io.BytesIO()
            for folder in self._followed:
                now.add_nearby(folder)
            for path, sent in now.sent.items():
                is_file = stat.S_ISREG(sent.found.st_mode)
                if path not in self.sent or (is_file and not self._is_as_sent(path)):
                    with contextlib.suppress(LabError, OSError):  # it is being written
                        one: list[bytes] = []
                        self._send_one(one.append, path, sent, is_passed=False)
                        said.writelines(one)
                        self.sent[path] = sent
            for path in sorted(self.sent.keys() - now.sent.keys(), reverse=True):
                if not os.path.lexists(path):
                    del self.sent[path]
                    messages.send(said.write, messages.GONE, b"", self.place(path), 0, 0, 0)
            return said.getvalue()

    def receive(self, message: Message, stream: IO[bytes]) -> None:
        """One file that cannot be written must not end the command, with all else that it holds."""
        with tempfile.SpooledTemporaryFile(messages.CHUNK) as content:
            messages.copy(stream, content.write, message.size)
            content.seek(0)
            path = self._here(message.details[0])
            try:
                with self._lock:
                    super().receive(message, content)
                    if message.kind != messages.GONE:
                        self._note(path, WHOLE)
            except OSError as fault:
                output.error(f"{path} was not saved: {fault.strerror}. Fix that, and save it again")

    def finish(self) -> None:
        with self._lock:
            try:
                super().finish()
            except OSError as fault:
                output.error(str(fault))
            for path in self._gone:
                self.sent.pop(path, None)
            self._gone, self._folder_modes = [], {}
