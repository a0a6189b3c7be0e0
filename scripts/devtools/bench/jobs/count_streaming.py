"""The word count for Hadoop Streaming: run it with the argument map or reduce."""

import sys
from itertools import groupby

if sys.argv[1] == "map":
    sys.stdout.writelines(f"{word}\t1\n" for line in sys.stdin for word in line.split())
else:
    for word, pairs in groupby((line.split("\t") for line in sys.stdin), lambda pair: pair[0]):
        sys.stdout.write(f"{word}\t{sum(int(count) for _, count in pairs)}\n")
