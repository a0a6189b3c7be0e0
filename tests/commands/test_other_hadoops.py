"""What is typed for another Hadoop: its jars' paths, and Hadoop 3's spellings."""

import re
import socket
import time

import pytest

from hadoop_lab.commands import jar_paths
from tests.commands.releases import only_on
from tests.tutorials import TEXT, counted

TESTS_JAR = "$HADOOP_HOME/share/hadoop/mapreduce/hadoop-mapreduce-client-jobclient-*-tests.jar"


@pytest.mark.parametrize(
    ("path", "kits"),
    [
        ("/absent/hadoop/share/hadoop/tools/lib/hadoop-streaming-3.3.6.jar", "streaming"),
        ("/absent/hdp/current/hadoop-mapreduce-client/hadoop-streaming.jar", "streaming"),
        ("/absent/contrib/streaming/hadoop-*streaming*.jar", "streaming"),
        ("/absent/hadoop-0.20.2-cdh3u6-streaming.jar", "streaming"),
        ("/absent/hadoop-streaming-2.6.0-mr1-cdh5.13.0.jar", "streaming"),
        ("/absent/hadoop-stream*.jar", "streaming"),
        ("C:\\hadoop\\share\\hadoop\\tools\\lib\\hadoop-streaming-3.2.1.jar", "streaming"),
        ("share/hadoop/mapreduce/hadoop-mapreduce-examples-3.x.x.jar", "examples"),
        ("hadoop-examples-1.2.1.jar", "examples"),
        ("hadoop*examples*.jar", "examples"),
        ("/absent/*examples*.jar", "examples"),
        ("/absent/hadoop-mapreduce-client-jobclient-3.3.6-tests.jar", "-tests"),
        ("/absent/hadoop-*test*.jar", "-tests"),
        ("streaming.jar", None),
        ("my-examples.jar", None),
        ("hadoop-wordcount-examples.jar", None),
        ("target/*.jar", None),
    ],
)
def test_a_missing_jar_of_hadoops_is_the_kits_and_a_users_own_is_not(lab, capsys, path, kits):
    (jar,) = jar_paths.with_kits_jars(lab.home, [path])
    if kits:
        assert jar.startswith(str(lab.home.share)) and kits in jar
    assert (jar == path) == (capsys.readouterr().err == "") == (kits is None)


@pytest.mark.slow
def test_a_run_script_from_elsewhere_runs_with_a_notice(lab, sh):
    lab.hdfs.write(f"{sh.folder}/in", TEXT.encode())
    ran = sh("""
        hadoop jar /absent/hadoop-streaming-3.3.6.jar -input $D/in -output $D/a \\
            -mapper 'wc -l' -numReduceTasks 0 -D mapreduce.job.maps=1
        yarn jar /absent/hadoop-mapreduce-examples-*.jar wordcount $D/in $D/b
    """)
    assert ran.stderr.count("so the kit's jar is used") == 2
    assert lab.read_parts(f"{sh.folder}/a") == [b"2\t\n"]
    assert lab.read_parts(f"{sh.folder}/b") == [counted(TEXT).encode()]


@pytest.mark.slow
def test_testdfsio_writes_reads_and_cleans(lab, sh, tmp_path):
    start = f"hadoop jar {TESTS_JAR} TestDFSIO -D test.build.data=$D/io"
    sh(f"{start} -write -nrFiles 2 -size 1MB")
    assert lab.hdfs.content(f"{sh.folder}/io/io_data")["length"] == 2 << 20
    sh(f"{start} -read -nrFiles 2 -size 1MB; {start.replace('-tests.jar', '.jar')} -clean")
    results = (tmp_path / "TestDFSIO_results.log").read_text()
    assert re.findall(r"----- : (\w+)", results) == ["write", "read"]
    assert results.count("Total MBytes processed: 2") == 2 and lab.hdfs.list(sh.folder) == []


def test_hadoop_3s_file_commands_work(lab, sh, tmp_path):
    (tmp_path / "big").write_text(text := "0123456789" * 300_000)
    sh("hdfs dfs -put -f -t 4 -q 64 big $D; hdfs dfs -touch $D/new")
    head = sh("hadoop fs -head $D/big; hdfs dfs -head $D/new")
    assert (head.stdout, head.stderr) == (text[:1024], "")
    absent = sh("hadoop fs -head $D/absent", check=False)
    assert absent.returncode == 1 and re.match("head: .*No such file", absent.stderr)
    assert "Total number of applications" in sh("yarn app -list").stdout


def test_hadoop_3s_daemon_option_works(sh):
    status = "hdfs --daemon status secondarynamenode"
    sh("hdfs --daemon stop secondarynamenode")
    stopped = sh(status, check=False)
    started = sh(f"hdfs --workers --daemon start secondarynamenode; {status}")
    assert stopped.returncode == 3 and "secondarynamenode: started" in started.stdout
    on_this_host = "yarn --daemon start --workers --hostnames localhost nodemanager"
    assert "already running" in sh(on_this_host).stdout
    assert "already running" in sh("mapred --daemon start historyserver").stdout


@only_on("3")
def test_hadoop_3s_own_file_commands_are_not_translated(lab, sh, tmp_path):
    (tmp_path / "my data").write_text("one\n")
    ran = sh("""
        hdfs dfs -put -t 2 "my data" $D/a
        hdfs dfs -cp $D/a $D/b; hdfs dfs -cp $D/a $D/c
        hdfs dfs -concat $D/a $D/b $D/c
        hdfs dfs -touch -m -t 20200102:030405 $D/a
        hdfs dfs -cat $D/*
    """)
    assert (ran.stdout, ran.stderr) == ("one\n" * 3, "")
    assert time.gmtime(lab.hdfs.status(f"{sh.folder}/a")["modificationTime"] / 1000)[:2] == (
        2020,
        1,
    )


def test_a_workers_file_that_names_other_hosts_starts_nothing(lab, sh):
    file = lab.home.conf / "workers"
    assert file.read_text() == "localhost\n"
    try:
        file.write_text(f"{socket.gethostname()}  # mine\r\n", "utf-8-sig")
        assert sh("hdfs --workers --daemon status datanode").stdout == "datanode: running\n"
        file.write_text("localhost\nnode2\n")
        ran = sh("start-dfs.sh", check=False)
    finally:
        file.write_text("localhost\n")
    assert ran.returncode == 1 and "node2" in ran.stderr and "--workers N" in ran.stderr


@only_on("2")
@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("hdfs ec -listPolicies", "hdfs dfs -setrep"),
        ("hadoop conftest", "hlab doctor"),
        ("hdfs dfs -du -h -v /", "Leave out -v"),
        ("hadoop fs -concat a b c", "-appendToFile"),
        ("hadoop fs -touch -m a", "-touchz"),
        ("hdfs dfsadmin -upgrade query", "-rollingUpgrade query"),
        ("yarn queue -list all", "mapred queue -list"),
    ],
)
def test_the_rest_gets_one_line_with_hadoop_2s_spelling(sh, typed, cure):
    ran = sh(typed, check=False)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1) and cure in ran.stderr
    assert ran.stderr.endswith("hlab up --hadoop 3\n")
