"""Fetches the cases, and judges output by the rules of Hadoop's comparators."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from devtools import release
from hadoop_lab.cluster.base.cache import Cache
from hadoop_lab.cluster.install import maven, seals
from hadoop_lab.cluster.plan import releases
from hadoop_lab.errors import LabError

VERSION = releases.named(release.CHOSEN).version
ARTIFACT = f"org.apache.hadoop:hadoop-hdfs:{VERSION}:test-sources"
JAR = f"hadoop-hdfs-{VERSION}-test-sources.jar"
SHA256 = {
    "2": "b8b4bcbebe0b82887256941961e0e277cc85c337a16e4deb9b3a656c4c1487d9",
    "3": "72c0e14b9985401366885b81723ab0b64dc96c12c90b6768c58726b095b4e6b1",
}[release.CHOSEN]
SUBCOMMAND_OF_TAG = {"command": "dfs", "dfs-admin-command": "dfsadmin"}
WORD = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


def _pieces(text: str, separators: str = "") -> list[str]:
    return re.findall(f"[^\r\n{separators}]+", text)


COMPARATORS: dict[str, Callable[[str, str], object]] = {
    "ExactComparator": lambda expected, actual: expected == actual,
    "SubstringComparator": lambda expected, actual: expected in actual,
    "TokenComparator": lambda expected, actual: all(t in actual for t in _pieces(expected, ",")),
    "RegexpComparator": lambda pattern, actual: any(
        re.fullmatch(pattern, line) for line in _pieces(actual)
    ),
    "RegexpAcrossOutputComparator": re.search,
}


@dataclass(frozen=True)
class Case:
    number: int
    description: str
    commands: list[list[str]]  # the last one's output is judged
    cleanup: list[list[str]]
    expectations: list[tuple[str, str]]


def fetch(cache: Cache) -> Path:
    jar = cache.downloads / JAR
    if not seals.is_intact(jar, SHA256):
        with cache.writing(), cache.scratch() as folder:
            maven.copy(cache, [ARTIFACT], folder)
            if not seals.is_intact(folder / JAR, SHA256):
                raise LabError(f"{JAR} arrived with the wrong sha256. Check your Maven mirror")
            (folder / JAR).replace(jar)
    return jar


def read_cases(jar: Path) -> list[Case]:
    with zipfile.ZipFile(jar) as archive:
        tests = ElementTree.fromstring(archive.read("testHDFSConf.xml")).findall("tests/test")
    return [
        Case(
            number,
            " ".join(test.findtext("description", "").split()),
            _commands(test, "test-commands"),
            _commands(test, "cleanup-commands"),
            [
                (element.findtext("type", "").strip(), element.findtext("expected-output", ""))
                for element in test.iter("comparator")
            ],
        )
        for number, test in enumerate(tests, start=1)
    ]


def unpack_data(jar: Path, folder: Path) -> None:
    with zipfile.ZipFile(jar) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if name.startswith("data")])


def _commands(test: ElementTree.Element, group: str) -> list[list[str]]:
    return [
        [SUBCOMMAND_OF_TAG[element.tag], *map("".join, WORD.findall(element.text or ""))]
        for element in test.findall(f"{group}/*")
    ]
