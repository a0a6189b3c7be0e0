#!/usr/bin/env python3
"""Print each word with a 1. Hadoop takes what comes before the tab as the key."""

import sys

for line in sys.stdin:
    for word in line.split():
        print(word, 1, sep="\t")
