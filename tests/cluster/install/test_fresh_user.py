"""Each documented way in, for a user with no root, Java, compiler, SSH server or cache."""

import os
import pwd
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests.support import CHECKOUT, run

pytestmark = pytest.mark.slow

HIDDEN = re.compile(r"java.*|jar|mvn|ssh.*|make|as|ld|(.*-)?(gcc|g\+\+|cc|c\+\+|clang).*|hlab")
# How this machine reaches its package mirrors.
PASSED_ON = re.compile(r"PIP_.*|.*_CA_BUNDLE|SSL_CERT_.*|CONDA.*|(?i:.*_proxy)")
FIRST_JOB = """
eval "$(hlab env)"
printf 'to be or not to be\\n' | hdfs dfs -put - line
hlab run wordcount line counts
hdfs dfs -cat 'counts/part-*'
hlab destroy --yes
hlab --help > /dev/null
"""
COUNTS = "be\t2\nnot\t1\nor\t1\nto\t2\n"


class Student:
    """Under root, the account `nobody`; otherwise the same account in an empty home."""

    def __init__(self, folder):
        self.folder = folder
        account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        self.owner = f"{account.pw_uid}:{account.pw_gid}"
        become = [
            "setpriv",
            f"--reuid={account.pw_uid}",
            f"--regid={account.pw_gid}",
            "--clear-groups",
        ]
        self.become = become if os.geteuid() == 0 else []
        (folder / "tools").mkdir()
        for program in Path("/usr/bin").iterdir():
            if not HIDDEN.fullmatch(program.name):
                (folder / "tools" / program.name).symlink_to(program)

    def shell(self, script, offline=False):
        run("chown", "--no-dereference", "-R", self.owner, self.folder)
        env = {name: text for name, text in os.environ.items() if PASSED_ON.fullmatch(name)}
        env |= {"HOME": str(self.folder), "LANG": "C.UTF-8", "OFFSET": str(free_offset())}
        env["PATH"] = f"{self.folder}/.local/bin:{self.folder}/tools"
        cut_off = ["unshare", *([] if self.become else ["--map-root-user"]), "--net", "sh", "-c"]
        cut_off += [f'{shutil.which("ip")} link set lo up && exec "$@"', "sh"]
        script = f"trap 'hlab destroy --yes' EXIT\n{script}"
        return run(
            *cut_off * offline, *self.become, "bash", "-ec", script, env=env, cwd=self.folder
        )


@pytest.fixture(scope="module")
def student():
    with tempfile.TemporaryDirectory(prefix="hlab-student-") as folder:
        clone = Path(folder, "my work", "hadoop-lab")
        listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=CHECKOUT).stdout
        for name in filter(lambda name: (CHECKOUT / name).exists(), listed.splitlines()):
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, clone / name, follow_symlinks=False)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            run("git", *step, cwd=clone)
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=clone)
        yield Student(Path(folder))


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
