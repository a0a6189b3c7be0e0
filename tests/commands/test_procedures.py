"""Procedures 1 and 5 to 11, as typed. Those that restart daemons are in test_own_cluster.py."""

import json
import re

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from tests.commands.releases import VERSION
from tests.tutorials import EXAMPLES, STREAMING, TEXT, assert_no_noise, copy_job, counted

OLD_API_JOB = """
package hadoop;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.*;

public class Peaks {
  public static class Read extends MapReduceBase
      implements Mapper<LongWritable, Text, Text, IntWritable> {
    public void map(LongWritable at, Text line, OutputCollector<Text, IntWritable> out, Reporter r)
        throws IOException {
      String[] cells = line.toString().split(" ");
      out.collect(new Text(cells[0]), new IntWritable(Integer.parseInt(cells[1])));
    }
  }
  public static class Largest extends MapReduceBase
      implements Reducer<Text, IntWritable, Text, IntWritable> {
    public void reduce(Text year, Iterator<IntWritable> all, OutputCollector<Text, IntWritable> out,
        Reporter r) throws IOException {
      int largest = Integer.MIN_VALUE;
      while (all.hasNext()) largest = Math.max(largest, all.next().get());
      out.collect(year, new IntWritable(largest));
    }
  }
  public static void main(String[] paths) throws IOException {
    JobConf conf = new JobConf(Peaks.class);
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(IntWritable.class);
    conf.setMapperClass(Read.class);
    conf.setReducerClass(Largest.class);
    FileInputFormat.setInputPaths(conf, new Path(paths[0]));
    FileOutputFormat.setOutputPath(conf, new Path(paths[1]));
    JobClient.runJob(conf);
  }
}
"""
REPORTING_MAPPER = """#!/usr/bin/env python
import os, sys
print("reporter:status:reading lines", file=sys.stderr)
for line in sys.stdin:
    print("reporter:counter:Lesson,Lines,1", file=sys.stderr)
    print(os.path.basename(os.environ["mapreduce_map_input_file"]), line.strip(), sep="\\t")
"""


def in_own_folder(lines, prefix):
    return "\n".join(lines).replace(f" {prefix}-", f" $D/{prefix}-")


def test_1_versions_and_jps(lab, sh):
    assert 'version "1.8.' in sh("java -version").stderr
    version = sh("hadoop version")
    assert version.stdout.startswith(f"Hadoop {VERSION}\n") and not version.stderr
    listed = dict(line.partition(" ")[::2] for line in sh("jps").stdout.splitlines())
    daemons = json.loads(lab.hlab("status", "--json").stdout)["daemons"]
    expected = "NameNode SecondaryNameNode DataNode ResourceManager NodeManager JobHistoryServer"
    assert {listed[str(daemon["pid"])] for daemon in daemons.values()} >= set(expected.split())


def test_5_the_namenodes_page_leads_to_datanode_details(lab):
    """Browsing and downloading are tested in a browser, in cluster/test_pages.py."""
    query = "/jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo"
    (info,) = web.get_json(lab.home, "namenode", query)["beans"]
    (node,) = json.loads(info["LiveNodes"]).values()
    assert node["adminState"] == "In Service" and node["capacity"] > 0
    assert "DataNode" in web.session().get(f"http://{node['infoAddr']}/datanode.html").text


def test_7_and_6_a_java_job_is_built_run_and_listed(lab, sh, tmp_path):
    ran = sh(in_own_folder(copy_job("java-wordcount", tmp_path), "java"))
    expected = (tmp_path / "expected.txt").read_text()
    assert expected == counted("".join(file.read_text() for file in tmp_path.glob("sample/*")))
    assert ran.stdout.endswith(expected)
    assert_no_noise(ran)

    application = re.search(r"application_\d+_\d+", ran.stderr)[0]
    pages = lab.home.url("resourcemanager")
    assert "java-wordcount" in web.session().get(f"{pages}/cluster/app/{application}").text
    node = lab.home.setting("yarn.nodemanager.address").rpartition(":")[2]
    assert f":{node}" in web.session().get(f"{pages}/cluster/nodes").text
    assert "java-wordcount" in sh(f"yarn application -status {application}").stdout


