"""Some fields of each line, separated by tabs.

A map-only job that reshapes records. Like the Unix tool, it knows nothing of quotes or headers,
keeps the fields in the line's own order, and passes on whole a line that has no delimiter.
"""

import re
import sys

from pydoop.mapreduce import api, pipes

from hadoop_lab import flow


def spans(text: str) -> list:
    found = []
    for part in text.split(","):
        if not re.fullmatch(r"[1-9]\d*(-([1-9]\d*)?)?|-[1-9]\d*", part.strip()):
            raise ValueError("not a list of fields such as 1,3-5,8-")
        first, dash, last = part.strip().partition("-")
        found.append(range(int(first or 1), int(last or (sys.maxsize if dash else first)) + 1))
    if not all(found):
        raise ValueError("a range goes backwards")
    return found


FIELDS = flow.Option("fields", None, "which to keep, such as 1,3-5,8- (default: 1)", parse=spans)
DELIMITER = flow.Option("delimiter", None, "what separates the input's fields (default: a tab)")


class Mapper(api.Mapper):
    def __init__(self, context: api.Context) -> None:
        super().__init__(context)
        self.spans = FIELDS.value or spans("1")
        self.delimiter = (DELIMITER.value or "\t").replace("\\t", "\t")

    def map(self, context: api.Context) -> None:
        fields = context.value.split(self.delimiter)
        if len(fields) > 1:
            numbered = enumerate(fields, start=1)
            fields = [field for n, field in numbered if any(n in span for span in self.spans)]
        context.emit("\t".join(fields), None)


def __main__() -> None:
    pipes.run_task(pipes.Factory(Mapper))
