"""Takes in hand edits and writes the site files again, starting nothing. For the sbin scripts."""

import os
import sys

from hadoop_lab import output
from hadoop_lab.cluster import local
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError

if __name__ == "__main__":
    os.environ["ANSIBLE_SKIP_TAGS"] = "start"
    try:
        local.provision(Home(), {}, None)
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
