"""The benchmark's inputs, made on first use from the public data sets."""

import random
from collections.abc import Callable
from pathlib import Path

from devtools.bench import tables

FILE_LINES = 80


class Inputs:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder = data, folder
        self.makers: dict[str, Callable[[Path], object]] = {
            "tiny": lambda to: self._copy("tutorials/wordcount-apache/input/*", to),
            "books": lambda to: self._copy("gutenberg/pg*.txt", to),
            "graph": lambda to: self._copy("graph/CA-GrQc.txt", to),
            "big": lambda to: self._repeat_books(70, to),
            "big-10x": lambda to: self._repeat_books(700, to),
            "unique": lambda to: self._records(2_000_000, 352, 0, to),
            "unique-10x": lambda to: self._records(20_000_000, 352, 0, to),
            "skewed": lambda to: self._records(1_000_000, 352, 0.9, to),
            "skewed-10x": lambda to: self._records(10_000_000, 352, 0.9, to),
            "large-values": lambda to: self._records(100, 4 << 20, 0.5, to),
            "large-values-10x": lambda to: self._records(1000, 4 << 20, 0.5, to),
            "files-100": lambda to: self._small_files(100, to),
            "files-1000": lambda to: self._small_files(1000, to),
            "files-2000": lambda to: self._small_files(2000, to),
            "invoices": lambda to: tables.write_invoices(self.data, 250_000_000, to),
            "shop": self._shop,
            "gigabyte": self._gigabyte,
        }

    def get(self, name: str) -> Path:
        """A local folder that holds the input."""
        folder = self.folder / name
        if not folder.exists():
            folder.mkdir(parents=True)
            self.makers[name](folder)
        return folder

    def _books(self) -> str:
        # A BOM in mid-file would be part of a word.
        books = sorted(self.data.glob("gutenberg/pg*.txt"))
        return "".join(book.read_bytes().decode("utf-8-sig") for book in books)

    def _copy(self, pattern: str, to: Path) -> None:
        for file in self.data.glob(pattern):
            (to / file.name).write_bytes(file.read_bytes())

    def _repeat_books(self, times: int, to: Path) -> None:
        with (to / "books.txt").open("wb") as file:
            file.writelines([self._books().encode()] * times)

    def _records(self, lines: int, value_bits: int, one_keys_share: float, to: Path) -> None:
        dice = random.Random(1)
        keys = (0 if dice.random() < one_keys_share else dice.getrandbits(40) for _ in range(lines))
        with (to / "keys.txt").open("w") as file:
            file.writelines(
                f"{key:010x}\t{dice.randbytes(value_bits // 8).hex()}\n" for key in keys
            )

    def _small_files(self, count: int, to: Path) -> None:
        lines = self._books().encode().splitlines(keepends=True) * 3
        for number in range(count):
            content = b"".join(lines[number * FILE_LINES : (number + 1) * FILE_LINES])
            (to / f"{number:04}.txt").write_bytes(content)

    def _shop(self, to: Path) -> None:
        """Ten thousand purchases, and a region for each store."""
        purchases = (self.data / "purchases" / "purchases-1000.tsv").read_text().splitlines()
        stores = sorted({line.split("\t")[2] for line in purchases})
        regions = [f"{store}\tregion-{number % 7}" for number, store in enumerate(stores)]
        for name, lines in {"purchases": purchases * 10, "stores": regions}.items():
            (to / name).mkdir()
            (to / name / "all.tsv").write_text("\n".join(lines) + "\n")

    def _gigabyte(self, to: Path) -> None:
        noise = random.Random(1)
        with (to / "noise").open("wb") as file:
            file.writelines(noise.randbytes(1 << 20) for _ in range(1024))
