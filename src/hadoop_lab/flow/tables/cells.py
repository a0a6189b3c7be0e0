"""What a cell's text means. Each function raises ValueError with the end of a sentence."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal

MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null"}

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_DECORATION = re.compile(r"[$€£¥₹] ?| ?[$€£¥₹]|(?<=\d)['\u2019\xa0\u202f\u2009](?=\d{3})")
_DATE_FORMATS = ("%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y")
_SAVED_AS_NUMBER = re.compile(r"\d{1,18}\.0|\d(\.\d+)?[eE]\+\d\d?", re.ASCII)
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")
_PUNCTUATION = str.maketrans("\u2018\u2019\u2013\u2014", "''--")
_YES_NO = {"1": True, "yes": True, "y": True, "true": True}
_YES_NO |= {"0": False, "no": False, "n": False, "false": False}
_SPELLING_LIMIT = 100_000


class AmbiguousNumber(ValueError):
    """1,234 or 1.234, in a file that does not show which is its decimal mark."""


def text(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def key(cell: str) -> str:
    """An id, as text. A spreadsheet or pandas may have saved 7 as 7.0."""
    plain = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    if _SAVED_AS_NUMBER.fullmatch(plain):
        return str(number(plain))
    return plain if plain.isdecimal() else text(cell)


def label(cell: str) -> str:
    """Text that names a group. A reader gives "toys" and "Toys" one spelling: see Spellings."""
    return text(cell)


def folded(cell: str) -> str:
    """The same for all spellings of a label."""
    plain = unicodedata.normalize("NFKC", cell).translate(_PUNCTUATION)
    return " ".join(plain.casefold().removesuffix(".").split())


def number(cell: str, mark: str | None = ".") -> int | Decimal:
    """Exact, so that sums are the same in any order. `mark` settles what 1,234 and 1.234 mean."""
    if not (mark == "." and _PLAIN.fullmatch(cell)):
        cell = _with_point(_bare(cell), mark)
    value = Decimal(cell)
    if value and abs(value.adjusted()) > 150:  # so that its square is still a float
        raise ValueError("is too large or too small")
    return int(value) if value == value.to_integral_value() else value.normalize()


def _bare(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", _DECORATION.sub("", cell)).replace("\u2212", "-")
    if cell.startswith("(") and cell.endswith(")"):
        return f"-{cell[1:-1]}"
    return f"-{cell[:-1]}" if cell.endswith("-") else cell


def _with_point(cell: str, mark: str | None) -> str:
    if _EITHER_WAY.fullmatch(cell):
        if mark is None:
            raise AmbiguousNumber(cell)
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
    try:
        number(cell)
    except ValueError:
        return False
    return True


def is_ambiguous(cell: str) -> bool:
    return bool(_EITHER_WAY.fullmatch(_bare(cell)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of those numbers that can be read in only one way."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if (marks := re.findall("[.,]", cell)) and is_number(cell) and not is_ambiguous(cell):
            is_grouping = marks.count(marks[-1]) > 1
            votes["." if (marks[-1] == ".") != is_grouping else ","] += 1
    return votes.most_common(1)[0][0] if votes else None


def date(cell: str) -> datetime.date:
    day = _TIME.sub("", unicodedata.normalize("NFKC", cell))
    try:
        return datetime.date.fromisoformat(day)
    except ValueError:
        pass
    if re.fullmatch(r"\d\d?[/-]\d\d?[/-]\d{2,4}", day):
        raise ValueError("could have the day or the month first; write dates as 2024-01-31")
    for form in _DATE_FORMATS:
        try:
            return datetime.datetime.strptime(day, form).date()
        except ValueError:
            continue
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


class Spellings:
    """Gives a label the spelling that is commonest at the top of its file, or else the first."""

    def __init__(self, top: Iterable[str], note: Callable[[str], None]) -> None:
        self._note, self._noted = note, False
        self._chosen: dict[str, str] = {}
        self._known: dict[str, str] = {}
        for cell, _ in Counter(top).most_common():
            self._chosen.setdefault(folded(cell), text(cell))

    def __call__(self, cell: str) -> str:
        if cell in self._known:
            return self._known[cell]
        key, own = folded(cell), text(cell)
        chosen = self._chosen.get(key, own)
        if len(self._known) < _SPELLING_LIMIT:
            self._chosen[key] = self._known[cell] = chosen
        if chosen != own and not self._noted:
            self._noted = True
            self._note(f"Spellings of one name count together, such as {own!r} and {chosen!r}.")
        return chosen
