"""The rows of the result: a case of the kit's against a baseline."""

from typing import NamedTuple


class Comparison(NamedTuple):
    title: str
    case: str
    against: str  # "contender" on the same case, or "contender:case"; empty for an absolute limit
    target: float
    unit: str = "s"

    @property
    def baseline(self) -> tuple[str, str]:
        contender, _, case = self.against.partition(":")
        return contender, case or self.case

    @property
    def needs(self) -> set[tuple[str, str]]:
        return {("kit", self.case), self.baseline} if self.against else {("kit", self.case)}


GROUPS = {
    "small": [
        Comparison("Pydoop, two lines", "tiny", "stock", 10),
        Comparison("Pydoop, two lines", "tiny", "tuned", 3),
        Comparison("Pydoop, three books", "books", "stock", 10),
        Comparison("Pydoop, three books", "books", "tuned", 3),
        Comparison("Pydoop, ten jobs in a row", "ten", "stock", 10),
        Comparison("Pydoop, ten jobs in a row", "ten", "tuned", 3),
        Comparison("Streaming, three books", "streaming", "stock", 6),
        Comparison("Java, three books", "java", "stock", 6),
        Comparison("Pydoop, three reducers", "three-reducers", "stock", 3),
        Comparison("One PageRank iteration", "iteration", "stock:tiny", 10),
    ],
    "commands": [
        *(Comparison(f"hdfs dfs -{it}", it, "stock", 10) for it in ("ls", "cat", "mkdir", "put")),
        Comparison("yarn application -list", "applications", "stock", 10),
    ],
    "idle": [
        Comparison("Idle memory", "idle-memory", "stock", 1, "MB"),
        Comparison("Idle processor", "idle-cpu", "", 3, "% of a core"),
    ],
    "files": [
        Comparison("100 small files", "files-100", "stock", 20),
        Comparison("1,000 small files", "files-1000", "kit:files-100", 1 / 3),
    ],
    "large": [
        Comparison("257 MB word count", "big", "stock", 3),
        Comparison("257 MB word count", "big", "stock:big-streaming", 3),
        Comparison("257 MB word count", "big", "stock:big-mrjob", 3),
        Comparison("257 MB word count", "big", "stock:big-java", 2),
        Comparison("257 MB word count, no combiner", "big-uncombined", "stock", 8),
        Comparison("200 MB of unique keys", "unique", "stock", 2.5),
    ],
    "transfer": [
        Comparison("1 GB -put", "put-gigabyte", "synced", 1),
        Comparison("1 GB -get", "get-gigabyte", "synced", 1),
    ],
    "daemons": [
        Comparison("Restart with data, until usable", "restart", "stock", 6),
        Comparison("Stop after a job", "stop", "stock", 5),
    ],
    "hosts": [
        Comparison("Provision three SSH hosts from a full cache", "provision", "", 90),
        Comparison("The same again, with no change", "provision-again", "", 20),
        Comparison("Busiest of two workers' share of 8 maps", "spread", "", 100, "%"),
    ],
    # Ten times the records may take 11.6 times as long, at n log n.
    "scale": [
        Comparison("2.6 GB word count", "big-10x", "kit:big", 1 / 11.6),
        Comparison("2 GB of unique keys", "unique-10x", "kit:unique", 1 / 11.6),
        Comparison("1 GB, 90% under one key", "skewed-10x", "kit:skewed", 1 / 11.6),
        Comparison("1 GB of 1 MB values", "large-values-10x", "kit:large-values", 1 / 11.6),
    ],
}
