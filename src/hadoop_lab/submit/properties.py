"""What becomes of each property that Hadoop's input, output, sort and commit classes read.

Python does part of those classes' work, so none of their properties may go unnoticed.
tests/submit/test_properties.py holds this table against the constants in Hadoop's jars.
"""

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from hadoop_lab.errors import MisuseError
from hadoop_lab.task.compression import ENDINGS, ZSTD_LEVEL
from hadoop_lab.task.lines import needs_recoding
from hadoop_lab.task.spec import (
    BASENAME,
    DELIMITER,
    ENCODING,
    EXTERNAL_SPLITS,
    INPUT_FORMAT,
    JAVA_KEY_READERS,
    OUTPUT_FORMAT,
    SEPARATOR,
)

MAX_SIZE = "mapreduce.input.fileinputformat.split.maxsize"
MIN_SIZE = "mapreduce.input.fileinputformat.split.minsize"
RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
INPUT_DIR = "mapreduce.input.fileinputformat.inputdir"
COMPRESS = "mapreduce.output.fileoutputformat.compress"
CODEC = f"{COMPRESS}.codec"
CODECS = "io.compression.codecs"
MARK_SUCCESS = "mapreduce.fileoutputcommitter.marksuccessfuljobs"
REDUCES = "mapreduce.job.reduces"
FAILED_MAPS = "mapreduce.map.failures.maxpercent"
TEXT_INPUT = "org.apache.hadoop.mapreduce.lib.input.TextInputFormat"
NOT_IN_XML = r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


class Handling(Enum):
    PYTHON = "implemented here, on the cluster and under --local"
    EITHER = "handed to Hadoop's own class, and implemented here for --local"
    JAVA = "handed to Hadoop's own class, which --local lacks"
    JAVA_READER = "the same, and Hadoop's TextInputFormat then reads the input"
    PASSED = "handed to Hadoop's own class; by itself it changes no record"
    REFUSED = "refused by name"


class Rule(NamedTuple):
    handling: Handling
    names: str  # separated by spaces; * stands for any text
    default: str = ""  # a pattern for the values that ask for nothing
    remedy: str = ""


_TEXT = r"org\.apache\.hadoop\.io\.Text"
_CODECS = r"org\.apache\.hadoop\.io\.compress\."
_COMMITTER = "mapreduce.outputcommitter"
_CODEC_SWITCHES = {
    CODEC: COMPRESS,
    "mapreduce.map.output.compress.codec": "mapreduce.map.output.compress",
}

