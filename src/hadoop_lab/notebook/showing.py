"""A finished job's first lines and its report, under its cell."""

from html import escape
from itertools import islice

from IPython.display import display

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError
from hadoop_lab.notebook.result import Output

LINES, LINE_LENGTH = 10, 300
# In a frame of its own, the report's styles stay out of the notebook, and nothing in it can run.
REPORT = (
    "<details><summary>Report of {application}</summary>"
    '<iframe sandbox srcdoc="{page}" style="width: 100%; height: 640px; border: 0"></iframe>'
    "</details>"
)


def show_output(output: Output) -> None:
    title = f"{len(output):,} file{'s' * (len(output) != 1)}, {sum(output.sizes.values()):,} bytes"
    try:
        lines = list(map(_shortened, islice(output.lines(), LINES + 1)))
    except LabError as fault:
        lines, title = [], f"{title}. {fault}"
    if lines[LINES:]:
        lines[LINES] = "..."
    cell = '<td style="text-align: left; white-space: pre-wrap">{}</td>'.format
    rows = ("".join(cell(escape(it)) for it in line.split("\t")) for line in lines)
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    # The class keeps MathJax from reading text between dollar signs as a formula.
    html = f'<div class="tex2jax_ignore mathjax_ignore">{escape(title)}<table>{table}</table></div>'
    display({"text/plain": "\n".join([title, *lines]), "text/html": html}, raw=True)


def _shortened(line: str) -> str:
    return line[:LINE_LENGTH].encode(errors="replace").decode() + "..." * bool(line[LINE_LENGTH:])


def show_report(home: Home, application: str) -> None:
    from hadoop_lab.report import history, page

    try:
        text = page.render(history.fetch(home, application))
    except LabError as fault:
        print(f"There is no report: {fault}")
        return
    html = REPORT.format(application=application, page=escape(text))
    display({"text/plain": f"Its report: hlab report {application}", "text/html": html}, raw=True)
