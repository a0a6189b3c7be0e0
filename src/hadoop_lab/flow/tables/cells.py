"""What a cell's text means. Each function raises ValueError with the end of a sentence."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from hadoop_lab.flow.tally import Ambiguous

MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null"}
LONGEST_MISSING = max(map(len, MISSING))

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
# A letter, or what cannot be a group of digits between two commas.
_IN_NO_NUMBER = re.compile(r"[a-df-zA-DF-Z]|,(?:[0-9]?|[0-9]{4,}+|[0-9]*+[-.][-.0-9]*+),")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_DECORATION = re.compile(r"[$€£¥₹] ?| ?[$€£¥₹]|(?<=\d)(?<!\d{4})['\u2019\s](?=\d{3}\b)")
_DATE_FORMATS = ["%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y"]
_DATE_FORMATS += ["%b %d, %Y", "%B %d, %Y"]
_DAY_OR_MONTH = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)")
_SAVED_AS_NUMBER = re.compile(r"\d{1,18}\.0|\d(\.\d+)?[eE]\+\d\d?", re.ASCII)
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")
_PUNCTUATION = str.maketrans("\u2018\u2019\u2013\u2014", "''--")
_DIGITS_AS_ONES = str.maketrans("23456789", "1" * 8)
_YES_NO = {"1": True, "yes": True, "y": True, "true": True}
_YES_NO |= {"0": False, "no": False, "n": False, "false": False}


def text(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def key(cell: str) -> str:
    """An id, as text. A spreadsheet or pandas may have saved 7 as 7.0."""
    plain = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    if _SAVED_AS_NUMBER.fullmatch(plain):
        return str(number(plain))
    return plain if plain.isdecimal() else text(cell)


def label(cell: str) -> str:
    """Text that names a group. A reader gives "toys" and "Toys" one spelling: see Style."""
    return text(cell)


def folded(cell: str) -> str:
    """The same for all spellings of a label."""
    plain = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_PUNCTUATION)
    return " ".join(plain.casefold().removesuffix(".").split())


def number(cell: str, mark: str | None = ".") -> int | Decimal:
    """Exact, so that sums are the same in any order. `mark` settles what 1,234 and 1.234 mean."""
    if not _PLAIN.fullmatch(cell) or (mark != "." and _EITHER_WAY.fullmatch(cell)):
        if _IN_NO_NUMBER.search(cell):
            raise ValueError("is not a number")
        cell = _with_point(_bare(cell), mark)
    value = Decimal(cell)
    if value and abs(value.adjusted()) > 150:  # so that its square is still a float
        raise ValueError("is too large or too small")
    return _simplest(value)


def _simplest(value: Decimal) -> int | Decimal:
    return int(value) if value == value.to_integral_value() else value.normalize()


def _bare(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", _DECORATION.sub("", cell)).replace("\u2212", "-")
    if cell.startswith("(") and cell.endswith(")"):
        return f"-{cell[1:-1]}"
    return f"-{cell[:-1]}" if cell.endswith("-") else cell


def _with_point(cell: str, mark: str | None) -> str:
    if _EITHER_WAY.fullmatch(cell):
        if mark is None:
            raise Ambiguous(
                "could have a decimal mark or a thousands separator, and the other numbers do not "
                "settle it. Name the decimal mark: -D hlab.table.decimal=point, or =comma"
            )
        return cell.replace(cell[-4], "." if cell[-4] == mark else "")
    if _GROUPED["."].fullmatch(cell):
        cell = cell.replace(",", "")
    elif _GROUPED[","].fullmatch(cell):
        cell = cell.replace(".", "")
    if not _PLAIN.fullmatch(cell := cell.replace(",", ".")):
        raise ValueError("is not a number")
    return cell


def real(cell: str, mark: str | None = ".") -> float:
    return float(number(cell, mark))


def whole(cell: str, mark: str | None = ".") -> int:
    if not isinstance(value := number(cell, mark), int):
        raise ValueError("is not a whole number")
    return value


NUMERIC: tuple[Callable[..., object], ...] = (number, real, whole)


def is_number(cell: str) -> bool:
    if _IN_NO_NUMBER.search(cell):
        return False
    try:
        number(cell)
    except ValueError:
        return False
    return True


def shortcut(kind: object, mark: str | None) -> tuple[re.Pattern[str], Callable[[str], Any]] | None:
    """The cells that need few of a kind's rules, and a quick way to the same values."""
    fraction = r"\.[0-9]+" if mark == "." else r"\.(?![0-9]{3}$)[0-9]+"
    short = r"(?=.{,28}$)-?[0-9]+"  # a Decimal keeps that many digits
    if kind is whole:
        return re.compile(short), int
    if kind is number:
        return re.compile(f"{short}({fraction})?"), lambda cell: _simplest(Decimal(cell))
    if kind is real:  # adding makes -0.0 into 0.0
        return re.compile(f"{short}({fraction})?"), lambda cell: float(cell) + 0.0
    if kind is text or kind is key:
        return re.compile(f"(?s).{{{LONGEST_MISSING + 1},}}"), text if kind is text else key
    return None


