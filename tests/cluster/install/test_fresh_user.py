"""Each documented way in, for a user with no root, Java, compiler, SSH server or cache."""

import re
import sys
import tempfile
from pathlib import Path

import pytest

from tests.cluster.install.student import Student
from tests.support import run

pytestmark = pytest.mark.slow

FIRST_JOB = """
eval "$(hlab env)"
printf 'to be or not to be\\n' | hdfs dfs -put - line
hlab run wordcount line counts
hdfs dfs -cat 'counts/part-*'
hlab destroy --yes
hlab --help > /dev/null
"""
COUNTS = "be\t2\nnot\t1\nor\t1\nto\t2\n"


@pytest.fixture(scope="module")
def student():
    with tempfile.TemporaryDirectory(prefix="hlab-student-") as folder:
        made = Student(Path(folder))
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            run("git", *step, cwd=made.clone)
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=made.clone)
        yield made


def test_quickstart(student):
    ran = student.shell("'my work/hadoop-lab/scripts/quickstart' --port-offset $OFFSET" + FIRST_JOB)
    assert 'eval "$(hlab env)"' in ran.stderr
    assert "openjdk" in ran.stderr
    assert ran.stdout.endswith(COUNTS)


def test_the_playbook_on_an_ansible_of_the_users_own(student):
    playbook = "ansible/bin/ansible-playbook 'my work/hadoop-lab/ansible/site.yml'"
    ran = student.shell(
        "rm -f .local/bin/hlab\n"
        "python3 -m venv ansible && ansible/bin/pip -q install 'ansible-core==2.14.*'\n"
        f"{playbook} -e hlab_port_offset=$OFFSET\n{playbook}" + FIRST_JOB
    )
    assert ran.stdout.split("PLAY RECAP")[2].count("changed=0") == 2
    assert ran.stdout.endswith(COUNTS)


@pytest.mark.parametrize("source", ["*.whl", '"git+file://$PWD/my%20work/hadoop-lab"'])
def test_pip_install(student, source):
    ran = student.shell(
        f"python3 -m venv --clear kit && kit/bin/pip -q install {source}\n"
        "PATH=$PWD/kit/bin:$PATH\nhlab up --port-offset $OFFSET" + FIRST_JOB
    )
    assert ran.stdout.endswith(COUNTS)


def test_a_bundle_installs_with_no_network(student, cache):
    run(sys.executable, "-m", "hadoop_lab", "bundle", student.folder / "lab.pyz")
    script = "export HLAB_CACHE=$PWD/offline; python3 lab.pyz; hlab up" + FIRST_JOB
    assert student.shell(script, offline=True).stdout.endswith(COUNTS)
    with (student.folder / "lab.pyz").open("r+b") as bundle:
        bundle.seek(100 << 20)
        bundle.write(b"damage")
    refused = run(
        sys.executable, student.folder / "lab.pyz", "--cache", student.folder / "other", check=False
    )
    assert re.search(r"\.conda in .*lab.pyz is corrupt", refused.stderr)
