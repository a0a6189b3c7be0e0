"""Which bytes each map task reads, and whether the job is small enough for uber mode."""

from collections.abc import Mapping
from typing import NamedTuple

from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit.engine import File
from hadoop_lab.submit.properties import MAX_SIZE, MIN_SIZE, number
from hadoop_lab.task.compression import READ_HERE, has_blocks, is_compressed
from hadoop_lab.task.lines import is_splittable
from hadoop_lab.task.spec import MB, Piece

_CORES = "yarn.nodemanager.resource.cpu-vcores"

# Below this, starting containers takes longer than using more cores saves.
UBER_BYTES = 32 * MB
MANY_FILES = 16
SPLIT_LIMIT = 100_000
_USUAL_RATIO = 4  # of compression
_COST_OF_A_FILE = 16 * 1024  # opening one takes about as long as mapping this much


class Reading(NamedTuple):
    """What a step's map side allows."""

    any_splits: bool = False  # its records are the same wherever a file is cut
    rereads: bool = False  # a task may read its file from the top, so splits must stay few
    own_reader: bool = False
    shares_tasks: bool = True
    own_format: bool = False  # such as Parquet, which is compressed inside and can always be cut
    knows_capitals: bool = False  # this Hadoop takes a FILE.GZ for compressed


ANY_JOB = Reading()
AS_IN_HADOOP = Reading(own_reader=True, shares_tasks=False)


def work(files: list[File]) -> int:
    """Roughly the bytes that mappers will see."""
    return sum(_weight(file.name, file.size) for file in files)


def _weight(name: str, size: int) -> int:
    is_dense = is_compressed(name) or name.endswith((".parquet", ".avro"))
    return _COST_OF_A_FILE + size * (_USUAL_RATIO if is_dense else 1)


def plan_splits(
    files: list[File], conf: Mapping[str, str], workers: int, reading: Reading = ANY_JOB
) -> list[list[Piece]]:
    """Hadoop's own splits, unless `reading` allows smaller ones that give each core a task."""
    total = work(files)
    cores = 1 if total <= UBER_BYTES else number(conf, _CORES, 1)
    share = -(-total // max(cores, workers))
    if total > UBER_BYTES:
        share = max(share, UBER_BYTES // 2)
    pieces: list[Piece] = []
    for file in files:
        size = min(number(conf, MAX_SIZE, file.block_size), file.block_size)
        # The offsets in a bzip2 file, which are the mapper's keys, depend on where it is cut.
        any_splits = reading.any_splits and not has_blocks(file.name)
        if MAX_SIZE not in conf and (any_splits or reading.rereads or file.is_pickled):
            size = max(share, UBER_BYTES // 2)
            size //= _USUAL_RATIO if reading.own_format and not file.is_pickled else 1
            size = size if reading.rereads else min(size, file.block_size)
        size = max(size, number(conf, MIN_SIZE, 0), 1)
        if len(pieces) + file.size // size > max(SPLIT_LIMIT, len(files)):
            raise MisuseError(
                f"Splits of {size} bytes would make over {SPLIT_LIMIT:,} maps. Raise {MAX_SIZE}."
            )
        if reading.own_format:
            is_whole = False
        elif reading.own_reader:
            name = file.name.lower() if reading.knows_capitals else file.name
            is_whole = name.endswith(READ_HERE) and not has_blocks(name)
        elif reading.rereads and is_compressed(file.name):
            is_whole = True
        else:
            is_whole = not (file.is_pickled or is_splittable(file.name, conf))
        pieces += _cut(file, file.size if is_whole else size)
    pieces = _numbered(pieces)
    if len(files) <= MANY_FILES or not reading.shares_tasks:
        splits = [[piece] for piece in pieces]
    else:
        splits = _combine(pieces, number(conf, MAX_SIZE, min(share, files[0].block_size)))
    return sorted(splits, key=lambda split: -sum(piece.length for piece in split))


def external_splits(file: File, content: bytes) -> list[list[Piece]]:
    """Where each split is in a file of Pydoop's `write_opaque_splits`: a count, then each one's
    length and bytes."""
    pieces, offset = [], 4
    while offset < len(content):
        length = 4 + int.from_bytes(content[offset : offset + 4])
        pieces.append(Piece(file.path, file.name, offset, length, file.size))
        offset += length
    if offset != len(content) or len(pieces) != int.from_bytes(content[:4]):
        raise LabError(f"{file.name} is not a file of splits. Write it with write_opaque_splits().")
    return sorted(([piece] for piece in _numbered(pieces)), key=lambda split: split[0].number)


def _cut(file: File, size: int) -> list[Piece]:
    pieces, offset = [], 0
    whole = Piece(file.path, file.name, 0, file.size, file.size, file.is_pickled, file.start)
    while size and (file.size - offset) / size > 1.1:  # a short tail joins the last split
        pieces.append(whole._replace(offset=offset, length=size))
        offset += size
    return [*pieces, whole._replace(offset=offset, length=file.size - offset)]


def _numbered(pieces: list[Piece]) -> list[Piece]:
    """Hadoop numbers its map tasks from the largest split to the smallest."""
    by_size = sorted(range(len(pieces)), key=lambda place: -pieces[place].length)
    numbers = {place: number for number, place in enumerate(by_size)}
    return [piece._replace(number=numbers[place]) for place, piece in enumerate(pieces)]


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
