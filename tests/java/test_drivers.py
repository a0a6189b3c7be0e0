"""`hadoop jar` runs in the resident client only where that cannot show."""

import signal
import subprocess
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from tests.commands.test_resident import FRESH, is_served
from tests.java.test_uber_sharing import compile_java

# Each driver prints the class that called it, past four frames of reflection.
SOURCE = """
import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
public class %s {
  static int runs;
  public static void main(String[] words) throws Exception {
    System.out.println(new Error().getStackTrace()[5].getClassName() + " " + ++runs);
    FileSystem fs = FileSystem.get(new Configuration());
    %s
  }
}
"""
PLAIN = """
    fs.copyFromLocalFile(new Path("note.txt"), new Path(words[0]));
    System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());
    System.exit(3);
"""
NEED_A_JVM = {
    "Reads": 'System.out.println(new BufferedReader(new FileReader("note.txt")).readLine());',
    "Variable": 'System.out.println(System.getenv("NOTE"));',
    "Tidies": 'try { System.out.println("note"); System.exit(0); } finally { fs.delete(null); }',
    "Local": 'fs.getConf().set("mapreduce.framework.name", "local"); System.out.println("note");',
}
BODIES = {"Plain": PLAIN, "Spins": "while (true) { runs++; }", **NEED_A_JVM}


@pytest.fixture(scope="module")
def built(lab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    for name, body in BODIES.items():
        (folder / f"{name}.java").write_text(SOURCE % (name, body))
    compile_java(lab, folder.glob("*.java"), folder)
    for name in BODIES:
        lab.run("python", "-m", "zipfile", "-c", f"{name}.jar", f"{name}.class", cwd=folder)
    (folder / "note.txt").write_text("note\n")
    assert wait_until(lambda: is_served(lab), seconds=60)
    return folder


def run(lab, built, name, *words, env=None):
    command = ["hadoop", "jar", f"{name}.jar", name, *words]
    ended = lab.run(*command, cwd=built, input="typed\n", env=env, check=False)
    first, *said = ended.stdout.splitlines()
    return "RunJar" not in first, first.split()[1], said, ended.returncode


def test_a_plain_driver_is_served_and_starts_afresh_each_time(lab, built):
    for env, in_resident in (({}, True), ({}, True), (FRESH, False)):
        target = f"{lab.new_folder()}/copy"
        assert run(lab, built, "Plain", target, env=env) == (in_resident, "1", ["typed"], 3)
        assert lab.dfs("-cat", target).stdout == "note\n"


@pytest.mark.parametrize("name", NEED_A_JVM)
def test_any_other_gets_a_jvm_of_its_own(lab, built, name):
    assert run(lab, built, name, env={"NOTE": "note"}) == (False, "1", ["note"], 0)


@pytest.mark.slow
def test_ctrl_c_ends_a_driver_that_never_looks_up(lab, built):
    resident = lab.daemon_pid("client")
    with subprocess.Popen(
        ["hadoop", "jar", "Spins.jar", "Spins"],
        cwd=built,
        env=lab.env,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as launcher:
        assert b"RunJar" not in launcher.stdout.readline()
        launcher.send_signal(signal.SIGINT)
        assert launcher.wait() == 130
    assert wait_until(lambda: not Path(f"/proc/{resident}").exists(), seconds=30)
    assert wait_until(lambda: is_served(lab), seconds=60)
