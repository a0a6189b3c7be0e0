import sys
from pathlib import Path

import click

from hadoop_lab import output
from hadoop_lab.cli import _options
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.submit.request import Request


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
    "--expect",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Grade JOB, or all that is in that folder, against this file's records.",
)
@click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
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
    help="Write the grades to this file instead of standard output.",
)
@_options.job_and_paths("JOB INPUT...")
def command(
    reducers: int | None,
    properties: dict[str, str],
    tolerance: float,
    expect: Path | None,
    time_limit: float,
    table: Path | None,
    words: tuple[str, ...],
) -> None:
    """Find the mistakes that a small test hides, or grade jobs. Exits 1 on a finding.

    It runs JOB on this machine's INPUT with other splits, reducers and orders of values, and with
    the combiner applied zero and two times. A job's own options follow its name.
    """
    if len(words) < 2 or words[0].startswith("-"):
        raise click.UsageError("Name a job and its input.")
    if table and not expect:
        raise click.UsageError("--csv is for the grades of --expect.")
    if table and not table.parent.is_dir():
        raise click.UsageError(f"There is no folder {table.parent} for --csv.")
    _options.explain_other_kind(words[0])
    request = Request(words[0], words[1:], reducers=reducers, properties=properties)
    if expect:
        from hadoop_lab.check import grading

        grades = []
        expected = grading.read_expected(expect)
        grader = grading.Grader(Home(), request, expected, tolerance, time_limit)
        for grade in grader.grades(filter(None, (expect, table))):
            output.progress(f"{grade.submission}: {grade.result}")
            grades.append(grade)
        if table:  # with the mark by which Excel knows UTF-8
            with table.open("w", encoding="utf-8-sig", newline="") as file:
                grading.write_csv(grades, file)
        else:
            grading.write_csv(grades, sys.stdout)
        sys.exit(any(grade.result != grading.PASS for grade in grades))
    from hadoop_lab.check import variations

    differs = False
    for title, findings in variations.check(Home(), request, tolerance):
        output.result("\n    ".join([f"{'DIFFERS' if findings else 'same':8} {title}", *findings]))
        differs |= bool(findings)
    sys.exit(differs)
