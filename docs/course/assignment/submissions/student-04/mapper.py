"""Right, through Streaming. A value is a sum and a count."""

import sys

for line in sys.stdin:
    city, degrees = line.split()
    print(city, degrees, 1, sep="\t")
