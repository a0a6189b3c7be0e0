"""Which bytes each map task reads, and whether the job is small enough for uber mode."""

from collections.abc import Mapping

from hadoop_lab.errors import MisuseError
from hadoop_lab.submit.engine import File
from hadoop_lab.task.lines import is_compressed, is_splittable
from hadoop_lab.task.spec import MB, Piece

MAX_SIZE = "mapreduce.input.fileinputformat.split.maxsize"
MIN_SIZE = "mapreduce.input.fileinputformat.split.minsize"
_CORES = "yarn.nodemanager.resource.cpu-vcores"

# Below this, starting containers takes longer than using more cores saves.
UBER_BYTES = 32 * MB
MANY_FILES = 16
SPLIT_LIMIT = 100_000
_COST_OF_A_FILE = 16 * 1024  # opening one takes about as long as mapping this much


def work(files: list[File]) -> int:
    """Roughly the bytes that mappers will see."""
    return sum(_weight(file.name, file.size) for file in files)


def _weight(name: str, size: int) -> int:
    return _COST_OF_A_FILE + size * (4 if is_compressed(name) else 1)


def number(conf: Mapping[str, str], name: str, default: int) -> int:
    text = conf.get(name, str(default)).strip()
    if not text.isdecimal():
        raise MisuseError(f"{name} is {text!r}. Give it a whole number.")
    return int(text)


def plan_splits(
    files: list[File], conf: Mapping[str, str], workers: int, rereads: bool = False
) -> list[list[Piece]]:
    """Largest first, as Hadoop numbers its map tasks.

    `rereads` says that each task reads its file from the top, so that splits must stay few.
    """
    total = work(files)
    cores = 1 if total <= UBER_BYTES else number(conf, _CORES, 1)
    share = -(-total // max(cores, workers))
    if total > UBER_BYTES:
        share = max(share, UBER_BYTES // 2)
    pieces: list[Piece] = []
    for file in files:
        size = max(share, UBER_BYTES // 2)
        size = size if rereads else min(size, file.block_size)
        if MAX_SIZE in conf:
            size = min(number(conf, MAX_SIZE, 0), file.block_size)
        size = max(size, number(conf, MIN_SIZE, 0), 1)
        if len(pieces) + file.size // size > max(SPLIT_LIMIT, len(files)):
            raise MisuseError(
                f"Splits of {size} bytes would make over {SPLIT_LIMIT:,} maps. Raise {MAX_SIZE}."
            )
        pieces += _cut(file, size if file.typed or is_splittable(file.name, conf) else file.size)
    if len(files) <= MANY_FILES:
        splits = [[piece] for piece in pieces]
    else:
        splits = _combine(pieces, number(conf, MAX_SIZE, min(share, files[0].block_size)))
    return sorted(splits, key=lambda split: -sum(piece.length for piece in split))


def _cut(file: File, size: int) -> list[Piece]:
    pieces, offset = [], 0
    while file.size - offset > 1.1 * size:  # as in Hadoop, a short tail joins the last split
        pieces.append(Piece(file.path, file.name, offset, size, file.size, file.typed))
        offset += size
    return [*pieces, Piece(file.path, file.name, offset, file.size - offset, file.size, file.typed)]


def _combine(pieces: list[Piece], size: int) -> list[list[Piece]]:
    splits: list[list[Piece]] = []
    room = 0
    for piece in pieces:
        weight = _weight(piece.name, piece.length)
        if not splits or room < weight // 2:
            splits.append([])
            room = size
        splits[-1].append(piece)
        room -= weight
    return splits
