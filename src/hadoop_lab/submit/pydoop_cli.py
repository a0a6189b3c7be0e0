"""`pydoop submit` and `pydoop script`, with Pydoop's flags and the kit's runtime."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Mapping

from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.submit.request import Request, launch
from hadoop_lab.task.spec import INPUT_FORMAT, OUTPUT_FORMAT, SEPARATOR

_PIPES = "it.crs4.pydoop.mapreduce.pipes"
_AVRO_PARTS = {"k": "Key", "v": "Value", "kv": "KeyValue"}
_NOT_NEEDED = "accepted; the kit has no need of it"


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _file(text: str) -> str:
    if not os.path.isfile(text):
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return text


def _common_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("module", metavar="MODULE")
    add("paths", metavar="INPUT... OUTPUT", nargs="*")
    add("--num-reducers", metavar="N", type=_count, help="0 writes the mappers' output")
    add("--job-name", metavar="NAME")
    add("--input-format", metavar="CLASS", help="a Java InputFormat")
    add("--hadoop-conf", metavar="FILE", type=_file, help="an XML file of job properties")
    add("--python-program", metavar="PYTHON", help="on the nodes; it must import hadoop_lab")
    add("--pretend", action="store_true", help="print what would be run")
    add("--log-level", metavar="LEVEL", help=_NOT_NEEDED)
    many = {"action": "append", "default": []}
    for flags, metavar, kind, text in (
        (("-D", "--job-conf"), "NAME=VALUE", _pair, "set a job property"),
        (("--set-env",), "NAME=VALUE", _pair, "set a variable for the tasks"),
        (("--python-zip",), "FILE", _file, "send a zip of modules"),
        (("--upload-file-to-cache",), "FILE", _file, "send a file"),
        (("--upload-archive-to-cache",), "FILE", _file, "send an archive, unpacked"),
    ):
        add(*flags, metavar=metavar, type=kind, help=text, **many)  # type: ignore[arg-type]
    for part in ("home", "env", "ld-path", "pypath", "path"):
        add(f"--no-override-{part}", action="store_true", help="tasks always get the node's")


def _parsers() -> dict[str, argparse.ArgumentParser]:
    submit = argparse.ArgumentParser("pydoop submit", fromfile_prefix_chars="@")
    _common_flags(submit)
    add = submit.add_argument
    add("--entry-point", metavar="FUNCTION", help="instead of __main__() or main()")
    add("--output-format", metavar="CLASS", help="a Java OutputFormat")
    add("--libjars", metavar="JARS", action="append", default=[], help="separated by commas")
    add("--cache-file", metavar="HDFS_FILE", action="append", default=[])
    add("--cache-archive", metavar="HDFS_FILE", action="append", default=[])
    add("--avro-input", type=str.lower, choices=_AVRO_PARTS)
    add("--avro-output", type=str.lower, choices=_AVRO_PARTS)
    add("--pstats-dir", metavar="HDFS_DIR", help="profile each task into this folder")
    add("--pstats-fmt", metavar="PATTERN")
    add("--keep-wd", action="store_true", help="keep the working folder in HDFS")
    add("--do-not-use-java-record-reader", action="store_true")
    add("--do-not-use-java-record-writer", action="store_true")
    add("--disable-property-name-conversion", action="store_true", help=_NOT_NEEDED)

    script = argparse.ArgumentParser("pydoop script", fromfile_prefix_chars="@")
    _common_flags(script)
    add = script.add_argument
    add("-m", "--map-fn", metavar="FUNCTION", default="mapper")
    add("-r", "--reduce-fn", metavar="FUNCTION", default="reducer")
    add("-c", "--combine-fn", "--combiner-fn", metavar="FUNCTION")
    add("-t", "--kv-separator", metavar="TEXT")
    return {"submit": submit, "script": script}


def _read_conf(path: str) -> dict[str, str]:
    from xml.etree import ElementTree

    try:
        found = ElementTree.parse(path).iter("property")
    except ElementTree.ParseError as fault:
        raise LabError(f"{path} is not a Hadoop configuration file: {fault}") from None
    return {each.findtext("name", "").strip(): each.findtext("value", "") for each in found}


def _links(paths: Iterable[str]) -> dict[str, str]:
    """HDFS paths by the names of their links: a #fragment, or else the file's own name."""
    split = (each.partition("#") for path in paths for each in path.split(",") if each)
    return {link or os.path.basename(path): path for path, _, link in split}


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _environment(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    variables = {name: value.strip() for name, value in pairs if value.strip()}
    for name, value in variables.items():
        if found := re.search(r"(?<!\\)\$(\(|\{(?!\w+\}))|`.*`", value):
            raise MisuseError(
                f"--set-env {name}={value}: only $NAME and ${{NAME}} are replaced, and no shell "
                f"runs {found[0]}. Work the value out here, or write \\$ for a dollar sign."
            )
    return variables


def _common_request(given: argparse.Namespace) -> Request:
    properties = _read_conf(given.hadoop_conf) if given.hadoop_conf else {}
    for name, value in {
        "mapreduce.job.name": given.job_name,
        "mapreduce.job.reduces": given.num_reducers,
        "hlab.python.program": given.python_program,
        SEPARATOR: getattr(given, "kv_separator", None),
    }.items():
        if value is not None:
            properties[name] = str(value)
    for part in ("reader", "writer"):
        if hasattr(given, flag := f"do_not_use_java_record_{part}"):
            uses_java = not getattr(given, flag)
            properties[f"mapreduce.pipes.isjavarecord{part}"] = str(uses_java).lower()
    properties |= dict(given.job_conf)  # as in Pydoop, -D wins over those flags, but not over this
    if given.input_format:
        properties[INPUT_FORMAT] = given.input_format
    return Request(
        job=given.module,
        words=[path for path in given.paths if path],  # Pydoop's own examples pass empty ones
        properties=properties,
        files=given.upload_file_to_cache,
        archives={_stem(path): path for path in given.upload_archive_to_cache + given.python_zip},
        python_path=list(map(_stem, given.python_zip)),
        environment=_environment(given.set_env),
        pretend=given.pretend,
    )


def _submit_request(given: argparse.Namespace) -> Request:
    request = _common_request(given)
    properties, environment = dict(request.properties), dict(request.environment)
    if given.output_format:
        properties[OUTPUT_FORMAT] = given.output_format
    for direction, name in (("input", INPUT_FORMAT), ("output", OUTPUT_FORMAT)):
        if mode := getattr(given, f"avro_{direction}"):
            if name in properties:  # Pydoop's bridge wraps it
                properties[f"mapreduce.pipes.{direction}format"] = properties[name]
            properties[name] = f"{_PIPES}.PydoopAvro{direction.title()}{_AVRO_PARTS[mode]}Bridge"
            properties[f"pydoop.mapreduce.avro.{direction}"] = mode.upper()
    if properties["mapreduce.pipes.isjavarecordreader"] == "false" and INPUT_FORMAT in properties:
        properties["mapreduce.pipes.inputformat"] = properties[INPUT_FORMAT]
        properties[INPUT_FORMAT] = f"{_PIPES}.PipesNonJavaInputFormat"
    for name, value in (("DIR", given.pstats_dir), ("FMT", given.pstats_fmt)):
        if value:
            environment[f"PYDOOP_PSTATS_{name}"] = value
    return request._replace(
        is_module=True,
        function=given.entry_point,
        properties=properties,
        environment=environment,
        hdfs_files=_links(given.cache_file),
        hdfs_archives=_links(given.cache_archive),
        jars=[_existing_jar(jar) for jars in given.libjars for jar in jars.split(",")],
        keep_scratch=given.keep_wd,
    )


def _existing_jar(path: str) -> str:
    if not os.path.isfile(path):
        raise MisuseError(f"--libjars names {path}, but there is no such file on this machine.")
    return path


def main() -> None:
    parsers = _parsers()
    top = argparse.ArgumentParser("pydoop", fromfile_prefix_chars="@")
    top.add_argument("-V", "--version", action="version", version="2.0.0")
    top.add_argument("command", choices=parsers)
    top.add_argument("arguments", nargs=argparse.REMAINDER)
    chosen = top.parse_args(sys.argv[1:])
    parser = parsers[chosen.command]
    given = parser.parse_intermixed_args(chosen.arguments)
    if len([path for path in given.paths if path]) < 2:
        parser.error("name an INPUT and an OUTPUT")
    launch(_request(chosen.command, given))


def _request(command: str, given: argparse.Namespace) -> Request:
    if command == "submit":
        return _submit_request(given)
    return _common_request(given)._replace(script=(given.map_fn, given.reduce_fn, given.combine_fn))


def request_from(command: str, stock: argparse.Namespace, own: Mapping[str, object]) -> Request:
    """For arguments as Pydoop's own parser gives them, and properties set on its submitter."""
    given = _parsers()[command].parse_args(["", stock.input, stock.output])
    vars(given).update({name: value for name, value in vars(stock).items() if value is not None})
    given.job_conf = [(n, str(v)) for n, v in {**own, **dict(given.job_conf)}.items()]
    given.set_env = list(map(_pair, given.set_env))
    given.hadoop_conf = getattr(given.hadoop_conf, "name", given.hadoop_conf)
    given.combine_fn = getattr(stock, "combine_fn", None) or getattr(stock, "combiner_fn", None)
    if isinstance(given.__dict__.get("libjars"), str):
        given.libjars = [given.libjars]
    if given.python_program == sys.executable:
        given.python_program = None
    return _request(command, given)