def number_patterns(column: list[str]) -> list[str]:
    """Few different cells that are numbers, and show a decimal mark, exactly where these do."""
    joined = "\n".join(column)
    if not joined.isascii() or "e" in joined or "E" in joined:  # an exponent can be too large
        return column
    patterns = joined.translate(_DIGITS_AS_ONES).split("\n")
    return patterns if len(patterns) == len(column) else column


def mark_shown(cell: str, point_is_sure: bool) -> str | None:
    """The decimal mark of a number that can be read in only one way."""
    if not (marks := re.findall("[.,]", cell)):
        return None
    if _EITHER_WAY.fullmatch(_bare(cell)):
        return "." if point_is_sure and marks == ["."] else None
    is_grouping = marks.count(marks[-1]) > 1
    return "." if (marks[-1] == ".") != is_grouping else ","


def order_shown(cell: str) -> str | None:
    """What comes first in a date such as 31/01/2024."""
    found = _DAY_OR_MONTH.match(cell)
    if not found or len(found[3]) < 4:  # 24/01/31 could start with its year
        return None
    return "day" if int(found[1]) > 12 else "month" if int(found[2]) > 12 else None


def date(cell: str, first: str | None = None) -> datetime.date:
    """`first` is "day" or "month", and settles what 01/02/2024 means."""
    return _date(_TIME.sub("", unicodedata.normalize("NFKC", cell)), first)


@lru_cache(10_000)  # strptime is slow, and many times of day share a date
def _date(day: str, first: str | None) -> datetime.date:
    with suppress(ValueError):
        return datetime.date.fromisoformat(day)
    forms = _DATE_FORMATS
    if found := _DAY_OR_MONTH.fullmatch(day):
        year = "%Y" if len(found[3]) == 4 else "%y"
        first = order_shown(day) or first
        if not first and (int(found[1]) != int(found[2]) or year == "%y"):
            raise Ambiguous(
                "could have the day or the month first, and the other dates do not settle it. "
                "Say which: -D hlab.table.dates=day-first, or =month-first"
            )
        day, forms = day.replace("-", "/"), [("%d/%m/" if first == "day" else "%m/%d/") + year]
    for form in forms:
        with suppress(ValueError):
            return datetime.datetime.strptime(day, form).date()
    raise ValueError("is not a date such as 2024-01-31")


def yes_no(cell: str) -> bool:
    word = str(number(cell)) if is_number(cell) else folded(cell)
    if word not in _YES_NO:
        raise ValueError("is not 1, 0, yes or no")
    return _YES_NO[word]


def sex(cell: str) -> str:
    """In lower case, with F and M written out."""
    word = folded(cell)
    if word in MISSING or is_number(word):
        raise ValueError("is not a word such as female or male")
    return {"f": "female", "m": "male"}.get(word, word)
