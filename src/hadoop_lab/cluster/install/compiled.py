"""The project from which pip builds a wheel of hadoop_lab.task.compiled."""

import shutil
from pathlib import Path

from hadoop_lab import assets

# The modules get a folder of their own, since the kit's code is only linked into the jobs' Python.
SETUP = """\
from Cython.Build import cythonize
from setuptools import setup

directives = {"binding": False, "initializedcheck": False, "wraparound": False}
modules = cythonize("hadoop_lab/task/compiled/[!_]*.py", compiler_directives=directives)
for module in modules:
    module.name = module.name.replace("hadoop_lab.task.compiled", "hadoop_lab_compiled")
options = {"build_ext": {"parallel": 2}}
setup(name="hadoop_lab_compiled", version="0", packages=[], ext_modules=modules, options=options)
"""


def write_project(folder: Path) -> Path:
    package = folder / "hadoop_lab" / "task" / "compiled"
    package.mkdir(parents=True)
    for source in assets.COMPILED.glob("[!_]*.py"):
        shutil.copyfile(source, package / source.name)
    for parent in (package, package.parent, package.parent.parent):
        (parent / "__init__.py").touch()
    (folder / "setup.py").write_text(SETUP)
    return folder
