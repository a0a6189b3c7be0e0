"""Compares two outputs in any record order, and floats with a tolerance."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

NUMBER = re.compile(r"(?<![\w.])(-?\d{1,300}(?:\.\d+)?(?:[eE][-+]?\d+)?)(?![\w.])", re.ASCII)
NEAR_ZERO = 1e-9


class Difference(NamedTuple):
    key: str
    left: list[str]  # the key's records that only this side has, without the key
    right: list[str]


def differences(
    left: list[str], right: list[str], tolerance: float, absolute: float = NEAR_ZERO
) -> list[Difference]:
    if left == right:
        return []
    counts = Counter(left), Counter(right)
    shapes: defaultdict[tuple[str, ...], tuple[list[str], list[str]]] = defaultdict(
        lambda: ([], [])
    )
    for side, lines in enumerate((counts[0] - counts[1], counts[1] - counts[0])):
        for line in lines.elements():
            shapes[tuple(NUMBER.split(line)[::2])][side].append(line)
    by_key: dict[str, Difference] = {}
    for sides in shapes.values():
        for side, line in _unmatched(*sides, tolerance, absolute):
            key, _, rest = line.partition("\t")
            difference = by_key.setdefault(key, Difference(key, [], []))
            (difference.right if side else difference.left).append(rest)
    return sorted(by_key.values())


def first_out_of_order(
    left: list[str], right: list[str], tolerance: float, absolute: float
) -> int | None:
    """For two outputs that have the same records."""
    pairs = enumerate(zip(left, right, strict=True))
    return next((n for n, (a, b) in pairs if differences([a], [b], tolerance, absolute)), None)


def _numbers(line: str) -> list[float]:
    return list(map(float, NUMBER.findall(line)))


def _unmatched(
    left: list[str], right: list[str], tolerance: float, absolute: float
) -> Iterable[tuple[int, str]]:
    """The lines differ in their numbers alone, so near ones are neighbours once sorted."""
    sides = sorted(left, key=_numbers), sorted(right, key=_numbers)
    while sides[0] and sides[1]:
        if _are_close(sides[0][-1], sides[1][-1], tolerance, absolute):
            del sides[0][-1], sides[1][-1]
        else:
            side = int(_numbers(sides[1][-1]) > _numbers(sides[0][-1]))
            yield side, sides[side].pop()
    yield from ((side, line) for side in (0, 1) for line in sides[side])


def _are_close(left: str, right: str, tolerance: float, absolute: float) -> bool:
    """Two whole numbers are counts or names, and must be the same."""
    return all(
        one == other
        if one.lstrip("-").isdecimal() and other.lstrip("-").isdecimal()
        else math.isclose(float(one), float(other), rel_tol=tolerance, abs_tol=absolute)
        for one, other in zip(NUMBER.findall(left), NUMBER.findall(right), strict=True)
    )


def show(values: list[str]) -> str:
    text = " | ".join(value or "(no value)" for value in sorted(values)) or "(no record)"
    text = text if len(text) <= 100 else f"{text[:97]}..."
    return printable(text)


def printable(text: str, kept: str = "") -> str:
    """With nothing that a terminal would obey, or that UTF-8 cannot hold."""
    return "".join(c if c.isprintable() or c in kept else " " for c in text)
