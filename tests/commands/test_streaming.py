"""Streaming scripts as people save them, and what they see when one is wrong."""

import pytest

from tests.tutorials import STREAMING, TEXT, copy_job, counted

UPPER = "import sys\nfor line in sys.stdin:\n    print(line.upper(), end='')\n"
CLASSIC = """#!/usr/bin/python
import sys
for line in sys.stdin:
    try:
        print '%s\\t%s' % (line, 1)
    except ValueError, e:
        print >>sys.stderr, e
"""


@pytest.mark.parametrize(
    ("name", "source", "command"),
    [
        ("m.py", f"#!/usr/bin/env python\n{UPPER}", "m.py"),
        ("m.py", f"#!/usr/bin/env python3\n{UPPER}", "./m.py"),
        ("m.py", f"#!/usr/bin/python -u\n{UPPER}", "m.py"),
        ("m.py", f"#!/opt/missing/bin/python2.7\n{UPPER}", "m.py"),
        ("m.py", UPPER, "m.py"),
        ("m.py", UPPER, "python m.py"),
        ("m.py", UPPER, "/usr/bin/python3 -u m.py"),
        ("mapper", f"#! /usr/bin/env python\n{UPPER}", "mapper"),
        ("m.sh", '#!/bin/bash\nread -r line\necho "${line^^}"\n', "m.sh"),
        ("m.sh", 'read -r line\necho "${line^^}"\n', "bash m.sh"),
    ],
)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_script_runs_however_it_was_saved(lab, tmp_path, name, source, command, start, newline):
    (tmp_path / name).write_text(start + source, newline=newline)
    ran = lab.run(
        *(lab.home.job_python, "-Im", "hadoop_lab.task.streaming", "mapper", *command.split()),
        cwd=tmp_path,
        env={"LC_ALL": "C.UTF-8"},
        input="ça va\n",
    )
    assert (ran.stdout, ran.stderr) == ("ÇA VA\n", "")


@pytest.mark.slow
def test_windows_scripts_with_a_helper_module_run_in_containers(lab, sh, tmp_path):
    copy_job("streaming-wordcount", tmp_path / "code")
    (tmp_path / "code" / "helper.py").write_text("import pydoop  # only the jobs' Python has it\n")
    for name in ("mapper.py", "reducer.py"):
        script = tmp_path / "code" / name
        script.write_text(script.read_text() + "import helper\n", newline="\r\n")
        script.chmod(0o644)
    lab.hdfs.write(f"{sh.folder}/in", TEXT.encode() + b"caf\xe9\n")
    # The reducer is not among the files: it is sent all the same.
    sh(
        "mapred streaming -D mapreduce.job.ubertask.enable=false "
        "-files code/mapper.py,code/helper.py -mapper mapper.py "
        "-reducer 'python3 code/reducer.py' -input $D/in -output $D/out"
    )
    (part,) = lab.read_parts(f"{sh.folder}/out")
    assert part.replace(b"caf\xe9\t1\n", b"") == counted(TEXT).encode() != part


@pytest.mark.slow
def test_programs_and_java_classes_are_left_to_hadoop(lab, sh):
    lab.hdfs.write(f"{sh.folder}/in", b"LongValueSum:a\t2\nLongValueSum:a\t3\n")
    sh(f"{STREAMING} -mapper /bin/cat -reducer aggregate -input $D/in -output $D/sums")
    assert lab.read_parts(f"{sh.folder}/sums") == [b"a\t5\n"]
    identity = "org.apache.hadoop.mapred.lib.IdentityMapper"
    sh(
        f"{STREAMING} -inputformat KeyValueTextInputFormat -mapper {identity} -reducer 'wc -l' "
        "-input $D/in -output $D/lines"
    )
    assert lab.read_parts(f"{sh.folder}/lines") == [b"2\t\n"]


@pytest.mark.parametrize(
    ("role", "uber"), [("mapper", "true"), pytest.param("reducer", "false", marks=pytest.mark.slow)]
)
def test_a_failed_job_ends_with_the_scripts_traceback(lab, sh, tmp_path, role, uber):
    (tmp_path / "bad.py").write_text("import sys\nfor line in sys.stdin:\n    xrange(3)\n")
    lab.hdfs.write(f"{sh.folder}/in", TEXT.encode())
    commands = {"mapper": "cat", "reducer": "cat", role: "bad.py"}
    ran = sh(
        f"{STREAMING} -D mapreduce.job.ubertask.enable={uber} -D mapreduce.reduce.maxattempts=2 "
        f"-file bad.py -mapper {commands['mapper']} -reducer {commands['reducer']} "
        "-input $D/in -output $D/out",
        check=False,
    )
    assert ran.returncode == 1
    report = ran.stderr.partition("\nerror: ")[2]
    assert report.startswith(f"The {role} (bad.py) exited with status 1"), ran.stderr
    assert '  File "bad.py", line 3, in <module>\n    xrange(3)\n' in report
    assert "NameError" in report and "write: range(3)" in report
    assert not [name for name in lab.hdfs.list("/tmp") if name.startswith(".hlab-streaming")]


@pytest.mark.parametrize("command", ["old.py", "'python old.py'", "$PWD/old.py"])
def test_python_2_is_refused_with_each_line_and_its_fix(lab, sh, tmp_path, command):
    (tmp_path / "old.py").write_text(CLASSIC, newline="\r\n")
    typed = f"{STREAMING} -file old.py -mapper {command} -input $D -output $D/out"
    ran = sh(typed, check=False)
    assert ran.returncode == 1 and "old.py is Python 2" in ran.stderr
    assert (
        "line 5: print '%s\\t%s' % (line, 1)\n   write: print('%s\\t%s' % (line, 1))" in ran.stderr
    )
    assert "line 6: except ValueError, e:\n   write: except ValueError as e:" in ran.stderr
    assert "write: print(e, file=sys.stderr)" in ran.stderr
    assert lab.hdfs.list(sh.folder) == []

    sh(ran.stderr.rpartition("To change them all: ")[2])
    assert sh("echo -n a | python old.py").stdout == "a\t1\n"


def test_every_script_that_does_not_compile_is_reported_at_once(sh, tmp_path):
    (tmp_path / "m.py").write_text("for line in []\n    pass\n")
    (tmp_path / "r.py").write_text("print 'done'")
    ran = sh(f"{STREAMING} -mapper m.py -reducer r.py -input $D -output $D/out", check=False)
    assert "m.py does not compile" in ran.stderr and "expected ':'" in ran.stderr
    assert "r.py is Python 2" in ran.stderr and "write: print('done')" in ran.stderr


def test_a_script_that_was_not_sent_is_named_with_the_cure(lab, tmp_path):
    wrapper = (lab.home.job_python, "-Im", "hadoop_lab.task.streaming")
    ran = lab.run(*wrapper, "mapper", "absent.py", cwd=tmp_path, check=False)
    assert ran.returncode == 127 and "absent.py" in ran.stderr and "-file" in ran.stderr
