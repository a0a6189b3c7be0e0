"""Readers for a step's `records` that take files as people save them, and report what they skip."""

from hadoop_lab.flow.tables.cells import date, key, label, number, real, sex, text, whole, yes_no
from hadoop_lab.flow.tables.columns import Column, Rest
from hadoop_lab.flow.tables.form import TOTALS
from hadoop_lab.flow.tables.graphs import links
from hadoop_lab.flow.tables.json_lines import JsonLines
from hadoop_lab.flow.tables.table import AnyOf, Table
from hadoop_lab.flow.tally import Tally

__all__ = [
    "TOTALS",
    "AnyOf",
    "Column",
    "JsonLines",
    "Rest",
    "Table",
    "Tally",
    "date",
    "key",
    "label",
    "links",
    "number",
    "real",
    "sex",
    "text",
    "whole",
    "yes_no",
]
