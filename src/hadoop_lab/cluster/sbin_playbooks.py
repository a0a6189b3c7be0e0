"""What the sbin scripts need Ansible for: configure, or start or stop with kinds of daemon."""

import sys

from hadoop_lab import output
from hadoop_lab.cluster import local, playbook
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError


def main(verb: str, *kinds: str) -> None:
    if verb == "configure":
        local.configure(Home())
    else:
        playbook.run(Home(), f"{verb}.yml", variables={"hlab_only": kinds})


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
