"""Two steps for mrjob: count the words, and then how many words have each count."""

from collections.abc import Iterable, Iterator

from mrjob.job import MRJob
from mrjob.step import MRStep


class Frequencies(MRJob):
    def steps(self) -> list[MRStep]:
        return [MRStep(mapper=self.words, reducer=self.by_count), MRStep(reducer=self.add)]

    def words(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        for word in line.split():
            yield word, 1

    def by_count(self, word: str, ones: Iterable[int]) -> Iterator[tuple[int, int]]:
        yield sum(ones), 1

    def add(self, count: int, ones: Iterable[int]) -> Iterator[tuple[int, int]]:
        yield count, sum(ones)


if __name__ == "__main__":
    Frequencies.run()
