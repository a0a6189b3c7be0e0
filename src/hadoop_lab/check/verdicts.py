"""What one run shows: right, or which mistake, in words for the student and the instructor."""

import contextlib
import json
import operator
import re
from typing import Any, NamedTuple

from hadoop_lab.check import orders, records, variations
from hadoop_lab.check.assignment import Case, Requirement
from hadoop_lab.check.orders import Order, Run
from hadoop_lab.task.text import from_bytes, to_bytes

PASS, WRONG, FAILED, TIMEOUT = "pass", "wrong", "failed", "timeout"
ROUNDING = 0.05  # as a share of the number
_COMPARISONS = {"at_least": operator.ge, "at_most": operator.le, "less_than": operator.lt}
_RAISED = re.compile(
    r'(?:Exception in thread "\w+" |Caused by: )?([\w.]{0,99}(?:Error|Exception))\b'
)


class Verdict(NamedTuple):
    result: str
    mistake: str = ""  # its kind, for the class's summary
    detail: str = ""  # one line
    more: str = ""  # a traceback
    keys_wrong: int | None = None
    seconds: float | None = None  # of the usual run
    processor_seconds: float = 0  # of all its runs
    hint: str = ""  # the likely cause

    @property
    def line(self) -> str:
        return f"{self.detail}. {self.hint}" if self.hint else self.detail

    @property
    def whole(self) -> str:
        return self.more or self.line


def of_failure(order: Order, run: Run) -> Verdict | None:
    """None if it ran to its end."""
    limits = order.limits
    if run.broken_limit == "time":
        return Verdict(TIMEOUT, "too slow", f"Stopped after {limits.seconds:g} s")
    if run.broken_limit:
        limit = {
            "memory": f"{limits.memory_mb:,} MB of memory",
            "disk": f"{limits.disk_mb:,} MB of disk or {orders.FILE_LIMIT:,} files",
            "processes": f"{orders.PROCESS_LIMIT} processes or {orders.THREAD_LIMIT} threads",
            "output": f"{order.output_limit_mb:,} MB of output, far more than is expected",
        }[run.broken_limit]
        return Verdict(FAILED, f"over the limit on {run.broken_limit}", f"Stopped at over {limit}")
    if not run.status:
        return None
    error = run.error.strip() or f"It ended with code {run.status}"
    lines = error.splitlines()
    raised = [
        line for line in lines if _RAISED.match(line) or re.search(r"\.java:\d+: error", line)
    ]
    is_old = " is Python 2, " in error
    chosen = [lines[0], *(raised or lines)[-1:], *["(it is Python 2)"] * is_old]
    if missing := re.search(r"No module named '([\w.]{1,50})'", error):
        mistake = f"missing module {missing[1]}"
    elif is_old or order.kind == "javac":
        mistake = "Python 2" if is_old else "does not compile"
    else:
        named = raised and _RAISED.match(raised[-1])
        mistake = f"raises {named[1].rpartition('.')[2]}" if named else "fails to run"
    return Verdict(FAILED, mistake, " ".join(dict.fromkeys(chosen)), error)


def lines_of(order: Order, run: Run) -> list[list[str]]:
    """The ways to read an output, the plainest first."""
    lines = list(map(from_bytes, to_bytes(run.output).splitlines()))
    return [list(map(_without_json, lines)), lines] if order.kind == "mrjob" else [lines]


def _without_json(line: str) -> str:
    """mrjob writes a key and a value as JSON, unless the job chooses another protocol."""
    fields: list[Any] = []
    with contextlib.suppress(ValueError, RecursionError):
        for value in map(json.loads, line.removesuffix("\t").split("\t")):
            fields += value if isinstance(value, list) else [value]
        return "\t".join(str(field) for field in fields if field is not None)
    return line


def of_output(case: Case, order: Order, run: Run, is_ordered: bool) -> Verdict:
    printed = run.printed if order.kind in ("pydoop", "java") else ""
    found = (_compare(case, lines, printed, is_ordered) for lines in lines_of(order, run))
    if (first := next(found)).result == PASS:
        return first
    return min([first, *found], key=lambda verdict: verdict.keys_wrong or 0)


