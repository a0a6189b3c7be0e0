"""The HTML of feedback and of the class's summary. It needs no network, and runs no script."""

import functools
from pathlib import Path
from typing import Any

from hadoop_lab.check import gradebook, records


@functools.cache
def _templates() -> Any:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters |= {"number": gradebook.number, "printable": records.printable}
    return templates


def render(name: str, **values: object) -> str:
    return str(_templates().get_template(f"{name}.html.j2").render(**values))
