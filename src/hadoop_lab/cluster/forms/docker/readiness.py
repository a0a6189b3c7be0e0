"""The image's health check. It runs for ever, so it imports next to nothing."""

import os
import sys

# In the node's run folder: the ports that must be open, and why the cluster is not usable.
READY, FAULT = "ready", "fault"


def main() -> None:
    run = f"{os.environ['HLAB_HOME']}/run"
    if not os.path.exists(f"{run}/{READY}"):
        if not os.path.exists(f"{run}/{FAULT}"):
            sys.exit("starting")
        with open(f"{run}/{FAULT}", encoding="utf-8") as fault:
            sys.exit(f"error: {fault.read()}")
    with open(f"{run}/{READY}") as ready, open("/proc/net/tcp") as table:
        listening = {int(row[1][-4:], 16) for row in map(str.split, table) if row[3] == "0A"}
        if closed := [port for port in ready.read().split() if int(port) not in listening]:
            sys.exit(f"nothing listens on {', '.join(closed)}")


if __name__ == "__main__":
    main()
