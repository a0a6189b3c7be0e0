"""A graph, as edges or as each node with its neighbours."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import words
from hadoop_lab.flow.tables.table import TOP_LINES
from hadoop_lab.flow.tally import Tally
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import RECORD_LIMIT, JobError

_ARROW = re.compile(r"->|\u2192|:(?=\s|$)")
_SOURCES = {"from", "source", "src", "node", "page", "person", "user", "id", "name"}
_TARGETS = {"to", "target", "dst", "dest", "destination", "link", "links", "friend", "friends"}
_TARGETS |= {"neighbour", "neighbours", "neighbor", "neighbors"}


def links(file: TextFile) -> Iterator[tuple[int, tuple[str, list[str]]]]:
    """A step's `records`: (node, neighbours) from "A B", "A,B", "A B C" or "A -> B C"."""
    csv.field_size_limit(RECORD_LIMIT)
    tally = Tally(file, "links")
    top = {n: line for n, (_, line) in enumerate(islice(file, TOP_LINES), 1) if _has_data(line)}
    header, order = _header(top)
    title = 0 if header else _title(top)
    body = [line for number, line in top.items() if number > max(header, title)]
    has_arrows = _most([bool(_ARROW.search(line)) for line in body])
    is_numbered = _most([all(map(cells.is_number, _nodes(line))) for line in body])
    spaced = not is_numbered and _names_may_hold_spaces(body, is_table=bool(order))
    has_pairs = _most([len(_nodes(line, spaced)) > 1 for line in body])
    names = (node for line in body for node in _nodes(line, spaced))
    spell = cells.Spellings(names, file.context.note)
    for number, (offset, line) in enumerate(file, start=1):
        if offset >= file.end:
            return
        if number == header or not _has_data(line) or (is_numbered and not file.owns(offset)):
            continue
        nodes = _nodes(line, spaced, keep_gaps=bool(order))
        if not is_numbered:  # letter case matters in an address, but not in a name
            nodes = [node if "/" in node else spell(node) for node in nodes]
        if order:
            nodes = [nodes[i] for i in order if i < len(nodes) and nodes[i]]
        is_phrase = len(nodes) == 1 and " " in nodes[0] and not _ARROW.search(line)
        if number < header or number == title or (has_pairs and is_phrase):
            tally.skip(offset, number, line, "it looks like a title")
        elif not nodes or (order and len(nodes) < 2):
            tally.skip(offset, number, line, "a node is missing")
        elif has_arrows and not _ARROW.search(line) and len(nodes) > 1:
            tally.skip(offset, number, line, "it has no arrow, unlike the other lines")
        elif is_numbered and not all(node.isdecimal() for node in nodes):
            if len(nodes) == 3 and nodes[0].isdecimal() and cells.is_number(nodes[2]):
                raise JobError(
                    f"line {number} seems to have a weight, {nodes[2]}. Remove that column, or "
                    "add the header: source target weight"
                )
            tally.skip(offset, number, line, "the other nodes are whole numbers")
        else:
            tally.read(offset)
            yield offset, (nodes[0], nodes[1:])


def _has_data(line: str) -> bool:
    return bool(line.strip(" \t,;")) and not line.lstrip().startswith(("#", "%", "```", "sep="))


def _most(answers: list[bool]) -> bool:
    return sum(answers) * 2 > len(answers)


def _header(top: dict[int, str]) -> tuple[int, list[int]]:
    """Its line number, and for a table of edges the places of the two ends."""
    for number, line in islice(top.items(), 5):
        names = [set(words(name)) for name in _nodes(line, keep_gaps=True)]
        targets = [i for i, name in enumerate(names) if name & _TARGETS]
        sources = [i for i, name in enumerate(names) if name & _SOURCES and i not in targets]
        if sources and targets and not re.search(r"[\d/.]", line):
            is_list = any(word.endswith("s") for word in names[targets[0]])
            return number, [] if is_list else [sources[0], targets[0]]
    return 0, []


def _title(top: dict[int, str]) -> int:
    """The number of a first line of words that no other line has, in a file that has separators."""
    if len(top) < 3:
        return 0
    (number, first), *rest = top.items()
    others = {node.casefold() for _, line in rest for node in _nodes(line)}
    is_apart = len(own := _nodes(first.casefold())) > 1 and others.isdisjoint(own)
    is_separated = [bool(re.search("[\t,;]", line.strip())) for line in top.values()]
    return number if is_apart and not is_separated[0] and all(is_separated[1:]) else 0


def _names_may_hold_spaces(body: list[str], is_table: bool) -> bool:
    """Whether something other than spaces separates them. In "A TAB B C", spaces do."""
    starts = [line.partition("\t")[0].strip() for line in body if "\t" in line]
    is_tabbed = _most(["\t" in line for line in body]) and (is_table or " " in "".join(starts))
    return is_tabbed or sum(bool(re.search("[,;]", line)) for line in body) * 4 >= len(body)


def _nodes(line: str, spaced: bool = False, keep_gaps: bool = False) -> list[str]:
    *source, rest = _ARROW.split(cells.text(line).strip(" \0"), maxsplit=1)
    found = [node.strip(' \t"') for node in source]
    for piece in rest.split("\t"):
        separator = next((mark for mark in ";," if mark in piece), "," if spaced else " ")
        found += next(csv.reader([piece.strip()], delimiter=separator, skipinitialspace=True)) or [
            ""
        ]
    return [cells.key(node.strip()) for node in found if keep_gaps or node.strip()]
