"""Apache's guide to a single node, for 3.4, typed in HADOOP_HOME from first step to last."""

import re
import tempfile
from collections import Counter

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.node import web
from tests.support import Lab
from tests.tutorials import assert_no_noise, site_file

GREP = (
    "bin/hadoop jar share/hadoop/mapreduce/hadoop-mapreduce-examples-3.4.2.jar "
    "grep input output 'dfs[a-z.]+'"
)
FOR_YARN = {
    "mapred": {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": "$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/*:"
        "$HADOOP_MAPRED_HOME/share/hadoop/mapreduce/lib/*",
    },
    "yarn": {
        "yarn.nodemanager.aux-services": "mapreduce_shuffle",
        "yarn.nodemanager.env-whitelist": "JAVA_HOME,HADOOP_COMMON_HOME,HADOOP_HDFS_HOME,"
        "HADOOP_CONF_DIR,CLASSPATH_PREPEND_DISTCACHE,HADOOP_YARN_HOME,HADOOP_HOME,PATH,LANG,TZ,"
        "HADOOP_MAPRED_HOME",
    },
}


@pytest.fixture
def own(cache):
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        made.port_offset = free_offset()
        try:
            made.hlab("up", "--hadoop=3", "--port-offset", made.port_offset)
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.mark.slow
def test_the_guide_works_as_typed(own):
    sh, conf = own.shell(own.home.hadoop), own.home.conf

    def paste(files):
        for part, properties in files.items():
            (conf / f"{part}-site.xml").write_text(site_file(properties))

    def matches():
        return Counter(re.findall("dfs[a-z.]+", sh("cat etc/hadoop/*.xml").stdout))

    def counts(printed):
        return {word: int(count) for count, word in map(str.split, printed.splitlines())}

    with (conf / "hadoop-env.sh").open("a") as file:
        file.write("export JAVA_HOME=/usr/java/latest\n")
    assert "Usage: hadoop" in sh("bin/hadoop", check=False).stdout
    alone = sh(f"mkdir input; cp etc/hadoop/*.xml input; {GREP}; cat output/*")
    assert counts(alone.stdout) == matches() and "standalone" in alone.stderr
    sh("rm -r output; sbin/stop-all.sh")

    address = f"hdfs://localhost:{9000 + own.port_offset}"
    paste({"core": {"fs.defaultFS": address}, "hdfs": {"dfs.replication": "1"}})
    sh("bin/hdfs namenode -format; sbin/start-dfs.sh")
    assert "namenode.log" in sh("ls logs/").stdout
    assert web.session().get(f"http://localhost:{9870 + own.port_offset}/").ok
    expected = matches()
    ran = sh(f"""
        bin/hdfs dfs -mkdir -p /user/{own.home.plan.user}
        bin/hdfs dfs -mkdir input
        bin/hdfs dfs -put etc/hadoop/*.xml input
        {GREP}
        bin/hdfs dfs -get output output
        cat output/*
    """)
    assert counts(ran.stdout) == counts(sh("bin/hdfs dfs -cat output/*").stdout) == expected

    paste(FOR_YARN)
    sh("sbin/start-yarn.sh; bin/hdfs dfs -rm -r output; rm -r output")
    assert web.session().get(f"http://localhost:{8088 + own.port_offset}/").ok
    ran = sh(f"{GREP}; bin/hdfs dfs -cat output/*")
    assert counts(ran.stdout) == expected and "Submitted application" in ran.stderr
    assert_no_noise(ran)
    own.hlab("run", "wordcount", "input", "counted")
    assert "runs in the waiting JVM" in (own.home.logs / "nodemanager.log").read_text()
    sh("sbin/stop-yarn.sh; sbin/stop-dfs.sh")
    assert cluster_pids(own.root) == []
