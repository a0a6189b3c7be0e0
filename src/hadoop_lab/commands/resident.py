"""Which commands the resident client JVM (hlab.client.Resident) serves, and how it is started."""

import contextlib
import os
import sys

from hadoop_lab import file_uris
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.commands import relay

MAIN_CLASS = "hlab.client.Resident"
RUN_JAR = "org.apache.hadoop.util.RunJar"  # the resident reads the jar, and may still decline
# Each class that it serves, with the options that reach files or code outside Hadoop's FileSystem.
SERVED: dict[str, tuple[str, ...]] = {
    "hlab.submit.Submit": (),
    RUN_JAR: ("jt",),
    "org.apache.hadoop.fs.FsShell": (),
    "org.apache.hadoop.hdfs.tools.DFSAdmin": ("fetchImage",),
    "org.apache.hadoop.hdfs.tools.DFSck": (),
    "org.apache.hadoop.hdfs.tools.ECAdmin": ("policyFile",),
    "org.apache.hadoop.mapred.JobClient": ("submit", "history", "config"),
    "org.apache.hadoop.yarn.client.cli.ApplicationCLI": (),
    "org.apache.hadoop.yarn.client.cli.LogsCLI": ("out",),
    "org.apache.hadoop.yarn.client.cli.NodeCLI": (),
    "org.apache.hadoop.yarn.client.cli.QueueCLI": (),
}
GENERIC_OPTIONS = ("conf", "libjars", "tokenCacheFile")
# Hadoop reads these once for a whole JVM.
JVM_WIDE_PROPERTIES = ("ipc.", "hadoop.", "dfs.client.", "dfs.domain.", "io.compression.")
# With these, a job's tasks may run in the client.
LOCAL_JOB_PROPERTIES = ("mapreduce.framework.name", "mapreduce.jobtracker.", "mapred.job.tracker")
JVM_WIDE_VARIABLES = (
    *("TZ", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "LD_PRELOAD"),
    *("HADOOP_PROXY_USER", "HADOOP_TOKEN_FILE_LOCATION", "HADOOP_CREDSTORE_PASSWORD"),
    "HADOOP_USE_CLIENT_CLASSLOADER",
)
# Such paths mean something else in another process.
PROCESS_FOLDERS = ("/dev/", "/proc/")
# Hadoop 3 gives local files the mode of fs.permissions.umask-mode alone.
FOLLOW_THE_UMASK = ("2",)
OWN_OPTIONS = ("-Xms16m", "-Xmn24m", "-XX:MinHeapFreeRatio=10", "-XX:MaxHeapFreeRatio=30")


def try_to_run(home: Home, jvm: list[str], class_path: list[str], command: list[str]) -> None:
    """Exit with the command's status if the resident ran it; return if it did not start it."""
    if not _is_enabled(home) or not is_served(command):
        return
    if not all(map(os.path.isabs, class_path)):
        return
    try:
        folder = os.getcwd()
    except OSError:
        return
    umask = os.umask(0o077)
    os.umask(umask)
    umask *= home.plan.release in FOLLOW_THE_UMASK
    user = os.environ.get("HADOOP_USER_NAME")
    if user == "" or _is_per_process(f"{folder}/"):
        return
    request = [_identity(jvm, class_path), folder, str(umask), user or "", *command]
    if (status := relay.call(_folder(home), request)) is not None:
        sys.exit(status)


def is_served(command: list[str]) -> bool:
    main, *arguments = command
    if main not in SERVED:
        return False
    options = {word.lstrip("-").partition("=")[0] for word in arguments if word.startswith("-")}
    settings = (word.removeprefix("-D") for word in arguments if "=" in word)
    return not (
        options.intersection(GENERIC_OPTIONS + SERVED[main])
        or any(
            setting.startswith(JVM_WIDE_PROPERTIES + LOCAL_JOB_PROPERTIES) for setting in settings
        )
        or any(map(_is_per_process, arguments))
    )


def prepare(home: Home, jvm: list[str], class_path: list[str]) -> list[str]:
    """Make the resident's folder, and give the rest of its command line."""
    folder = _folder(home)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        os.mkfifo(f"{folder}/{relay.REQUESTS}", 0o600)
    os.environ["HLAB_RESIDENT_IDENTITY"] = _identity(jvm, class_path)
    return [*OWN_OPTIONS, MAIN_CLASS, folder, str(home.plan_file)]


def _is_enabled(home: Home) -> bool:
    return os.environ.get("HLAB_RESIDENT") != "0" and home.has_resident


def _folder(home: Home) -> str:
    return f"{home.run}/client"


def _identity(jvm: list[str], class_path: list[str]) -> str:
    """All that a launcher and the resident must share for a command to behave alike in either."""
    options = [option for option in jvm if not option.startswith("-Dproc_")]
    variables = [os.environ.get(name) for name in JVM_WIDE_VARIABLES]
    account = (os.geteuid(), os.getegid(), sorted({os.getegid(), *os.getgroups()}))
    return ascii([options, class_path, variables, account, os.readlink("/proc/self/ns/mnt")])


def _is_per_process(word: str) -> bool:
    paths = [file_uris.plain(word)]
    with contextlib.suppress(OSError):
        paths.append(os.readlink(paths[0]))
    return any(f"{os.path.abspath(path)}/".startswith(PROCESS_FOLDERS) for path in paths)
