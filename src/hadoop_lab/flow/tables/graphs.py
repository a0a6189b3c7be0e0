"""A graph, as edges or as each node with its neighbours."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from hadoop_lab.flow.survey import Fact, Facts, Reader, Records, answers
from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import words
from hadoop_lab.flow.tables.style import IF_DATA, Style, Witness, stated
from hadoop_lab.flow.tally import Ambiguous, Tally
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import RECORD_LIMIT, JobError

_ARROW = re.compile(r"->|\u2192|:(?=\s|$)")
_MARK = re.compile(rf"[\t,;]|{_ARROW.pattern}")
_SOURCES = {"from", "source", "src", "node", "page", "person", "user", "id", "name"}
_TARGETS = {"to", "target", "dst", "dest", "destination", "link", "links", "friend", "friends"}
_TARGETS |= {"neighbour", "neighbours", "neighbor", "neighbors"}
_NAME_WEIGHT = "Remove that column, or add the header: source target weight"
_MARK_TITLE = "Start a title with #. If spaces separate names, add -D hlab.table.separator=space"


class _Links(Reader):
    """A step's `records`: (node, neighbours) from "A B", "A,B", "A B C" or "A -> B C"."""

    def survey(self, file: TextFile, start: int, end: float) -> Iterator[Fact]:
        header, order = _header(file)
        yield ("order",), None, order, bool(header)
        for _, number, line in _lines(file, start, end):
            if number <= header:
                continue
            is_numbered = all(map(cells.is_number, _nodes(line)))
            has_spaces = "\t" in line and (bool(order) or " " in line.partition("\t")[0].strip())
            signs = {"any": True, "numbers": is_numbered, "marks": _MARK.search(line.strip())}
            signs |= {"commas": re.search("[,;]", line), "spaces in names": has_spaces}
            yield from ((("lines",), None, sign, 1) for sign in signs if signs[sign])
            for spaced in () if is_numbered else (False, True):
                witness = Witness(spaced)
                for node in _nodes(line, spaced):
                    witness("node", cells.label, node)
                yield from witness.facts

    def read(self, file: TextFile, facts: Facts) -> Records:
        tally, (header, order) = Tally(file, "links"), _header(file)
        if not header and set(+answers(facts, [None], "order")) - {(), (0, 1, 2)}:
            raise JobError("it lacks the header that another file has. Give all the same header.")
        lines = answers(facts, [None], "lines")
        is_numbered = lines["numbers"] * 2 > lines["any"]
        by_spaces = is_numbered or stated(file, "separator") == " "
        has_marks = not by_spaces and lines["marks"] * 2 > lines["any"]
        spaced = has_marks and (lines["spaces in names"] > 0 or lines["commas"] * 4 >= lines["any"])
        style = Style(file, facts, [spaced])

        def link(number: int, line: str) -> tuple[str, list[str]]:
            nodes = _nodes(line, spaced, keep_gaps=bool(order))
            nodes = [nodes[i] for i in order[:2] if i < len(nodes) and nodes[i]] if order else nodes
            is_phrase = has_marks and " " in line.strip() and not _MARK.search(line.strip())
            if (ends := _ends(file, line)) is not None:
                if header and ends == order:
                    raise ValueError("it repeats the header")
                raise Ambiguous(f"looks like a header below the top. {IF_DATA}")
            if is_numbered and not all(node.isdecimal() for node in nodes):
                if len(nodes) == 3 and nodes[0].isdecimal() and cells.is_number(nodes[2]):
                    raise Ambiguous(f"seems to have a weight, {nodes[2]}. {_NAME_WEIGHT}")
                raise ValueError("the other nodes are whole numbers")
            if number < header and (is_phrase or len(nodes) < 2):
                raise ValueError("it is above the table")
            if is_phrase or number < header:
                raise Ambiguous(f"could be a title or a link. {_MARK_TITLE}")
            if len(nodes) < (2 if order else 1):
                raise ValueError("a node is missing")
            if not is_numbered:  # letter case matters in an address, but not in a name
                nodes = [n if "/" in n else style("node", cells.label, n) for n in nodes]
            return nodes[0], nodes[1:]

        for offset, number, line in _lines(file, file.start, file.end):
            if number != header:
                yield from tally.take(offset, number, line, link, number, line)


links = _Links()


def _lines(file: TextFile, start: int, end: float) -> Iterator[tuple[int, int, str]]:
    csv.field_size_limit(RECORD_LIMIT)
    for number, (offset, line) in enumerate(file, start=1):
        if offset >= end:
            return
        is_comment = line.lstrip().startswith(("#", "%", "```", "sep="))
        if offset >= start and line.strip(" \t,;") and not is_comment:
            yield offset, number, line


def _header(file: TextFile) -> tuple[int, tuple[int, ...]]:
    for _, number, line in islice(_lines(file, 0, float("inf")), 5):
        if (ends := _ends(file, line)) is not None:
            return number, ends
    return 0, ()


def _ends(file: TextFile, line: str) -> tuple[int, ...] | None:
    """If the line is a header of edges, the places of their two ends, and its width."""
    if re.search(r"[\d/.]", line) or stated(file, "header") is False:
        return None
    names = [set(words(name)) for name in _nodes(line, keep_gaps=True)]
    targets = [i for i, name in enumerate(names) if name & _TARGETS]
    sources = [i for i, name in enumerate(names) if name & _SOURCES and i not in targets]
    if not (sources and targets):
        return None
    is_list = any(word.endswith("s") for word in names[targets[0]])
    return () if is_list else (sources[0], targets[0], len(names))


def _nodes(line: str, spaced: bool = False, keep_gaps: bool = False) -> list[str]:
    *source, rest = _ARROW.split(cells.text(line).strip(" \0"), maxsplit=1)
    found = [node.strip(' \t"') for node in source]
    for piece in rest.split("\t"):
        separator = next((mark for mark in ";," if mark in piece), "," if spaced else " ")
        separator = "\t" if keep_gaps and "\t" in rest else separator
        (cut,) = csv.reader([piece.strip()], delimiter=separator, skipinitialspace=True)
        found += cut or [""]
    return [cells.key(node.strip()) for node in found if keep_gaps or node.strip()]