def test_7_the_old_api_in_a_package(sh, tmp_path):
    (tmp_path / "Peaks.java").write_text(OLD_API_JOB)
    (tmp_path / "units.txt").write_text("1979 23\n1980 26\n1979 43\n1980 7\n")
    ran = sh("""
        mkdir units
        javac -classpath $(hadoop classpath) -d units Peaks.java
        jar -cvf units.jar -C units/ . >/dev/null
        hadoop fs -put units.txt $D/in
        hadoop jar units.jar hadoop.Peaks $D/in $D/out
        hadoop fs -cat $D/out/part-00000
    """)
    assert ran.stdout == "1979\t43\n1980\t26\n"
    assert_no_noise(ran)


@pytest.mark.parametrize("before", ["", "export HADOOP_CLASSPATH=${JAVA_HOME}/lib/tools.jar"])
def test_7_hadoop_runs_the_compiler(sh, tmp_path, before):
    copy_job("java-wordcount", tmp_path)
    sh(f"{before}\nhadoop com.sun.tools.javac.Main WordCount.java")
    assert (tmp_path / "WordCount$Add.class").exists()


@pytest.mark.parametrize("shell", ["hadoop fs", "hdfs dfs", "hadoop dfs"])
def test_8_the_file_shell(sh, tmp_path, shell):
    (tmp_path / "part-0").write_text("one\n")
    (tmp_path / "part-1").write_text("two\n")
    ran = sh(f"""
        {shell} -mkdir $D/input_dir
        {shell} -put part-0 $D/input_dir
        {shell} -copyFromLocal part-1 $D/input_dir
        {shell} -ls $D/input_dir
        {shell} -cat $D/input_dir/part-*
        {shell} -get $D/input_dir copy
        {shell} -getmerge $D/input_dir merged
        {shell} -rm -r $D/input_dir >/dev/null 2>&1
        ! {shell} -test -e $D/input_dir
    """)
    assert ran.stdout.startswith("Found 2 items\n") and ran.stdout.endswith("part-1\none\ntwo\n")
    assert ran.stderr == ""
    assert (tmp_path / "merged").read_text() == "one\ntwo\n"
    assert (tmp_path / "copy" / "part-1").read_text() == "two\n"


def test_9_and_11_wordcount_and_its_counters(lab, sh):
    lab.hdfs.write(f"{sh.folder}/in", TEXT.encode())
    ran = sh(f"{EXAMPLES} wordcount $D/in $D/out; hdfs dfs -cat $D/out/part-*")
    assert ran.stdout == counted(TEXT)
    counters = dict(re.findall(r"^\t\t(.+)=(\d+)$", ran.stderr, re.MULTILINE))
    assert int(counters["Map input records"]) == TEXT.count("\n")
    assert int(counters["Map output records"]) == len(TEXT.split())
    assert int(counters["Reduce output records"]) == len(set(TEXT.split()))
    assert_no_noise(ran)


def test_9_pi(sh):
    ran = sh(f"{EXAMPLES} pi 2 10000")
    assert float(ran.stdout.split()[-1]) == pytest.approx(3.1416, abs=0.01)
    assert_no_noise(ran)


@pytest.mark.slow
def test_9_grep(lab, sh):
    lab.hdfs.write(f"{sh.folder}/in", b"dfs.name dfs.data\nyarn.x dfs.name\n")
    ran = sh(f"{EXAMPLES} grep $D/in $D/out 'dfs[a-z.]+'; hdfs dfs -cat $D/out/*")
    assert ran.stdout == "2\tdfs.name\n1\tdfs.data\n"
    assert_no_noise(ran)


