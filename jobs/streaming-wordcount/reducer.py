#!/usr/bin/env python3
"""Add up each word's counts. Lines arrive sorted by word, so a new word ends the last one's run."""

import sys

current, total = None, 0
for line in sys.stdin:
    word, count = line.split("\t")
    if word != current:
        if current is not None:
            print(current, total, sep="\t")
        current, total = word, 0
    total += int(count)

# No new word follows the last run. A reducer may also get no lines at all.
if current is not None:
    print(current, total, sep="\t")
