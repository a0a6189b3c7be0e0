"""hlab convert, on the jobs' Python, which has lib2to3."""

import sys
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.conversion import files as converting
from hadoop_lab.errors import LabError

try:
    converting.here([Path(word) for word in sys.argv[1:]])
except (LabError, OSError) as fault:
    output.error(str(fault))
    sys.exit(1)
