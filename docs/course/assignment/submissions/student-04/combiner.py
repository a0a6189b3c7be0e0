"""Adds up each city's sums and counts."""

import sys
from itertools import groupby

for city, group in groupby(map(str.split, sys.stdin), key=lambda fields: fields[0]):
    rows = list(group)
    total, count = sum(float(row[1]) for row in rows), sum(int(row[2]) for row in rows)
    print(city, total, count, sep="\t")