# The first rule that has a name decides.
RULES = (
    Rule(
        Handling.PYTHON,
        f"{MAX_SIZE} {MIN_SIZE} {RECURSIVE} {DELIMITER} {ENCODING} {EXTERNAL_SPLITS} {SEPARATOR} "
        f"{BASENAME} {MARK_SUCCESS} {REDUCES} mapreduce.task.io.sort.mb "
        "mapreduce.pipes.isjavarecordreader mapreduce.pipes.isjavarecordwriter "
        "mapreduce.map.env* mapreduce.reduce.env* mapred.child.env",
    ),
    Rule(Handling.JAVA_READER, "mapreduce.input.linerecordreader.line.maxlength", "2147483647"),
    Rule(Handling.JAVA_READER, "mapreduce.input.pathFilter.class"),
    Rule(Handling.JAVA_READER, CODECS, rf"[\s,]*({_CODECS}(?!Passthrough)\w+[\s,]*)*"),
    Rule(Handling.JAVA, " ".join((INPUT_FORMAT, OUTPUT_FORMAT, *JAVA_KEY_READERS))),
    Rule(Handling.EITHER, COMPRESS, "(?i)false"),
    Rule(Handling.JAVA, "mapreduce.fileoutputcommitter.cleanup.skipped", "(?i)false"),
    Rule(Handling.JAVA, f"{FAILED_MAPS} mapreduce.reduce.failures.maxpercent", "0"),
    Rule(Handling.JAVA, "mapreduce.job.cache.files mapreduce.job.cache.archives"),
    Rule(
        Handling.REFUSED,
        "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
        "(?i)false",
        "Name the files with a glob that leaves the subfolders out, such as 'books/*.txt'.",
    ),
    Rule(
        Handling.REFUSED,
        f"{_COMMITTER}.factory.class {_COMMITTER}.named.classname "
        f"{_COMMITTER}.factory.scheme.hdfs {_COMMITTER}.factory.scheme.file",
        remedy="A Python job's output is committed by FileOutputCommitter. Leave it out.",
    ),
    Rule(
        Handling.REFUSED,
        f"{INPUT_DIR} mapreduce.output.fileoutputformat.outputdir",
        remedy="Name the input and the output on the command line.",
    ),
    Rule(
        Handling.REFUSED,
        "mapreduce.job.combine.class mapreduce.job.combiner.group.comparator.class "
        "mapreduce.job.map.class mapreduce.job.reduce.class mapreduce.pipes.isjavamapper "
        "mapreduce.pipes.isjavareducer mapreduce.input.multipleinputs.* mapreduce.multipleoutputs",
        "(?i)false",
        "The job's Python classes map, combine and reduce. Run Java ones with: hadoop jar",
    ),
    Rule(
        Handling.REFUSED,
        "mapreduce.map.output.key.class mapreduce.map.output.value.class",
        _TEXT,
        "A Python job's keys and values keep their own types through the shuffle. Leave it out.",
    ),
    Rule(
        Handling.REFUSED,
        "mapreduce.job.skiprecords mapreduce.map.skip.maxrecords mapreduce.reduce.skip.maxgroups",
        "(?i)0|false",
        "Hadoop cannot skip a Python job's bad records. Catch the exception, and count them.",
    ),
    Rule(
        Handling.REFUSED,
        "mapreduce.task.id mapreduce.task.attempt.id mapreduce.task.ismap mapreduce.task.partition "
        "mapreduce.task.uberized mapreduce.task.output.dir mapreduce.map.input.* mapreduce.job.id "
        "mapreduce.job.dir mapreduce.job.application.attempt.id mapreduce.task.local.output.class "
        "mapreduce.job.cache.*.timestamps mapreduce.job.cache.local.*",
        remedy="Hadoop sets it for each task. Leave it out.",
    ),
    # Only a Java format, partitioner or codec that the job has named reads these.
    Rule(
        Handling.PASSED,
        f"{MIN_SIZE}.per.* mapreduce.input.keyvaluelinerecordreader.key.value.separator "
        "mapreduce.input.lineinputformat.linespermap mapreduce.input.sequencefileinputfilter.* "
        f"fixedlengthinputformat.record.length {CODEC} {COMPRESS}.type "
        "mapreduce.output.lazyoutputformat.outputformat mapreduce.output.seqbinaryoutputformat.* "
        "mapreduce.job.output.key.class mapreduce.job.output.value.class mapreduce.partition.* "
        "mapreduce.multipleoutputs.counters mapreduce.totalorderpartitioner.* "
        "mapreduce.map.output.key.field.separator num.key.fields.for.partition io.serializations "
        "io.seqfile.* seq.io.sort.* io.skip.checksum.errors io.compression.codec.* "
        "bzip2.compress.* zlib.compress.* mapreduce.pipes.inputformat mapreduce.pipes.outputformat "
        "io.compress.passthrough.extension mapreduce.job.classpath.*",
    ),
    # Only the committers for other file systems than HDFS read these.
    Rule(
        Handling.PASSED,
        f"{_COMMITTER}.factory.scheme* mapreduce.manifest.committer.* fs.capability.* "
        "spark.sql.sources.writeJobUUID",
    ),
    # These change how fast or how safely the work is done.
    Rule(
        Handling.PASSED,
        "mapreduce.input.fileinputformat.list-status.num-threads mapreduce.job.maps "
        "mapreduce.input.fileinputformat.numinputfiles mapreduce.fileoutputcommitter.* "
        "mapreduce.job.committer.* mapreduce.map.output.compress* mapreduce.map.sort.spill.percent "
        "mapreduce.map.combine.minspills map.sort.class mapreduce.job.map.output.collector.class "
        "mapreduce.job.reduce.shuffle.consumer.plugin.class mapreduce.reduce.shuffle.* "
        "mapreduce.reduce.merge.* mapreduce.reduce.markreset.* mapreduce.reduce.memory.totalbytes "
        "mapreduce.reduce.input.buffer.percent mapreduce.task.io.sort.factor mapreduce.ifile.* "
        "mapreduce.task.*.progress.records mapreduce.task.index.cache.limit.bytes "
        "mapreduce.task.local-fs.write-limit.bytes mapreduce.task.max.status.length "
        "mapreduce.*.skip.proc-count.auto-incr mapreduce.task.skip.start.attempts "
        "mapreduce.job.skip.outdir mapreduce.job.net.static.resolutions io.file.buffer.size "
        "mapreduce.job.process-tree.class mapreduce.cluster.local.dir dfs.bytes-per-checksum "
        "mapreduce.shuffle.ssl.enabled io.native.lib.available yarn.nodemanager.recovery.enabled "
        "fs.option.openfile.* mapreduce.job.local-fs.* mapreduce.task.spill.files.count.limit",
    ),
)
_NAMES = [(name.partition("*"), rule) for rule in RULES for name in rule.names.split()]


def rule_for(name: str) -> Rule | None:
    """None for a property that those classes do not read."""
    for (start, star, end), rule in _NAMES:
        if name.startswith(start) and name.endswith(end) if star else name == start:
            return rule
    return None


