#!/usr/bin/env python3
"""The same as reducer.py, with groupby finding where each word's run ends."""

import sys
from itertools import groupby
from operator import itemgetter

pairs = (line.split("\t") for line in sys.stdin)
for word, run in groupby(pairs, key=itemgetter(0)):
    print(word, sum(int(count) for _, count in run), sep="\t")
