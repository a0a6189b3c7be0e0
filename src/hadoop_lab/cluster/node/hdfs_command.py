"""Hadoop's hdfs command, run as the cluster's owner whatever the user's shell says."""

import os

from hadoop_lab.cluster.base import programs
from hadoop_lab.cluster.plan.home import Home


def environment(home: Home) -> dict[str, str]:
    own = {name: text for name, text in os.environ.items() if not name.startswith("HADOOP_")}
    return own | home.environment() | {"HADOOP_USER_NAME": home.plan.user}


def run(home: Home, *arguments: str) -> str:
    return programs.run(
        [home.hadoop / "bin" / "hdfs", *arguments],
        env=environment(home),
        failure=f"hdfs {' '.join(arguments)} failed:",
    )
