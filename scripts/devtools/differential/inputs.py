"""Input files: their number, sizes, line endings and codecs."""

import bz2
import gzip
import zlib
from collections.abc import Callable
from functools import partial

from devtools import release
from devtools.differential.case import Case, Dice
from devtools.differential.properties import DELIMITER, MAX_LINE, RECURSIVE
from hadoop_lab.submit.splits import MANY_FILES, UBER_BYTES

CODECS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
    ".deflate": zlib.compress,
}
_WORDS = (
    "a",
    "ebb",
    "fish",
    "Fish",
    "quay",
    "net",
    "the",
    "tide",
    "10",
    "9",
    "café",
    "海",
    "🐟",
)
# Python's splitlines() would break a line at the last three.
_GAPS = {" ": 40, "\t": 4, "  ": 2, "\f": 1, "\x85": 1, "\u2028": 1}
_BOM = b"\xef\xbb\xbf"
_JAVA_UBER_MAPS = 9
_LONG_LINE = 60_000


def add(case: Case, dice: Dice) -> None:
    if case.kind == "pydoop" and dice.chance(0.03):
        _add_large(case, dice)
        return
    count = _count(case, dice)
    nested = dice.chance(0.08)
    for number in range(count):
        folder = dice.choice(["", "deep/", "deep/er/"]) if nested else ""
        ending, data = _encode(case, dice, _text(case, dice))
        case.inputs[f"{folder}{dice.choice(['a', 'B', 'part-', 'é'])}{number}{ending}"] = data
    if nested:
        case.traits.add("subfolders")
        if case.kind != "pydoop" or dice.chance(0.5):  # hlab run reads them unasked
            case.properties[RECURSIVE] = "true"
    if dice.chance(0.08):
        case.traits.add("hidden")
        case.inputs[dice.choice(["_notes", ".draft"])] = b"never read\n"
    if case.kind == "pydoop" and not case.has("reader", "raw-values") and dice.chance(0.02):
        case.traits.add("binary")
        case.binary_file = dice.choice(["packed", "packed.txt"])
        case.inputs[case.binary_file] = CODECS[".gz"](b"fish\n" * 50)


def _count(case: Case, dice: Dice) -> int:
    few = {1: 130, 2: 42, 3: 6}
    if case.kind != "pydoop":
        return dice.pick({1: 50, 2: 45, 3: 3, _JAVA_UBER_MAPS: 1, _JAVA_UBER_MAPS + 1: 1})
    if case.has("reader"):  # its files may each need a container, however many they are
        return dice.pick(few | {MANY_FILES + 1: 4})
    many = {MANY_FILES + 1: 14, MANY_FILES + 2: 3, dice.randint(MANY_FILES + 3, 39): 4, 40: 2}
    return dice.pick(few | {dice.randint(4, MANY_FILES - 1): 1, MANY_FILES: 1} | many)


def _text(case: Case, dice: Dice) -> bytes:
    lines = []
    for _ in range(dice.pick({0: 2, 1: 2, 5: 6, 30: 10, 700: 1})):
        words = dice.choices(_WORDS, k=dice.pick({0: 1, 1: 3, 3: 5, 8: 2}))
        lines.append("".join(word + dice.pick(_GAPS) for word in words).removesuffix(" ").encode())
    breaks = dice.pick({("\n",): 6, ("\r\n",): 3, ("\r",): 1, ("\n", "\r\n", "\r"): 1})
    if delimiter := case.properties.get(DELIMITER):
        breaks = (delimiter, delimiter, delimiter[0], *breaks)
    ends = [dice.choice(breaks).encode() for _ in lines]
    if ends and dice.chance(0.25):
        ends[-1] = b""
    text = b"".join(line + end for line, end in zip(lines, ends, strict=True))
    # Stock Pydoop can pass on bytes that are not UTF-8 only as raw values.
    if case.has("raw-values") and dice.chance(0.5):
        text = text.replace("é".encode(), "é".encode("latin-1"))
    return _BOM + text if dice.chance(0.15) else text


def _encode(case: Case, dice: Dice, text: bytes) -> tuple[str, bytes]:
    """A name's ending and the file's bytes. To Hadoop 2, an ending in capitals is no codec."""
    plain = {".txt": 50, "": 10, ".GZ": 2, ".Bz2": 1, ".DEFLATE": 1, ".gz.txt": 1}
    ending = dice.pick(plain | dict.fromkeys(CODECS, 10))
    if ending not in CODECS:
        is_a_codec = release.KNOWS_CAPITALS and ending.lower() in CODECS
        return ending, CODECS[ending.lower()](text) if is_a_codec else text
    case.traits.add(ending[1:])
    if len(text) > 1 and dice.chance(0.35):
        case.traits.add("concatenated")
        cut = dice.randrange(1, len(text))
        return ending, CODECS[ending](text[:cut]) + CODECS[ending](text[cut:])
    return ending, CODECS[ending](text)


def _add_large(case: Case, dice: Dice) -> None:
    """A file near a size at which the kit plans otherwise. Long lines keep its records few."""
    case.traits.add("large")
    case.same_splits = case.has("reader")
    for costly in (DELIMITER, MAX_LINE):
        case.properties.pop(costly, None)
    smallest_split = UBER_BYTES // 2
    packed = UBER_BYTES // 4  # a compressed byte counts as four
    threshold = dice.choice([packed, smallest_split, int(1.1 * smallest_split), UBER_BYTES])
    size = threshold + dice.choice([-_LONG_LINE, -1, 0, 1, _LONG_LINE])
    end = dice.choice(["\n", "\r\n"])
    lines = (
        f"{dice.choice(_WORDS)} {number} {'x' * dice.randint(_LONG_LINE, 2 * _LONG_LINE)}{end}"
        for number in range(size // _LONG_LINE + 1)
    )
    text = "".join(lines).encode()[:size].decode(errors="ignore").encode()
    if threshold == packed:
        case.inputs["large.gz"] = gzip.compress(text, compresslevel=0, mtime=0)
    else:
        case.inputs["large.txt"] = text
