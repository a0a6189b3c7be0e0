"""Properties that Hadoop's input, sort, output and commit classes read."""

from devtools.differential.case import Case, Dice
from hadoop_lab.submit.properties import MAX_SIZE, MIN_SIZE
from hadoop_lab.submit.splits import MANY_FILES

DELIMITER = "textinputformat.record.delimiter"
MAX_LINE = "mapreduce.input.linerecordreader.line.maxlength"
RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
COMPRESS = "mapreduce.output.fileoutputformat.compress"
COMPARATOR = "mapreduce.job.output.key.comparator.class"
# What the docs say that --local refuses.
NEED_JAVA = (COMPRESS, f"{COMPRESS}.codec", COMPARATOR, MAX_LINE)

_CODECS = [f"org.apache.hadoop.io.compress.{name}Codec" for name in ("Gzip", "BZip2", "Default")]
_GENERAL = {  # a property's chance, and its values
    DELIMITER: (0.12, ["|", "\n\n", "<>", "§", "\r\n", "--+"]),
    MAX_LINE: (0.1, ["5", "12", "30", "1000"]),
    "mapreduce.output.textoutputformat.separator": (0.12, [",", " => ", "→", ";"]),
    "mapreduce.output.basename": (0.1, ["result", "a.b"]),
    "mapreduce.task.io.sort.mb": (0.15, ["1", "2", "16"]),
    "mapreduce.task.io.sort.factor": (0.05, ["2"]),
    "mapreduce.map.sort.spill.percent": (0.05, ["0.01", "0.5"]),
    "mapreduce.fileoutputcommitter.algorithm.version": (0.06, ["1", "2"]),
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": (0.04, ["false"]),
    "io.file.buffer.size": (0.06, ["512", "65536"]),
}


def add_general(case: Case, dice: Dice) -> None:
    for name, (chance, values) in _GENERAL.items():
        if dice.chance(chance):
            case.properties[name] = dice.choice(values)
    for switch in (COMPRESS, "mapreduce.map.output.compress"):
        if dice.chance(0.1):
            case.properties[switch] = "true"
            # Without the native library, Hadoop cannot read map output in gzip.
            codecs = _CODECS if switch == COMPRESS else _CODECS[1:]
            if dice.chance(0.7):
                case.properties[f"{switch}.codec"] = dice.choice(codecs)
    if case.reducers and not case.pickles_keys and not case.has("own-key") and dice.chance(0.25):
        case.traits.add("comparator")
        case.properties |= {
            COMPARATOR: "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
            "mapreduce.partition.keycomparator.options": "-k1r",
        }


def add_split_sizes(case: Case, dice: Dice) -> None:
    """Cut the largest file in two or three, where a mistake of one byte would show."""
    largest = max(case.inputs.values(), key=len)
    if len(largest) < 8 or not dice.chance(0.25 if len(case.inputs) == 1 else 0.08):
        return
    half = len(largest) // 2
    line_end = max(half, largest.find(b"\n", half, -1))
    longest_tail = int(len(largest) / 1.1)  # Hadoop lets the last split be a tenth longer
    size = dice.choice([half, line_end, line_end, longest_tail]) + dice.choice([-1, 0, 1])
    if len(case.inputs) > MANY_FILES:
        size = 150_000  # a few tasks, each shared by several files
    # One of the kit's mappers reads all of such a file.
    is_whole = case.has("bz2") or DELIMITER in case.properties
    if case.kind == "pydoop" and not case.has("reader"):
        if MAX_LINE in case.properties:
            # Hadoop passes on a split's last line though it is too long, cut at any byte.
            if is_whole or case.binary_file:
                return
            case.traits.add("raw-values")
        case.same_splits = not is_whole
    case.traits.add("split-size")
    case.properties[MAX_SIZE] = str(size)
    if dice.chance(0.2):
        case.properties[MIN_SIZE] = str(dice.choice([1, size + 3, 2 * size]))
