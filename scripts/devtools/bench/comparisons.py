"""The rows of the result: a case of the kit's against a baseline."""

from typing import NamedTuple


class Comparison(NamedTuple):
    title: str
    case: str
    against: str  # "contender" on the same case, or "contender:case"; empty for an absolute limit
    target: float
    unit: str = "s"
    kit: str = "kit"  # which of its contenders

    @property
    def own(self) -> tuple[str, str]:
        return self.kit, self.case

    @property
    def baseline(self) -> tuple[str, str]:
        contender, _, case = self.against.partition(":")
        return contender, case or self.case

    @property
    def needs(self) -> set[tuple[str, str]]:
        return {self.own, self.baseline} if self.against else {self.own}


GROUPS = {
    "small": [
        Comparison("Pydoop, two lines", "tiny", "stock", 15),
        Comparison("Pydoop, three books", "books", "stock", 15),
        Comparison("Pydoop, three books", "books", "tuned", 3),
        Comparison("The first job after `hlab up`", "first", "kit:second", 1 / 1.5),
        Comparison("Pydoop, each of ten jobs in a row", "ten", "stock:tiny", 15),
        Comparison("Pydoop, three reducers", "three-reducers", "stock", 15),
        Comparison("Streaming, three books", "streaming", "stock", 10),
        Comparison("Java, three books", "java", "stock", 10),
        Comparison("mrjob, two steps", "mrjob", "stock", 6),
        Comparison("One PageRank iteration", "iteration", "stock:tiny", 15),
    ],
    "engines": [
        Comparison("Hive, five queries", "hive", "stock-engines", 4, kit="kit-engines"),
        Comparison("Pig, three jobs", "pig", "stock-engines", 4, kit="kit-engines"),
        Comparison("spark-submit, three books", "spark", "stock-engines", 2, kit="kit-engines"),
    ],
    "workers": [
        Comparison("Three workers on this machine", "books", "stock-3", 6, kit="kit-3"),
        Comparison("Idle memory with three workers", "idle-memory", "stock-3", 1, "MB", "kit-3"),
    ],
    "docker": [
        Comparison("Three workers in Docker", "books", "stock-3", 6, kit="docker"),
        Comparison("hdfs dfs -ls from Docker's host", "ls", "stock", 5, kit="docker"),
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
        Comparison("-put of 2,000 small files", "put-files", "stock", 4),
    ],
    "large": [
        Comparison("257 MB word count", "big", "stock", 6),
        Comparison("257 MB word count", "big", "stock:big-streaming", 6),
        Comparison("257 MB word count", "big", "stock:big-mrjob", 6),
        Comparison("257 MB word count", "big", "stock:big-java", 2),
        Comparison("257 MB, tuple keys and float values", "big-tuples", "stock", 4),
        Comparison("257 MB, text values", "big-text", "stock", 4),
        Comparison("257 MB, with counters", "big-counters", "stock", 4),
        Comparison("257 MB word count, no combiner", "big-uncombined", "stock", 8),
        Comparison("257 MB through Streaming", "big-streaming", "stock", 2),
        Comparison("200 MB of unique keys", "unique", "stock", 4),
        Comparison("250 MB of CSV with quoted line breaks", "table", "stock:table-csv", 3),
        Comparison("257 MB under `--local`", "local", "kit:local-one-core", 1.7),
    ],
    "grading": [
        # The baseline is the processor time inside the sandboxes, over the cores.
        Comparison("Grade 100 submissions on five cases", "grading", "kit:jobs-own-time", 1 / 2),
        Comparison("`hlab check` on 15 MB", "check", "kit:check-one-core", 1.7),
    ],
    "transfer": [
        Comparison("1 GB -put", "put-gigabyte", "synced", 1),
        Comparison("1 GB -get", "get-gigabyte", "synced", 1),
    ],
    "daemons": [
        Comparison("Restart with data, until usable", "restart", "stock", 8),
        Comparison("Stop after a job", "stop", "stock", 5),
    ],
    "hosts": [
        Comparison("Three workers over SSH", "books", "stock-3", 6, kit="ssh"),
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