def of_job(site: Mapping[str, str], given: Mapping[str, str], is_local: bool) -> dict[str, str]:
    """The job's properties, and those of the cluster's that decide its records."""
    deciding = {
        name: value
        for name, value in site.items()
        if (rule := rule_for(name)) and rule.handling is not Handling.PASSED
    }
    chosen = {**deciding, **given}
    faults = [_fault(name, value, {**site, **chosen}, is_local) for name, value in chosen.items()]
    if any(faults):
        raise MisuseError(*filter(None, faults))
    for name, value in list(chosen.items()):
        if (rule := rule_for(name)) and _is_default(rule, value) and name not in site:
            del chosen[name]
    if any(_handling(name, value) is Handling.JAVA_READER for name, value in chosen.items()):
        chosen.setdefault(INPUT_FORMAT, TEXT_INPUT)
    _check_java_formats(chosen)
    return chosen


def shapes_output(name: str) -> bool:
    return name.startswith(("mapreduce.output.", "hlab.output.", OUTPUT_FORMAT, MARK_SUCCESS))


def output_ending(conf: Mapping[str, str]) -> str | None:
    """Of the codec for compressed output, if it is one of Hadoop's own."""
    return ENDINGS.get(conf[CODEC].strip()) if CODEC in conf else ".deflate"


def flag(conf: Mapping[str, str], name: str, default: bool) -> bool:
    text = conf.get(name, str(default)).strip().lower()
    if text not in ("true", "false"):
        raise MisuseError(f"{name} is {conf[name]!r}. Give it true or false.")
    return text == "true"


def number(conf: Mapping[str, str], name: str, default: int) -> int:
    text = conf.get(name, str(default)).strip()
    if not text.isdecimal():
        raise MisuseError(f"{name} is {text!r}. Give it a whole number.")
    return int(text)


def with_current_names(given: Mapping[str, str]) -> dict[str, str]:
    if not given:
        return {}
    import json

    from pydoop.utils.conversion_tables import mrv1_to_mrv2

    from hadoop_lab import assets

    renamed = mrv1_to_mrv2 | json.loads((assets.LOCKS / "properties.json").read_bytes())["renamed"]
    return {renamed.get(name, name): value for name, value in given.items()}


def _is_default(rule: Rule, value: str) -> bool:
    return rule.handling is not Handling.PYTHON and bool(re.fullmatch(rule.default, value.strip()))


def _handling(name: str, value: str) -> Handling | None:
    rule = rule_for(name)
    return None if rule is None or _is_default(rule, value) else rule.handling


def _fault(name: str, value: str, conf: Mapping[str, str], is_local: bool) -> str | None:
    rule, handling = rule_for(name), _handling(name, value)
    if rule and handling is Handling.REFUSED:
        return f"{name}={value} is not supported. {rule.remedy}"
    if is_local and handling in (Handling.JAVA, Handling.JAVA_READER):
        return f"{name}={value} needs Java. Leave out --local."
    if handling is Handling.PYTHON and re.search(r"\$\{.+\}", value) and ".env" not in name:
        return f"{name}={value} holds a variable, which only Java would replace. Write it out."
    if name in _CODEC_SWITCHES and flag(conf, _CODEC_SWITCHES[name], False):
        return _codec_fault(name, value.strip())
    if name == COMPRESS and is_local and flag(conf, name, False) and not output_ending(conf):
        return f"{CODEC}={conf[CODEC]} needs Java. Leave out --local."
    if name == ZSTD_LEVEL and not re.fullmatch(r"-\d{1,4}|1?\d|2[0-2]", value.strip()):
        return f"{name} is {value!r}. Give it a whole number up to 22."
    if (name, value) in ((DELIMITER, ""), (BASENAME, "")):
        return f"{name} is empty. Give it a value, or leave it out."
    if name == BASENAME and re.search(r"[/:]", value):
        return f"{name} is {value!r}. Give it a name without a slash or a colon."
    if name == ENCODING:
        try:
            "".encode(value)
        except LookupError:
            return f"{ENCODING} is {value!r}. Name an encoding, such as latin-1."
    return None


def _codec_fault(name: str, value: str) -> str | None:
    """A name that cannot be a codec of the user's own, such as "snappy"."""
    if value in ENDINGS or ("." in value and not re.match(_CODECS, value)):
        return None
    return f"{name} is {value!r}, which is no codec's class. Choose one of: {', '.join(ENDINGS)}"


def _check_java_formats(conf: Mapping[str, str]) -> None:
    """Refuse what only Python's own reader or writer could honour."""
    for java_class, name in ((INPUT_FORMAT, DELIMITER), (OUTPUT_FORMAT, SEPARATOR)):
        if java_class in conf and re.search(NOT_IN_XML, conf.get(name, "")):
            raise MisuseError(
                f"{name} holds a control character, which cannot reach {conf[java_class]}. "
                "Leave out one of the two."
            )
    if INPUT_FORMAT in conf and needs_recoding(conf):
        raise MisuseError(
            f"{conf[INPUT_FORMAT]} cannot find the records in {conf[ENCODING]} text. "
            "Save the input as UTF-8."
        )
