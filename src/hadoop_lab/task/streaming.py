"""Runs a Streaming command in its container: python -m hadoop_lab.task.streaming ROLE WORD...

Records go straight between Hadoop and the command. This process finds a script's interpreter, and
keeps the end of its stderr, which Hadoop would leave in a log file, for the submitter.
"""

import collections
import os
import re
import shutil
import subprocess
import sys

REPORT_VARIABLE = "HLAB_FAILURE_REPORT"
PYTHON = r"python[\d.]*"
SYSTEM_FOLDERS = ("", "/bin", "/usr/bin", "/usr/local/bin")
KEPT_LINES = 40
LINE_BYTES = 1000
BOM = b"\xef\xbb\xbf"


def is_jobs_python(program: str) -> bool:
    """Whether the jobs' Python stands in for it. A virtual environment's own is respected."""
    folder, name = os.path.split(program)
    if not re.fullmatch(PYTHON, name):
        return False
    return (folder in SYSTEM_FOLDERS and not name.startswith("python2")) or not shutil.which(
        program
    )


def interpreter(script: str) -> list[str]:
    """What runs this file, with its options; empty for a compiled program."""
    with open(script, "rb") as file:
        first = file.readline(LINE_BYTES).removeprefix(BOM)
    if first.startswith(b"#!") and (words := os.fsdecode(first[2:]).split()):
        has_env = os.path.basename(words[0]) == "env" and words[1:] and words[1][0] != "-"
        return words[1:] if has_env else words
    if b"\0" in first:
        return []
    return ["python" if script.endswith(".py") else "sh"]


def command_line(words: list[str]) -> list[str]:
    program, *arguments = words
    is_sent = os.path.isfile(program) and not os.path.isabs(program)
    if is_sent or (os.path.isfile(program) and not re.fullmatch(PYTHON, os.path.basename(program))):
        program = os.path.join(os.curdir, program)
        if not (runner := interpreter(program)) and is_sent:
            os.chmod(program, os.stat(program).st_mode | 0o100)
        if runner:
            program, arguments = runner[0], [*runner[1:], program, *arguments]
    if is_jobs_python(program):
        return [sys.executable, *arguments]
    if os.path.basename(program) in ("sh", "bash") and arguments and os.path.isfile(arguments[0]):
        arguments[0] = _with_unix_lines(arguments[0])
    return [program, *arguments]


def _with_unix_lines(script: str) -> str:
    with open(script, "rb") as file:
        source = file.read()
    if (clean := source.removeprefix(BOM).replace(b"\r\n", b"\n")) == source:
        return script
    copy = f".{os.getpid()}-{os.path.basename(script)}"
    with open(copy, "wb") as file:
        file.write(clean)
    return copy


def run(words: list[str]) -> tuple[int, str]:
    """The command's exit status, and the end of its stderr."""
    # Each shipped file is a link into a folder of its own, where Python would look for imports.
    path = filter(None, (os.environ.get("PYTHONPATH"), os.getcwd()))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
    try:
        process = subprocess.Popen(command_line(words), stderr=subprocess.PIPE, env=environment)
    except OSError as fault:
        text = f"Cannot run {fault.filename}: {fault.strerror}. A script travels with -file PATH"
        print(text, file=sys.stderr)
        return 127, text
    # Hadoop must see the pipes close when the command closes them.
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    kept: collections.deque[bytes] = collections.deque(maxlen=KEPT_LINES)
    for line in process.stderr or ():
        sys.stderr.buffer.write(line)
        sys.stderr.buffer.flush()
        if not line.startswith(b"reporter:"):
            kept.append(line.rstrip()[:LINE_BYTES])
    status = process.wait()
    text = b"\n".join(kept).decode(errors="replace").replace(f"{os.getcwd()}/", "")
    return status if status >= 0 else 128 - status, text.replace('File "./', 'File "')


def report(path: str, text: str) -> None:
    """Hadoop gives a command every job property as a variable. The first failure is kept."""
    import hdfs

    pages = {it for name, it in os.environ.items() if name.startswith("dfs_namenode_http_address")}
    client = hdfs.InsecureClient(
        ";".join(sorted(f"http://{it}" for it in pages)),  # it passes over a standby
        os.environ["mapreduce_job_user_name"],  # noqa: SIM112
        timeout=10,
    )
    try:
        client.write(path, text.encode(errors="replace"), permission="600")
    except (OSError, hdfs.HdfsError) as fault:
        print(f"This failure is not reported to the client: {fault}", file=sys.stderr)


def main() -> int:
    _, role, *words = sys.argv
    status, last_lines = run(words)
    if status and (path := os.environ.get(REPORT_VARIABLE)):
        source = os.environ.get("mapreduce_map_input_file")  # noqa: SIM112
        reading = f" while reading {source}" if source and role == "mapper" else ""
        ending = f":\n{last_lines}" if last_lines else ", and wrote nothing to stderr"
        report(path, f"The {role} ({' '.join(words)}) exited with status {status}{reading}{ending}")
    return status


if __name__ == "__main__":
    sys.exit(main())
