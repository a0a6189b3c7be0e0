"""Ends this program by running another in its place."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn


def hand_over(arguments: Sequence[str], environment: Mapping[str, str]) -> NoReturn:
    """The program is looked for on that environment's PATH."""
    if sys.platform == "win32":  # whose exec gives the prompt back at once, and loses the status
        import shutil
        import signal
        import subprocess

        program = shutil.which(arguments[0], path=environment.get("PATH")) or arguments[0]
        signal.signal(signal.SIGINT, lambda *_: None)  # the console tells the other program too
        sys.exit(subprocess.call([program, *arguments[1:]], env=environment))
    os.execvpe(arguments[0], list(arguments), environment)
