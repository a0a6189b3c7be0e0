"""A job, loaded in a folder like its tasks' own, with its options read."""

import os
import pickle
import sys
from pathlib import Path
from typing import Any, NoReturn

from hadoop_lab.errors import LabError, MisuseError
from hadoop_lab.flow import options
from hadoop_lab.submit import job_files
from hadoop_lab.submit.local_files import to_path
from hadoop_lab.submit.request import Request
from hadoop_lab.task import failure, loading, surroundings
from hadoop_lab.task.spec import JobError, Step

_TAKEN = {
    "local",
    "reducers",
    "overwrite",
    "no-uber",
    "file",
    "counters",
    "help",
    "trace",
    "trace-key",
}


class _Loaded(BaseException):
    """Stops the job's code where it hands over its work."""


def _fail(explanation: str) -> NoReturn:
    raise LabError(explanation)


class LoadedJob:
    def __init__(self, request: Request, folder: Path) -> None:
        self.request, self.folder = request, folder
        self.entry, self.files = job_files.gather(request)
        self.name = to_path(request.job).name.removesuffix(".py")
        folder.mkdir()
        self._link_files()
        os.chdir(folder)
        os.environ["PWD"] = str(folder)
        self.left_behind = job_files.left_behind(self.entry, self.files)
        surroundings.report_missing_files(str(folder), self.left_behind, _fail)
        self.work = self._load()
        self.options: dict[str, Any] = {}
        self.paths = self._read_words()
        self._link_files()
        loading.option_values.update(self.options)
        try:
            self.pickled_options = pickle.dumps(self.options)
        except (pickle.PicklingError, AttributeError, TypeError) as fault:
            raise LabError(f"An option's value cannot be sent to the tasks: {fault}") from None

    @property
    def plain_step(self) -> Step | None:
        return self.work if isinstance(self.work, Step) else None

    def python2_advice(self) -> str:
        from hadoop_lab.conversion import python2

        main = self.files.get(self.entry.module)
        return python2.advice(main) if main and main.suffix != ".pyc" else ""

    def _link_files(self) -> None:
        for name, source in self.files.items():
            if not os.path.lexists(link := self.folder / name):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(source)

    def _load(self) -> loading.Work | None:
        """None if it loads only on the cluster, where its archives and HDFS files are."""
        found: list[loading.Work] = []

        def receive(work: loading.Work) -> None:
            found.append(work)
            raise _Loaded

        request = self.request
        surroundings.set_variables(request.environment)
        try:
            loading.start(self.entry, receive)
            raise JobError(loading.NO_ENTRY)
        except (KeyboardInterrupt, LabError):
            raise
        except BaseException as fault:
            if found:
                return found[0]
            elsewhere = request.archives or request.hdfs_files or request.hdfs_archives
            if elsewhere or "hlab.python.program" in request.properties:
                return None
            cause = failure.explain(f"Cannot load the job {request.job}", fault)
            raise LabError(f"{cause}\n{self.python2_advice()}".rstrip()) from None

    def _read_words(self) -> list[str]:
        """Set the options, and return the paths among the words."""
        request, declared = self.request, options.declared
        if clash := _TAKEN & set(declared):
            raise LabError(f"--{clash.pop()} belongs to `hlab run`. Rename the job's option.")
        self.options = {name: option.default for name, option in declared.items()}
        paths = list(request.words)
        required = any(option.required for option in declared.values())
        if request.show_help or required or any(word.startswith("-") for word in paths):
            parser = self._parser()
            if request.show_help:
                parser.print_help()
                return []
            given = vars(parser.parse_intermixed_args(paths))
            paths = given.pop("INPUT... OUTPUT")
            for name, value in given.items():
                if isinstance(value, Path):
                    sent = Path("_options", name, value.name)
                    job_files.add(self.files, str(sent), to_path(str(value)))
                    value = sent
                self.options[name] = value
        if len(paths) < 2:
            raise MisuseError(f"Name an input and an output: hlab run {request.job} INPUT OUTPUT")
        return paths

    def _parser(self) -> Any:
        import argparse

        job = self.request.job

        class Parser(argparse.ArgumentParser):
            def error(self, message: str) -> NoReturn:
                raise MisuseError(f"{message}. See: hlab run {job} --help")

        parser = Parser(
            prog=f"hlab run {job}",
            usage="%(prog)s [OPTIONS] INPUT... OUTPUT",
            description=getattr(sys.modules.get("hlab_job"), "__doc__", None),
            epilog="For the options of every job, such as --local: hlab run --help",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            add_help=False,
            allow_abbrev=False,
        )
        parser.add_argument("INPUT... OUTPUT", nargs="*", default=[], help=argparse.SUPPRESS)
        for name, option in options.declared.items():
            action = argparse.BooleanOptionalAction if option.default else "store_true"
            keywords: dict[str, Any] = {"action": action}
            if option.parse is not bool:
                keywords = {"type": _converter(option), "choices": option.choices}
                keywords["metavar"] = None if option.choices else name.upper().replace("-", "_")
            plain = option.required or option.default is None or option.default is False
            text = option.help if plain else f"{option.help} (default: {option.default})"
            parser.add_argument(
                f"--{name}",
                dest=name,
                required=option.required,
                help=text.replace("%", "%%"),
                **keywords,
            )
        return parser


def _converter(option: options.Option[Any]) -> Any:
    import argparse

    def convert(text: str) -> Any:
        try:
            return option.parse(text)
        except ValueError as fault:
            kinds: dict[Any, str] = {int: "not a whole number", float: "not a number"}
            reason = kinds.get(option.parse, fault)
            raise argparse.ArgumentTypeError(f"{text!r}: {reason}") from None

    return convert
