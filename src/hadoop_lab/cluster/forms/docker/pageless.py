"""In the client container: the states of the daemons that have no page for the gateway to serve."""

import json

from hadoop_lab import output
from hadoop_lab.cluster.node import health
from hadoop_lab.cluster.plan.home import Home


def names(home: Home) -> list[str]:
    return [name for name, page in home.plan.pages.items() if not page]


if __name__ == "__main__":
    states = health.daemon_states(here := Home(), names(here))
    health.add_roles(here, states)
    output.result(json.dumps(states))