@pytest.mark.slow
def test_9_terasort(lab, sh):
    ran = sh(f"""
        {EXAMPLES} teragen 5000 $D/random
        {EXAMPLES} terasort -D mapreduce.job.reduces=2 $D/random $D/sorted
        {EXAMPLES} teravalidate $D/sorted $D/report
    """)
    assert_no_noise(ran)

    def rows(folder):
        data = b"".join(lab.read_parts(f"{sh.folder}/{folder}"))
        return [data[at : at + 100] for at in range(0, len(data), 100)]

    assert len(rows("random")) == 5000 and rows("sorted") == sorted(rows("random"))
    assert re.fullmatch(rb"checksum\t\w+\n", b"".join(lab.read_parts(f"{sh.folder}/report")))


def test_10_the_pipe_and_then_streaming(sh, tmp_path):
    pipe, *on_the_cluster = copy_job("streaming-wordcount", tmp_path)
    expected = (tmp_path / "expected.txt").read_text()
    assert expected == counted("".join(file.read_text() for file in tmp_path.glob("sample/*")))
    assert sh(pipe).stdout == expected
    for reducer in ("reducer.py", "reducer_groupby.py"):
        assert sh(f"cat sample/* | ./mapper.py | sort -k1,1 | ./{reducer}").stdout == expected
    ran = sh(in_own_folder(on_the_cluster, "streaming"))
    assert ran.stdout.endswith(expected)
    assert_no_noise(ran)


@pytest.mark.slow
def test_10_three_books_and_sixteen_reducers(lab, sh, tmp_path, shared_data):
    copy_job("streaming-wordcount", tmp_path)
    books = sorted(shared_data.glob("gutenberg/pg*.txt"))
    for book in books:
        lab.hdfs.write(f"{sh.folder}/books/{book.name}", book.read_bytes())
    sh(
        f"{STREAMING} -D mapred.reduce.tasks=16 -file $PWD/mapper.py -mapper $PWD/mapper.py "
        '-file reducer_groupby.py -reducer reducer_groupby.py -input "$D/books/*" -output $D/out'
    )
    parts = lab.read_parts(f"{sh.folder}/out")
    assert len(parts) == 16
    # Hadoop drops a byte order mark at the start of a file.
    expected = counted("\n".join(book.read_text("utf-8-sig") for book in books))
    assert sorted(b"".join(parts).splitlines()) == sorted(expected.encode().splitlines())


def test_11_a_streaming_mapper_knows_its_file_and_reports(lab, sh, tmp_path):
    (tmp_path / "mapper.py").write_text(REPORTING_MAPPER)
    lab.hdfs.write(f"{sh.folder}/in/a.txt", b"one\ntwo\n")
    lab.hdfs.write(f"{sh.folder}/in/b.txt", b"three\n")
    ran = sh(
        f"{STREAMING} -file mapper.py -mapper mapper.py -input $D/in -output $D/out "
        "-D mapred.reduce.tasks=0"
    )
    lines = b"".join(lab.read_parts(f"{sh.folder}/out")).splitlines()
    assert sorted(lines) == [b"a.txt\tone", b"a.txt\ttwo", b"b.txt\tthree"]
    assert "\tLesson\n\t\tLines=3\n" in ran.stderr

    job = re.search(r"job_\d+_\d+", ran.stderr)[0]
    sh(f"mapred job -status {job}")
    path = f"/ws/v1/history/mapreduce/jobs/{job}/tasks/task{job[3:]}_m_000000/attempts"
    (attempt,) = wait_for_history(lab, path)["taskAttempts"]["taskAttempt"]
    assert "reading lines" in attempt["status"]


def wait_for_history(lab, path):
    url = lab.home.url("historyserver") + path
    assert wait_until(lambda: web.session().get(url).ok, seconds=60, interval=0.5)
    return web.get_json(lab.home, "historyserver", path)
