"""The source files that a Jupyter notebook holds."""

import json
import re
from pathlib import Path

from hadoop_lab.errors import LabError

WRITES_A_FILE = re.compile(r"\s*%%(?:writefile|file) +(\S+\.\w+) *\n")
NOT_PYTHON = re.compile(r"^([ \t]*)(?:!|%[a-z]).*", re.MULTILINE)  # shell lines and magics


def write_sources(notebook: Path, folder: Path) -> None:
    """Each %%writefile cell becomes its file, and the other cells one file together."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise LabError(f"{notebook.name} is not a notebook that Jupyter could open") from None
    sources = {(own := f"{notebook.stem}-cells.py"): ""}
    for text in texts:
        if named := WRITES_A_FILE.match(text):
            sources[Path(named[1]).name] = text[named.end() :]
        elif not text.lstrip().startswith("%%"):
            sources[own] += NOT_PYTHON.sub(r"\1pass", text) + "\n"
    for name, source in sources.items():
        if source and not (folder / name).exists():
            (folder / name).write_text(source, "utf-8", "replace")
