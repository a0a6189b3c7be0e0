"""Which settings travel in a snapshot. Its maker must not be able to make a reader run code."""

import re
import shlex
from dataclasses import replace

from hadoop_lab.cluster.base.cache import DEFAULT_RELEASE
from hadoop_lab.cluster.plan import addresses, properties
from hadoop_lab.cluster.plan.settings import Choices

# These describe a machine or open an account, so they are neither saved nor replaced.
OF_THE_MACHINE = re.compile(
    rf"{addresses.NAMES_A_HOST.pattern}|.*(\.port|[.-]mb)|hadoop\.tmp\.dir|dfs\.hosts.*"
    r"|(dfs|yarn\.(nodemanager|resourcemanager))\..*(\.dir|-dirs|\.path)"
    r"|.*(?i:secret|password|credential|token|(access|account|api|encryption)[._-]?key).*"
)
_PLAIN = r"[\w.,-]{1,200}"  # no path, option or ${variable}
_SCHEDULERS = r"org\.apache\.hadoop\.yarn\.server\.resourcemanager\.scheduler\."
# Names that only ever hold a number, a switch or a label, and the values that they may have.
HARMLESS = {
    r"dfs\.(blocksize|replication(\.max)?|bytes-per-checksum|heartbeat\.interval"
    r"|permissions\.enabled|(datanode|namenode)\.handler\.count|datanode\.du\.reserved)": _PLAIN,
    r"dfs\.namenode\.(acls\.enabled|replication\.min|fs-limits\.[\w-]+|checkpoint\.(period|txns)"
    r"|heartbeat\.recheck-interval|safemode\.(extension|threshold-pct)"
    r"|accesstime\.precision)": _PLAIN,
    r"fs\.(trash\.(checkpoint\.)?interval|permissions\.umask-mode)|io\.file\.buffer\.size": _PLAIN,
    r"mapreduce\.job\.(maps|reduces|queuename|counters\.max|reduce\.slowstart\.completedmaps"
    r"|running\.(map|reduce)\.limit|ubertask\.(enable|maxmaps|maxreduces|maxbytes))": _PLAIN,
    r"mapreduce\.((map|reduce)\.(speculative|maxattempts|cpu\.vcores)|map\.sort\.spill\.percent"
    r"|task\.(timeout|io\.sort\.factor)|am\.max-attempts|map\.output\.compress"
    r"|input\.fileinputformat\.(split\.(min|max)size|input\.dir\.recursive)"
    r"|input\.lineinputformat\.linespermap|output\.fileoutputformat\.compress(\.type)?)": _PLAIN,
    r"mapreduce\.(map\.output|output\.fileoutputformat)\.compress\.codec": (
        r"org\.apache\.hadoop\.io\.compress\.\w+Codec"
    ),
    r"yarn\.(log-aggregation(-enable|\.retain-seconds)|nodemanager\.vmem-check-enabled)": _PLAIN,
    r"yarn\.scheduler\.capacity\.(root[\w.-]*\.)?(queues|capacity|maximum-capacity|state"
    r"|user-limit-factor|minimum-user-limit-percent|maximum-applications"
    r"|maximum-am-resource-percent|node-locality-delay)": _PLAIN,
    r"yarn\.scheduler\.fair\.(preemption|user-as-default-queue|allow-undeclared-pools"
    r"|sizebasedweight|assignmultiple)": _PLAIN,
    r"yarn\.resourcemanager\.scheduler\.class": (
        rf"{_SCHEDULERS}(capacity\.Capacity|fair\.Fair|fifo\.Fifo)Scheduler"
    ),
}


def travelling(choices: Choices) -> Choices:
    switched_on = dict.fromkeys(choices.switched_on, True)  # it takes none away from a reader
    newer = None if choices.hadoop == DEFAULT_RELEASE else choices.hadoop  # and no release
    return replace(choices.without(_of_the_machine(choices)), add_ons=switched_on, hadoop=newer)


def staying(choices: Choices) -> Choices:
    """What a restore leaves of this cluster's own settings."""
    names = {*choices.values, *(choices.final or ()), "workers", "users"}
    return choices.without(names.difference(_of_the_machine(choices)))


def trusted(offered: Choices, own: Choices) -> tuple[Choices, list[str]]:
    """What is harmless or set here already, and the option of hlab up for each of the rest."""
    offered = travelling(offered)
    others = {
        name: value
        for name, value in sorted(offered.properties.items())
        if own.properties.get(name) != value and not _is_harmless(properties.bare(name), value)
    }
    taken = offered.without(others)
    final = [
        name
        for name in taken.final or ()
        if name in (own.final or ()) or any(re.fullmatch(it, name) for it in HARMLESS)
    ]
    options = [f"-D {_quoted(f'{_as_typed(name)}={value}')}" for name, value in others.items()]
    return replace(taken, final=final or None), options


def _is_harmless(name: str, value: str) -> bool:
    return any(
        re.fullmatch(names, name, re.ASCII) and re.fullmatch(values, value, re.ASCII)
        for names, values in HARMLESS.items()
    )


def _of_the_machine(choices: Choices) -> list[str]:
    names = (*choices.values, *(choices.final or ()))
    return ["memory", "port-offset", "allow", "ha", *filter(OF_THE_MACHINE.fullmatch, names)]


def _as_typed(name: str) -> str:
    return properties.bare(name) if properties.is_known(properties.bare(name)) else name


def _quoted(text: str) -> str:
    """One shell word on one line, with nothing in it that a terminal would hide or act on."""
    if text.isprintable():
        return shlex.quote(text)
    return (
        "$'"
        + text.encode().decode("latin-1").encode("unicode_escape").decode().replace("'", r"\'")
        + "'"
    )
