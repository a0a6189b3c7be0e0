"""The node's end of a call: lay out the caller's files, run its command, return what changed."""

import contextlib
import os
import select
import signal
import stat
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any

from hadoop_lab.cluster.base import open_files
from hadoop_lab.commands.remote import messages
from hadoop_lab.commands.remote.messages import Message

KILL = 9  # signal.SIGKILL, which type checks for Windows do not know
_in, _out = sys.stdin.buffer, sys.stdout.buffer


def main() -> None:
    root = _in.readline().decode().strip()
    arriving, outlines = messages.received(_in), dict[object, str]()
    try:
        for message in arriving:
            if message.kind == messages.RUN:
                _serve(message.details[0], arriving, outlines)
                break
            path = _make(message)
            if message.kind == messages.OUTLINE:
                outlines[_identity(os.lstat(path))] = path
        else:
            return
    finally:
        if os.path.exists(root):
            subprocess.call(["sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', root])
    messages.send(_out.write, messages.DONE)
    _out.flush()


def _make(message: Message) -> str:
    """A folder comes after what is in it, or its time and mode would not last."""
    path, mode, time, size = message.details
    os.makedirs(path if message.kind == messages.FOLDER else os.path.dirname(path), exist_ok=True)
    if message.kind != messages.FOLDER:
        with open(path, "wb") as file:
            messages.copy(_in, file.write, message.size)
            file.truncate(size)
    os.chmod(path, mode)
    os.utime(path, ns=(time, time))
    return str(path)


def _serve(call: dict[str, Any], arriving: Iterator[Message], outlines: dict[object, str]) -> None:
    before = _look(call["writable"])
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
    threading.Thread(target=_obey, args=(child, arriving, is_unwanted), daemon=True).start()
    try:
        _relay(child, is_unwanted)
        status = child.wait()
    finally:
        _signal_all(child, KILL)
    messages.send(_out.write, messages.STATUS, b"", 128 - status if status < 0 else status)
    _send_changes(before, _look(call["writable"]), outlines)


def _obey(child: Any, arriving: Iterator[Message], is_unwanted: threading.Event) -> None:
    for kind, size, details in arriving:
        content = memoryview(_in.read(size))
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


def _relay(child: Any, is_unwanted: threading.Event) -> None:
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


def _look(roots: list[str]) -> dict[str, os.stat_result]:
    found, unseen = {}, list(roots)
    while unseen:
        if (path := unseen.pop()) not in found and not path.endswith("/__pycache__"):
            with contextlib.suppress(OSError):
                found[path] = os.lstat(path)
                if stat.S_ISDIR(found[path].st_mode):
                    unseen += [f"{path}/{name}" for name in os.listdir(path)]
    return found


def _identity(found: os.stat_result) -> object:
    return found.st_ino, found.st_mtime_ns, found.st_size


def _send_changes(
    before: dict[str, os.stat_result], after: dict[str, os.stat_result], outlines: dict[object, str]
) -> None:
    kept = set(after)
    # A job's mark of success comes last, and so do removals, in case this is cut short.
    for path in sorted(after, key=lambda path: (path.endswith("/_SUCCESS"), path)):
        now, old = after[path], before.get(path)
        details = path, stat.S_IMODE(now.st_mode), now.st_mtime_ns
        is_new = not old or old.st_mode != now.st_mode
        if original := outlines.get(_identity(now)):
            kept.add(original)
            if original != path:
                said = f"{original} was not moved, since only its name had been copied\n"
                messages.send(_out.write, messages.STDERR, os.fsencode(said))
        elif stat.S_ISDIR(now.st_mode) and is_new:
            messages.send(_out.write, messages.FOLDER, b"", *details)
        elif stat.S_ISREG(now.st_mode) and (is_new or (old and _identity(old) != _identity(now))):
            os.chmod(path, 0o600)
            with open(path, "rb") as file:
                messages.send_file(_out.write, file, now.st_size, *details)
    for path in sorted(before.keys() - kept):
        if not os.path.lexists(path):
            messages.send(_out.write, messages.GONE, b"", path, 0, 0)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):  # the caller has died
        try:
            main()
        except PermissionError as fault:
            sys.exit(f"error: {fault}")
    os._exit(0)  # a thread is still reading the input
