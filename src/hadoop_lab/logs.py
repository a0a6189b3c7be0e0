"""Prints daemons' logs from whichever nodes they are on, with headings as tail has them."""

import os
import queue
import sys
import threading
from collections.abc import Sequence

from hadoop_lab.cluster.forms.interface import Cluster
from hadoop_lab.errors import LabError


def show(cluster: Cluster, daemons: Sequence[str], lines: int | None, follow: bool) -> None:
    arriving: queue.Queue[tuple[str, bytes | LabError | None]] = queue.Queue(1000)

    def read(names: Sequence[str]) -> None:
        for name in names:
            try:
                for line in cluster.log(name, lines, follow):
                    arriving.put((name, line))
            except LabError as fault:
                arriving.put((name, fault))
            arriving.put((name, None))

    for names in [[name] for name in daemons] if follow else [daemons]:
        threading.Thread(target=read, args=[names], daemon=True).start()
    unfinished, shown, faults = len(daemons), "", []
    try:
        while unfinished:
            name, item = arriving.get()
            if isinstance(item, bytes):
                if len(daemons) > 1 and name != shown:
                    sys.stdout.buffer.write(b"\n" * bool(shown) + f"==> {name} <==\n".encode())
                    shown = name
                sys.stdout.buffer.write(item)
                if arriving.empty():
                    sys.stdout.buffer.flush()
            elif item:
                faults.append(f"Cannot read the log of {name}: {item}")
            else:
                unfinished -= 1
        sys.stdout.buffer.flush()
    except (KeyboardInterrupt, BrokenPipeError) as end:
        os._exit(130 if isinstance(end, KeyboardInterrupt) else 141)  # the readers never end
    if faults:
        raise LabError(*faults)
