"""The collection, on the oldest and the newest Ansible and Python, with no checkout beside it."""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.network import free_offset
from tests.ansible.pythons import RELEASES, ansible_in
from tests.ansible.runs import changed_tasks
from tests.support import CHECKOUT, Lab, run

pytestmark = pytest.mark.slow

PLAYBOOK = re.search(r"```yaml\n(.*?)```", (CHECKOUT / "docs/ansible.md").read_text(), re.S)[1]
MY_ROLE = """
- ansible.builtin.copy:
    content: "{{ hlab_memory }}"
    dest: "{{ hadoop_node_plan.nodes[inventory_hostname].hadoop_home }}/mine"
"""


def copy_of_the_checkout(clone):
    listed = run("git", "ls-files", "-co", "--exclude-standard", cwd=CHECKOUT).stdout
    for name in filter(lambda name: (CHECKOUT / name).exists(), listed.splitlines()):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, clone / name, follow_symlinks=False)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *step, cwd=clone)
    return clone


@pytest.fixture(scope="module", params=RELEASES)
def user(request, cache):
    """Has an Ansible, a project folder and a home, and types a command there."""
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as name:
        folder, lab = Path(name), Lab(f"{name}/home")
        commands = ansible_in(folder, request.param)
        own = {"ANSIBLE_HOME": f"{name}/ansible", "PATH": f"{folder}/.local/bin:/usr/bin:/bin"}

        def type_in(command, *words, env=None, **options):
            env = own | {"HOME": name} | (env or {})
            return lab.run(commands / command, *words, cwd=folder, env=env, **options)

        type_in.folder, type_in.lab = folder, lab
        try:
            yield type_in
        finally:
            lab.hlab("destroy", "--yes")


def test_a_check_from_a_bare_clone_plans_and_installs_nothing(user):
    offset, empty = f"hlab_port_offset={free_offset()}", {"HLAB_CACHE": f"{user.folder}/cache"}
    site = CHECKOUT / "ansible" / "site.yml"
    said = user("ansible-playbook", site, "--check", "--diff", "-e", offset, env=empty).stdout
    assert "<name>fs.defaultFS</name>" in said
    assert not (user.folder / "cache").exists() and not user.lab.root.exists()


def test_built_from_its_own_folder_it_uses_an_installed_hlab(user):
    thin = user.folder / "thin"
    user("ansible-galaxy", "collection", "build", CHECKOUT / "ansible", "--output-path", thin)
    user("ansible-galaxy", "collection", "install", *thin.iterdir())
    (user.folder / "thin.yml").write_text(PLAYBOOK.replace("- my_role", ""))
    command = ["ansible-playbook", "thin.yml", "--check", "-e", f"hlab_port_offset={free_offset()}"]
    assert "Build it from the checkout's top folder" in user(*command, check=False).stdout
    assert changed_tasks(user(*command, "-e", f"hlab_python={sys.executable}"))
    with_hlab = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    assert changed_tasks(user(*command, env=with_hlab))


@pytest.mark.parametrize("source", ["archive", "git"])
def test_it_installs_with_its_documentation(user, source):
    clone = copy_of_the_checkout(user.folder / "clone")
    given = f"git+file://{clone}"
    if source == "archive":
        user("ansible-galaxy", "collection", "build", clone)
        (given,) = user.folder.glob("hadoop_lab-kit-*.tar.gz")
    user("ansible-galaxy", "collection", "install", "--force", given)
    shutil.rmtree(clone)
    names = [
        f"hadoop_lab.kit.{it.stem}" for it in (CHECKOUT / "ansible/plugins/action").glob("*.py")
    ]
    assert set(json.loads(user("ansible-doc", "--json", *names).stdout)) == set(names)
    assert "hlab_memory" in user("ansible-doc", "-t", "role", "hadoop_lab.kit.hadoop_node").stdout
    offset = f"hlab_port_offset={free_offset()}"
    assert changed_tasks(user("ansible-playbook", "hadoop_lab.kit.site", "--check", "-e", offset))


def test_the_playbook_of_the_docs_runs_beside_a_role_of_ones_own(user):
    assert len(PLAYBOOK.splitlines()) <= 10
    (user.folder / "lab.yml").write_text(PLAYBOOK)
    (tasks := user.folder / "roles" / "my_role" / "tasks").mkdir(parents=True)
    (tasks / "main.yml").write_text(MY_ROLE)
    (user.folder / "values.yml").write_text(
        f"hlab_port_offset: {free_offset()}\nhlab_properties:\n  core-site:version: 1.10\n"
        f"ansible_python_interpreter: {sys.executable}\n"
    )
    command = ["ansible-playbook", "lab.yml", "-e", "@values.yml"]
    user(*command)
    assert changed_tasks(user(*command)) == []
    assert (user.lab.home.hadoop / "mine").read_text() == "4g"
    assert user.lab.run("hdfs", "getconf", "-confKey", "version").stdout == "1.10\n"
    user.lab.dfs("-put", "-", "line", input="to be or not to be\n")
    user.lab.run(user.folder / ".local/bin/hlab", "run", "wordcount", "line", "counts")
    assert user.lab.read_parts("counts") == [b"be\t2\nnot\t1\nor\t1\nto\t2\n"]
    user("ansible-playbook", "hadoop_lab.kit.destroy", "-e", "hlab_confirm=yes")
    assert not user.lab.root.exists()
