import pytest

from tests.cli.test_course import LABS, follow


@pytest.mark.slow
def test_the_lab_on_four_engines(added, tmp_path):
    follow(LABS[7], added, tmp_path)
