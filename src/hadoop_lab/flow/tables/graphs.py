"""A graph, as edges or as each node with its neighbours."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import compress, islice

from hadoop_lab.flow.blocks import own_lines
from hadoop_lab.flow.survey import Batches, Fact, Facts, Reader, Share, answers, places
from hadoop_lab.flow.tables import cells
from hadoop_lab.flow.tables.columns import words
from hadoop_lab.flow.tables.memo import Memo
from hadoop_lab.flow.tables.style import IF_DATA, Style, Testimony, Witness, stated
from hadoop_lab.flow.tally import Ambiguous, Tally
from hadoop_lab.task.lines import TextFile
from hadoop_lab.task.spec import RECORD_LIMIT, JobError

_ARROW = re.compile(r"->|\u2192|:(?=\s|$)")
_MARK = re.compile(rf"[\t,;]|{_ARROW.pattern}")
# Most large graphs have only such lines: whole numbers, and one mark between them.
_NUMBERED = re.compile(r"[0-9]{1,99}+([ \t,;])[0-9]{1,99}+(?:\1[0-9]{1,99}+)*+")
_NOT_IN_A_HEADER = re.compile(r"[\d/.]")
_SOURCES = {"from", "source", "src", "node", "page", "person", "user", "id", "name"}
_TARGETS = {"to", "target", "dst", "dest", "destination", "link", "links", "friend", "friends"}
_TARGETS |= {"neighbour", "neighbours", "neighbor", "neighbors"}
_NAME_WEIGHT = "Remove that column, or add the header: source target weight"
_MARK_TITLE = "Start a title with #. If spaces separate names, add -D hlab.table.separator=space"


class _Links(Reader):
    """A step's `records`: (node, neighbours) from "A B", "A,B", "A B C" or "A -> B C"."""

    def survey(self, share: Share) -> Iterator[Fact]:
        (header, order), testimony = _header(share.file), Testimony()
        witnesses = [Memo(partial(_witnessed, spaced), 2) for spaced in (False, True)]
        yield ("order",), None, order, header >= 0
        for block in share.blocks(iter):
            lines = block.lines[block.index(header + 1) :]
            alike = (
                f"1{found[1]}1" if (found := _NUMBERED.fullmatch(line)) else line for line in lines
            )
            signs: Counter[str] = Counter()
            heard = []
            for line, count in Counter(alike).items():
                if not _is_link(line):
                    continue
                nodes = _nodes(line)
                is_numbered = all(map(cells.is_number, nodes))
                for sign in _signs(line, is_numbered, bool(order)):
                    signs[sign] += count
                if not is_numbered:
                    heard += [witnesses[False][node] for node in nodes] * count
                    nodes = _nodes(line, spaced=True) if " " in cells.text(line) else nodes
                    heard += [witnesses[True][node] for node in nodes] * count
            yield from ((("lines",), None, sign, count) for sign, count in signs.items())
            yield from testimony.hear(heard)
        yield from testimony.facts()

    def read(self, file: TextFile, facts: Facts) -> Batches:
        tally, (header, order) = Tally(file, "links"), _header(file)
        if header < 0 and set(+answers(facts, [None], "order")) - {(), (0, 1, 2)}:
            raise JobError("it lacks the header that another file has. Give all the same header.")
        lines = answers(facts, [None], "lines")
        is_numbered = lines["numbers"] * 2 > lines["any"]
        by_spaces = is_numbered or stated(file, "separator") == " "
        has_marks = not by_spaces and lines["marks"] * 2 > lines["any"]
        spaced = has_marks and (lines["spaces in names"] > 0 or lines["commas"] * 4 >= lines["any"])
        spellings = Memo(partial(Style(file, facts, [spaced]), "node", cells.label))

        def link(index: int) -> tuple[str, list[str]]:
            line, is_above = block.lines[index], block.offsets[index] < header
            nodes = _nodes(line, spaced, keep_gaps=bool(order))
            nodes = [nodes[i] for i in order[:2] if i < len(nodes) and nodes[i]] if order else nodes
            is_phrase = has_marks and " " in line.strip() and not _MARK.search(line.strip())
            if (ends := _ends(file, line)) is not None:
                if header >= 0 and ends == order:
                    raise ValueError("it repeats the header")
                raise Ambiguous(f"looks like a header below the top. {IF_DATA}")
            if is_numbered and not all(node.isdecimal() for node in nodes):
                if len(nodes) == 3 and nodes[0].isdecimal() and cells.is_number(nodes[2]):
                    raise Ambiguous(f"seems to have a weight, {nodes[2]}. {_NAME_WEIGHT}")
                raise ValueError("the other nodes are whole numbers")
            if is_above and (is_phrase or len(nodes) < 2):
                raise ValueError("it is above the table")
            if is_phrase or is_above:
                raise Ambiguous(f"could be a title or a link. {_MARK_TITLE}")
            if len(nodes) < (2 if order else 1):
                raise ValueError("a node is missing")
            if not is_numbered:  # letter case matters in an address, but not in a name
                nodes = [n if "/" in n else spellings[n] for n in nodes]
            return nodes[0], nodes[1:]

        is_in_order = is_numbered and order[:2] in ((), (0, 1))
        for block in own_lines(file, places(facts, file)[-1]):
            ready = None
            if is_in_order and block.index(header + 1) == 0:
                ready = _numbered_links(block.lines, 2 if order else None)
            if not (ready and all(ready)):
                pairs = zip(block.offsets, block.lines, strict=True)
                is_kept = [offset != header and _is_link(line) for offset, line in pairs]
                block, ready = block.where(is_kept), ready and list(compress(ready, is_kept))
            yield from tally.take(block, link, ready)


links = _Links()


def _numbered_links(lines: list[str], width: int | None) -> list[tuple[str, list[str]] | None]:
    """None for a line that is not plainly one."""
    cut = (found and found.string.split(found[1]) for found in map(_NUMBERED.fullmatch, lines))
    return [(nodes[0], nodes[1:width]) if nodes else None for nodes in cut]


def _signs(line: str, is_numbered: bool, has_order: bool) -> list[str]:
    has_spaces = "\t" in line and (has_order or " " in line.partition("\t")[0].strip())
    signs = {"any": True, "numbers": is_numbered, "marks": _MARK.search(line.strip())}
    signs |= {"commas": "," in line or ";" in line, "spaces in names": has_spaces}
    return [sign for sign, is_shown in signs.items() if is_shown]


def _witnessed(spaced: bool, node: str) -> Witness:
    (witness := Witness(spaced))("node", cells.label, node)
    return witness


def _is_link(line: str) -> bool:
    return bool(line.strip(" \t,;")) and not line.lstrip().startswith(("#", "%", "```", "sep="))


def _header(file: TextFile) -> tuple[int, tuple[int, ...]]:
    """Its offset, or -1."""
    csv.field_size_limit(RECORD_LIMIT)
    for offset, line in islice((item for item in file if _is_link(item[1])), 5):
        if (ends := _ends(file, line)) is not None:
            return offset, ends
    return -1, ()


def _ends(file: TextFile, line: str) -> tuple[int, ...] | None:
    """If the line is a header of edges, the places of their two ends, and its width."""
    if _NOT_IN_A_HEADER.search(line) or stated(file, "header") is False:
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
        if '"' in piece or "  " in piece:
            (cut,) = csv.reader([piece.strip()], delimiter=separator, skipinitialspace=True)
            found += cut or [""]
        else:  # which is quicker
            found += piece.strip().split(separator)
    return [cells.key(node.strip()) for node in found if keep_gaps or node.strip()]