def _compare(case: Case, written: list[str], printed: str, is_ordered: bool) -> Verdict:
    expected, written = _comparable(case.expected or [], written)
    tolerances = case.tolerance, case.absolute_tolerance
    if found := records.differences(expected, written, *tolerances):
        key, wanted, got = map(records.show, ([found[0].key], found[0].left, found[0].right))
        detail = f"{key}: expected {wanted}, got {got}"
        mistake, hint = _mistake(found, expected, written, printed)
        return Verdict(WRONG, mistake, detail, "", len(found), hint=hint)
    place = records.first_out_of_order(expected, written, *tolerances) if is_ordered else None
    if place is None:
        return Verdict(PASS, keys_wrong=0)
    wanted, got = (records.show([lines[place]]) for lines in (expected, written))
    detail = (
        f"The records are right, but out of order. Line {place + 1}: expected {wanted}, got {got}"
    )
    return Verdict(WRONG, "wrong order", detail, "", 1)


def _comparable(expected: list[str], written: list[str]) -> tuple[list[str], list[str]]:
    """Blank lines and trailing spaces are an editor's; so are spaces, in a file with no tab."""
    has_tabs = any("\t" in line.rstrip() for line in expected)

    def tidy(lines: list[str]) -> list[str]:
        return [it.rstrip() if has_tabs else "\t".join(it.split()) for it in lines if it.strip()]

    return tidy(expected), tidy(written)


def _mistake(
    found: list[records.Difference], expected: list[str], written: list[str], printed: str
) -> tuple[str, str]:
    def words(lines: list[str]) -> list[str]:
        return [" ".join(re.findall(r"""[^\s,;:()\[\]"']+""", line)) for line in lines]

    if not written and printed.strip():
        return "prints instead of emitting", "It prints its records, but must emit them"
    if not written:
        return "no output", "It wrote no record at all"
    if len(expected) == len(written):
        if not records.differences(words(expected), words(written), 1e-6):
            return "wrong separators", "Only the separators or quotes differ; fields need a tab"
        if not records.differences(expected, written, ROUNDING):
            return "numbers slightly off", "The numbers are close: check the rounding"
    if not any(it.right for it in found):
        return "missing records", ""
    if not any(it.left for it in found):
        return "extra records", ""
    return "wrong values" if any(it.left and it.right for it in found) else "wrong keys", ""


def under(variation: variations.Variation, verdict: Verdict, combined: int) -> Verdict:
    """For a job whose usual run is right. `combined` is this run's count of such records."""
    if verdict.result == PASS:
        if variation.combines or not combined:
            return verdict
        said = "It counts combined records by itself, with its combiner switched off"
        return Verdict(WRONG, "changes Hadoop's counters", said)
    detail = f"With {variation.title}: {verdict.detail.rstrip('.')}."
    if verdict.result != WRONG and not verdict.more:  # a limit
        return verdict._replace(detail=detail)
    mistake, lesson = variations.KINDS[variation.kind]
    return verdict._replace(mistake=mistake, detail=f"{detail} {lesson}", hint="")


def blaming_the_combiner(verdict: Verdict) -> Verdict:
    mistake, lesson = variations.KINDS["combiner"]
    return verdict._replace(mistake=mistake, hint=f"It is right without its combiner. {lesson}")


def count(run: Run, group: str, name: str) -> int:
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
        if type(amount := json.loads(run.counters)[group][name]) is int:
            return amount
    return 0


def of_requirement(requirement: Requirement, run: Run) -> Verdict:
    amount = count(run, requirement.group, requirement.counter)
    for how, bound in requirement.bounds.items():
        limit = count(run, requirement.group, bound) if isinstance(bound, str) else bound
        if not _COMPARISONS[how](amount, limit):
            wanted = f"{bound} ({limit:,})" if isinstance(bound, str) else f"{limit:,}"
            detail = f"{requirement.counter} is {amount:,}, and must be {how.replace('_', ' ')}"
            return Verdict(WRONG, f"does not meet: {requirement.name}", f"{detail} {wanted}")
    return Verdict(PASS)
