"""Ways in which people save a table. Each changes a Saved, and any may be combined."""

import csv
import io
import random
from dataclasses import dataclass, field

from hadoop_lab import assets


@dataclass
class Saved:
    header: list | None
    rows: list
    separator: str = ","
    above: list = field(default_factory=list)
    below: list = field(default_factory=list)
    quoting: int = csv.QUOTE_MINIMAL
    line_end: str = "\n"
    start: str = ""
    rng: random.Random = field(default_factory=lambda: random.Random(0))

    def change_cells(self, change):
        self.rows = [list(map(change, row)) for row in self.rows]

    def __bytes__(self):
        text = io.StringIO()
        writer = csv.writer(
            text, delimiter=self.separator, quoting=self.quoting, lineterminator=self.line_end
        )
        writer.writerows([*self.above, *filter(None, [self.header]), *self.rows, *self.below])
        return (self.start + text.getvalue()).encode()


def is_decimal(cell):
    return "." in cell and cell.lstrip("-").replace(".", "", 1).isdecimal()


def setting(**changes):
    return lambda saved: vars(saved).update(changes)


def decimal_commas(saved):
    saved.separator = ";"
    saved.change_cells(lambda cell: cell.replace(".", ",") if is_decimal(cell) else cell)


def header_in_capitals(saved):
    saved.header = saved.header and [f"{name.upper()} " for name in saved.header]


def columns_reversed(saved):
    if saved.header:
        saved.header, saved.rows = saved.header[::-1], [row[::-1] for row in saved.rows]


def padded_cells(saved):
    saved.change_cells(lambda cell: f" {cell} " if saved.rng.random() < 0.3 else cell)


def trailing_separator(saved):
    saved.header = saved.header and [*saved.header, ""]
    saved.rows = [[*row, ""] for row in saved.rows]


def blank_rows(saved):
    for blank in ([], [""] * len(saved.rows[0]), ["  "]):
        saved.rows.insert(saved.rng.randrange(1, len(saved.rows)), blank)


# In an order in which they can be combined.
FORMS = {
    "no header": setting(header=None),
    "columns reversed": columns_reversed,
    "header in capitals": header_in_capitals,
    "tabs": setting(separator="\t"),
    "semicolons": setting(separator=";"),
    "decimal commas": decimal_commas,
    "padded cells": padded_cells,
    "trailing separator": trailing_separator,
    "blank rows": blank_rows,
    "title": setting(above=[["Quarterly report"], []]),
    "export details": setting(above=[["# Exported: 2025-05-02"], ["# Source: accounts"]]),
    "rows of separators": setting(below=[["", "", ""], ["", "", ""]]),
    "all quoted": setting(quoting=csv.QUOTE_ALL),
    "CRLF": setting(line_end="\r\n"),
    "BOM": setting(start="\ufeff"),
}

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
OWN = None  # the sample has a header
HEADERS = {
    "salary-by-age": {"employees.tsv": "Id Name Age Gender Salary"},
    "yearly-usage": {"usage.tsv": f"Year {MONTHS} Avg"},
    "max-salary": {"north.tsv": "Name Salary", "south.tsv": "Employee Pay"},
    "group-by-initial": {"names.tsv": "Name Salary"},
    "top-n": {"counts.tsv": "Word Count"},
    "purchases": {"purchases.tsv": "Date Time Store Category Cost Payment"},
    "weather": {"station.txt": "WBANNO LST_DATE V X Y T_DAILY_MAX T_DAILY_MIN" + " other" * 21},
    "unique-locations": {
        "users.tsv": "id email language location",
        "transactions.tsv": "id product_id user_id amount item",
    },
    "tweet-words": {"tweets.csv": OWN},
    "topic-share": {"posts.tsv": OWN},
    "titanic": {"passengers.csv": OWN},
    "retail": {"invoices.csv": OWN},
    "smooth": {"levels.csv": OWN},
    "stats": {"staff.csv": OWN},
    "kmeans": {"shells.csv": OWN},
    "join": {"1-ships.tsv": OWN, "2-cargo.tsv": OWN},
    "pagerank": {"links.tsv": OWN},
    "logistic-regression": {"passengers.csv": OWN},
}
# These forms change what such a job is asked.
UNFIT = {
    "stats": {"no header"},
    "kmeans": {"columns reversed"},
    "join": {"columns reversed"},
}


def sample(job, name):
    with (assets.JOBS / job / "sample" / name).open(newline="") as file:
        separator = {"csv": ",", "tsv": "\t", "txt": " "}[name[-3:]]
        rows = list(csv.reader(file, delimiter=separator, skipinitialspace=True))
    header = HEADERS[job][name]
    return Saved(header.split() if header else rows.pop(0), rows, separator.replace(" ", "\t"))
