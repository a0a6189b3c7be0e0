"""Where every script in HADOOP_HOME's bin and sbin arrives: launch.py HOME SCRIPT ARGUMENT..."""

import os
import sys
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError


def main() -> None:
    _, root, script, *arguments = sys.argv
    home = Home(Path(root))
    try:
        # The thin launcher has settled these two, from --config and hadoop-env.sh.
        chosen = {name: os.environ.get(name, "") for name in ("HADOOP_CONF_DIR", "JAVA_HOME")}
        os.environ.update(home.environment() | chosen)
        if script.endswith(".sh"):
            from hadoop_lab.cluster.plan import workers_file
            from hadoop_lab.commands import sbin

            if script.startswith("start-"):
                workers_file.require_as_planned(home)
            sbin.run(home, script, arguments)
        elif script in home.plan.launchers:
            from hadoop_lab.commands import add_ons

            add_ons.module(home.plan.launchers[script]).run(home, script, arguments)
        elif script.startswith("pydoop"):
            from hadoop_lab.submit import pydoop_cli

            sys.argv = [script, *arguments]
            pydoop_cli.main()
        else:
            from hadoop_lab.commands import scripts

            scripts.run(home, script, arguments)
    except LabError as fault:
        output.error(str(fault))
        sys.exit(fault.exit_code)
