"""Seeded inputs for the readers, from clean to badly spoilt."""

from hadoop_lab import flow
from hadoop_lab.flow import tables
from hadoop_lab.flow.tables import Column, Rest, Table


def letters(cell):
    if cell.startswith("B"):
        raise ValueError("starts with a B")
    return list(cell)


STAFF = {"name": Column(1), "team": Column(2, tables.label), "pay": Column(3, tables.number)}
TABLES = [
    Table("staff", **STAFF),
    Table("staff", verbatim=True, **STAFF),
    Table("pay", pay=Column(3, tables.whole, optional=True), day=Column(4, tables.date)),
    Table("pay", ragged=True, pay=Column(3, tables.real), rest=Rest()),
    Table("names", ragged=True, name=Column(1, letters)),
    Table("teams", team=Column(2, tables.label), name=Column(1, optional=True)),
    Table("keyed", key=Column.chosen("1", tables.key), rest=Rest()),
    Table("points", point=Rest(tables.number)),
    tables.AnyOf(Table("wide", width=4, **STAFF), Table("narrow", width=3, **STAFF)),
]
CSVS = [flow.Csv(), flow.Csv(header=False), flow.Csv(strict=False, escapechar="\\")]
JSON = tables.JsonLines("staff", name=tables.label, pay=tables.number, tags=[letters])

_USUAL = [
    ["Ada", "Bo", "Cy Doe", "7", "Zoë", "sam"],
    ["Parks", "Water", "Law", "PARKS", "a, b", "two\nlines", '\nsay "so"\n', "x;y"],
    ["1", "20", "-7", "58500", "0", "3.5", "2.0", "0.25"],
    ["2024-01-31", "2024-02-01 08:26", "31/01/2024", "01/02/2024"],
]
_ODD_CELLS = [
    *("", " ", "n/a", "Total", "name", "team", "id", "# x", " Bo ", "\xa07", "7.0", "1e999", "1e2"),
    *("1,200", "1.200", "3,5", "$12", "(7)", "-0.0", "1 200", "12 kg", "a\tb", "a|b", "a  b"),
    *("-0", "1,23,456", "1,2,3", "1.234.567,5", "0." + "3" * 30, "12345.0", "e\u0301" * 3),
]
_ODD_LINES = ["", " ", ",,", '"', '","', 'x"', '"x', "# note", "sep=;", "Staff list", "\x0c", '""']


def _spoilt(rng, lines, mess, odd_lines):
    found = []
    for line in lines:
        found += [rng.choice(odd_lines)] * (rng.random() < mess)
        found.append(line)
    end = rng.choice(["\n", "\n", "\r\n", "\r"])
    return (rng.choice(["", "", "\ufeff"]) + end.join(found) + rng.choice([end, ""])).encode()


def table(rng, separators=",,,;\t\t| ", is_tidy=False):
    separator, mess = rng.choice(separators), rng.choice([0, 0.02, 0.02, 0.1])
    width, quotes_all = rng.choice([1, 3, 3, 4, 4, 4]), rng.random() < 0.15
    usual = [rng.sample(cells, rng.randint(1, len(cells))) for cells in _USUAL[:width]]
    ending = separator * (rng.random() < 0.1)

    def quoted(cell):
        is_needed = quotes_all or any(mark in cell for mark in f'{separator}"\n')
        return '"' + cell.replace('"', '""') + '"' if is_needed else cell

    def row():
        cells = [rng.choice(_ODD_CELLS if rng.random() < mess else each) for each in usual]
        if rng.random() < mess / 4:
            cells = rng.choice([cells[:-1], [*cells, ""], [*cells, "9"]])
        return separator.join(map(quoted, cells)) + ending

    names = rng.choice([["name", "team", "pay", "day"]] * 3 + [["Wer", "Wo", "Lohn", "Tag"]])
    header = [separator.join(names[:width]) + ending] * (is_tidy or rng.random() < 0.6)
    lines = [*header, *(row() for _ in range(rng.choice([2, 15, 40])))]
    return _spoilt(rng, lines, mess / (4 if is_tidy else 1), _ODD_LINES + header)


def json_lines(rng):
    def line():
        name = rng.choice(['"name": "Ada"', '"name": "ADA"', '" Name": "Bo"', '"name": " "'])
        pay = rng.choice(["1", "2.50", '"3,5"', "1.200", "null", "true", "7", "7"])
        tags = rng.choice(["[]", '["ab", 1]', '["ab"]', '["Bc"]', "1"])
        return f'{{{name}, "pay": {pay}, "tags": {tags}}}' + rng.choice(["", "", ","])

    odd = ["", "[", "]", "{", "1", "[] []", f"[{line().rstrip(',')}, {line().rstrip(',')}]"]
    return _spoilt(rng, [line() for _ in range(30)], 0.1, odd)


def graph(rng):
    mark, mess = rng.choice([" ", "\t", ",", ";", " -> "]), rng.choice([0, 0.1])
    nodes = rng.choice([["1", "2", "30", "007"], ["Ada", "ADA", "Bo", "Cy Doe", "a/B", "4"]])
    header = rng.choice([[], [], ["from", "to"], ["target", "source"], ["node", "links"]])
    lines = [header, *(rng.choices(nodes, k=rng.choice([2, 2, 2, 3])) for _ in range(30))]
    odd = ["", "# note", "1", "1 2,3", "1.0 2", "Ada", "1\t\t2", " 1 2", mark.join(header)]
    return _spoilt(rng, map(mark.join, lines), mess, odd)


def case(rng):
    """A reader, and files for it."""
    reader = rng.choice([*TABLES, *TABLES, *CSVS, JSON, tables.links, tables.links])
    if reader in CSVS:
        return reader, {"a": table(rng, ",", is_tidy=True)}
    make = json_lines if reader is JSON else graph if reader is tables.links else table
    return reader, {name: make(rng) for name in rng.choice(["a", "a", "a", "ab"])}
