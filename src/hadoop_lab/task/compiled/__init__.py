"""The code that runs for each record. The install compiles it with Cython for the jobs' Python.

Any other Python runs these same files as they are.
"""

import sys

__path__.insert(0, f"{sys.base_prefix}/lib/python3.11/site-packages/hadoop_lab_compiled")
