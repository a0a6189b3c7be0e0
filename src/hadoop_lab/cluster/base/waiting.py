"""Every wait has a deadline."""

import time
from collections.abc import Callable


def wait_until(condition: Callable[[], object], seconds: float, interval: float = 0.02) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(interval)
    return True


def wait_while_moving(left: Callable[[], object], stall_seconds: float) -> bool:
    """Wait for work of unknown length until none is left, or what is left stops changing."""
    while latest := left():
        if not wait_until(lambda: left() != latest, stall_seconds, interval=0.25):
            return False
    return True
