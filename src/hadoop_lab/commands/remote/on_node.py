"""The node's end of a call: lay out the caller's files, run its command, return what changed."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any

from hadoop_lab.cluster.base import open_files
from hadoop_lab.commands.remote import messages
from hadoop_lab.commands.remote.changes import Changes
from hadoop_lab.commands.remote.messages import Message

KILL = 9  # signal.SIGKILL, which type checks for Windows do not know
_in, _out = sys.stdin.buffer, sys.stdout.buffer


def main() -> None:
    root = _in.readline().decode().strip()
    arriving, changes = messages.received(_in), Changes(_out)
    try:
        for message in arriving:
            if message.kind == messages.RUN:
                _serve(message.details[0], arriving, changes)
                break
            changes.make(message, _in)
        else:
            return
    finally:
        if os.path.exists(root):
            subprocess.call(["sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', root])
    messages.send(_out.write, messages.DONE)
    _out.flush()


def _serve(call: dict[str, Any], arriving: Iterator[Message], changes: Changes) -> None:
    changes.watch(call["writable"])
    open_files.cap()
    child = subprocess.Popen(
        ["sh", "-c", 'exec "$@"', "sh", *call["command"]],  # which says what is not found
        cwd=call["folder"],
        env=os.environ | call["variables"],
        umask=call["umask"],
        start_new_session=True,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    is_unwanted = threading.Event()
    obeying = child, arriving, is_unwanted, changes
    threading.Thread(target=_obey, args=obeying, daemon=True).start()
    try:
        _relay(child, is_unwanted, changes if call["is_live"] else None)
        status = child.wait()
    finally:
        _signal_all(child, KILL)
    messages.send(_out.write, messages.STATUS, b"", 128 - status if status < 0 else status)
    changes.send_all()


def _obey(
    child: Any, arriving: Iterator[Message], is_unwanted: threading.Event, changes: Changes
) -> None:
    for message in arriving:
        kind, size, details = message
        content = memoryview(_in.read(size))
        if kind in (messages.FILE, messages.OUTLINE, messages.FOLDER, messages.GONE):
            changes.take(message, bytes(content))
            continue
        if kind == messages.SIGNAL and details == [signal.SIGINT]:
            _signal_all(child, signal.SIGINT)  # as a terminal does
        elif kind == messages.SIGNAL:
            child.send_signal(*details)
        elif kind == messages.OUTPUT_CLOSED:
            is_unwanted.set()
        elif not content:
            child.stdin.close()
        with contextlib.suppress(BrokenPipeError):
            while content:
                content = content[child.stdin.write(content) :]
    _signal_all(child, KILL)  # the caller has died


def _signal_all(child: "subprocess.Popen[bytes]", number: int) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, number)


def _relay(child: Any, is_unwanted: threading.Event, live: Changes | None) -> None:
    kinds: dict[IO[bytes], str] = {child.stdout: messages.STDOUT, child.stderr: messages.STDERR}
    while kinds:
        has_ended = child.poll() is not None  # what it has left running may hold the pipes
        ready = select.select(list(kinds), [], [], 0 if has_ended else 0.2)[0]
        if has_ended and not ready:
            return
        for pipe in ready:
            if (pipe is child.stdout and is_unwanted.is_set()) or not (
                content := pipe.read(messages.CHUNK)
            ):
                pipe.close()
                del kinds[pipe]
            else:
                messages.send(_out.write, kinds[pipe], content)
        _out.flush()
        if live:
            live.send_settled()


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):  # the caller has died
        try:
            main()
        except PermissionError as fault:
            sys.exit(f"error: {fault}")
    os._exit(0)  # a thread is still reading the input
