import os
from pathlib import Path

from tests.support import CHECKOUT, run


def test_the_readers_on_many_inputs_and_pieces(installed, tmp_path):
    """Only the jobs' Python has Pydoop, and so can run a reader without starting a job."""
    checks = Path(__file__).with_name("reader_checks.py")
    pytest = ("-m", "pytest", "-q", "--noconftest", "-c", os.devnull, "--rootdir", tmp_path)
    environment = {"PYTHONPATH": str(CHECKOUT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run(installed.home.job_python, *pytest, checks, env=installed.env | environment)
