"""A user with a clone, and no root, Java, compiler, SSH server or cache."""

import os
import pwd
import re
import shutil
from pathlib import Path

from hadoop_lab.cluster.base.network import free_offset
from tests.support import CHECKOUT, run

HIDDEN = re.compile(r"java.*|jar|mvn|ssh.*|make|as|ld|(.*-)?(gcc|g\+\+|cc|c\+\+|clang).*|hlab")
# How this machine reaches its package mirrors.
PASSED_ON = re.compile(r"PIP_.*|.*_CA_BUNDLE|SSL_CERT_.*|CONDA.*|(?i:.*_proxy)")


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
        self.clone = folder / "my work" / "hadoop-lab"
        listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=CHECKOUT).stdout
        for name in filter(lambda name: (CHECKOUT / name).exists(), listed.splitlines()):
            (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, self.clone / name, follow_symlinks=False)

    def shell(self, script, offline=False, machine=(), env=None, **options):
        """`machine` is a command that runs the rest of its words somewhere else."""
        run("chown", "--no-dereference", "-R", self.owner, self.folder)
        own = {name: text for name, text in os.environ.items() if PASSED_ON.fullmatch(name)}
        own |= {"HOME": str(self.folder), "LANG": "C.UTF-8", "OFFSET": str(free_offset())}
        own |= env or {}
        own["PATH"] = f"{own['HOME']}/.local/bin:{self.folder}/tools"
        cut_off = ["unshare", *([] if self.become else ["--map-root-user"]), "--net", "sh", "-c"]
        cut_off += [f'{shutil.which("ip")} link set lo up && exec "$@"', "sh"]
        script = f"trap 'hlab destroy --yes' EXIT\n{script}"
        command = [*machine, *cut_off * offline, *self.become, "bash", "-ec", script]
        return run(*command, env=own, cwd=self.folder, **options)
