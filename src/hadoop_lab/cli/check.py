import sys
import tempfile
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hadoop_lab import output
from hadoop_lab.cli import _options
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.submit.request import Request

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
# The options of which each needs one.
_NEEDS = {
    **dict.fromkeys(("results", "visible", "handout"), ("assignment",)),
    **dict.fromkeys(("table", "roster", "one", "no_sandbox"), ("assignment", "expect")),
}
_SET_BY_AN_ASSIGNMENT = ("expect", "reducers", "properties", "tolerance", "time_limit")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--reducers", type=click.IntRange(0, 1000), metavar="N", help="For the usual run.")
@_options.properties("Set a job property.")
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 1),
    default=1e-6,
    show_default=True,
    help="How far two floats may differ, as a share of their size.",
)
@click.option(
    "--assignment",
    type=_FILE,
    help="Grade JOB, or all that is in that folder or archive, by this TOML file of cases.",
)
@click.option(
    "--expect",
    type=click.Path(exists=True, path_type=Path),
    help="Grade them on the one case INPUT, against this file's records.",
)
@click.option("--roster", type=_FILE, help="A CSV file of students, who then each get a row.")
@click.option(
    "--results",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Where an assignment's gradebook and feedback go. For a class, grades by default.",
)
@click.option("--one", is_flag=True, help="The folder or archive is one student's submission.")
@click.option("--visible", is_flag=True, help="Run only the assignment's visible cases.")
@click.option(
    "--handout",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Write the students' copy of the assignment there, instead of grading.",
)
@click.option("--no-sandbox", is_flag=True, help="Run submissions as you, with all your files.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="For each run of a submission.",
)
@click.option(
    "--csv",
    "-o",
    "table",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write the table of grades to this file.",
)
@_options.job_and_paths("JOB [INPUT]...")
def command(words: tuple[str, ...], **given: Any) -> None:
    """Find the mistakes that a small test hides, or grade jobs. Exits 1 on a finding.

    It runs JOB on this machine's INPUT with other splits, reducers and orders of values, and with
    the combiner applied zero and two times. A job's own options follow its name.

    With --assignment or --expect, JOB may be a whole class's work, and runs in a sandbox.
    """
    _require_sense(words, given)
    if given["assignment"] or given["expect"]:
        try:
            with tempfile.TemporaryDirectory(prefix="hlab-check-") as scratch:
                sys.exit(not _grade(words, given, Path(scratch)))
        except OSError as fault:  # an unreadable file, or a full disk
            raise LabError(str(fault)) from None
    from hadoop_lab.check import variations

    _options.explain_other_kind(words[0])
    request = Request(
        words[0], words[1:], reducers=given["reducers"], properties=given["properties"]
    )
    differs = False
    for title, findings in variations.check(Home(), request, given["tolerance"]):
        output.result("\n    ".join([f"{'DIFFERS' if findings else 'same':8} {title}", *findings]))
        differs |= bool(findings)
    sys.exit(differs)


def _require_sense(words: tuple[str, ...], given: dict[str, Any]) -> None:
    context = click.get_current_context()
    typed = {
        it.name: it.opts[0]
        for it in context.command.params
        if it.name and context.get_parameter_source(it.name) is ParameterSource.COMMANDLINE
    }
    for name, needed in _NEEDS.items():
        if name in typed and typed.keys().isdisjoint(needed):
            raise click.UsageError(f"{typed[name]} goes with --{' or --'.join(needed)}.")
    if given["assignment"]:
        for name in typed.keys() & _SET_BY_AN_ASSIGNMENT:
            raise click.UsageError(
                f"{typed[name]} does not go with --assignment. Set it in the file."
            )
        if unknown := [word for word in words if word.startswith("-")]:
            raise click.UsageError(f"There is no option {unknown[0]}.")
        if given["handout"] and words:
            raise click.UsageError("--handout grades nothing, so name no job.")
        if len(words) != 1 and not given["handout"]:
            raise click.UsageError("Name one job, or one folder or archive of submissions.")
    elif len(words) < 2 or words[0].startswith("-"):
        raise click.UsageError("Name a job and its input.")
    if (table := given["table"]) and not table.parent.is_dir():
        raise click.UsageError(f"There is no folder {table.parent} for --csv.")
    for name in ("assignment", "expect", "roster"):
        if table and given[name] and table.resolve() == given[name].resolve():
            raise click.UsageError(f"--csv would replace {table}, the file of --{name}.")


def _grade(words: tuple[str, ...], given: dict[str, Any], scratch: Path) -> bool:
    from hadoop_lab.check import assignment, assignment_file
    from hadoop_lab.check.orders import Limits
    from hadoop_lab.check.session import Session

    choices = scratch, not given["no_sandbox"], given["one"], given["roster"], given["table"]
    if expect := given["expect"]:
        case = assignment.Case(
            "the case",
            *assignment.words_and_inputs(words[1:]),
            assignment.read_expected(expect),
            reducers=given["reducers"],
            properties=given["properties"],
            tolerance=given["tolerance"],
            limits=Limits(given["time_limit"]),
        )
        return Session(assignment.Assignment("", [case], [expect]), *choices).grade_one_case(
            words[0]
        )
    session = Session(
        assignment_file.load(given["assignment"], scratch, given["visible"]), *choices
    )
    if given["handout"]:
        session.write_handout(given["handout"])
        return True
    return session.grade_assignment(words[0], given["results"])
