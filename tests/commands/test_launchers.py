"""hadoop, hdfs, yarn and mapred: subcommands, options, variables and file names."""

import zipfile

import pytest

from hadoop_lab.commands import table
from tests.commands.releases import VERSION, only_on
from tests.tutorials import site_file

PROBE = """
public class Probe {
  public static void main(String[] names) {
    for (String name : names) System.out.println(System.getProperty(name));
    System.out.println(Runtime.getRuntime().maxMemory() >> 20);
  }
}
"""
AWKWARD_NAMES = ["my data.txt", "a#b?.txt", "50%.txt", "a%20b", "été [1].txt", "x+y&z's.txt"]


def test_every_subcommand_names_a_class_in_hadoops_jars(lab):
    classes = set()
    for jar in (*lab.home.share.rglob("hadoop-*.jar"), *lab.home.share.rglob("zookeeper-*.jar")):
        with zipfile.ZipFile(jar) as archive:
            classes.update(archive.namelist())
    tables = [table.subcommands(lab.home.plan.release, script) for script in table.SCRIPTS]
    mains = {main for names in tables for main, *_ in names.values()}
    assert {main for main in mains if f"{main.replace('.', '/')}.class" not in classes} == set()


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("hdfs getconf -confKey dfs.replication", "1\n"),
        ("hdfs dfsadmin -report", "Live datanodes (1)"),
        ("hadoop dfsadmin -safemode get", "Safe mode is OFF"),
        ("hdfs groups", " : "),
        ("hadoop fsck $D 2>/dev/null", "is HEALTHY"),
        ("yarn node -list", "Total Nodes:1"),
        ("yarn application -list", "Total number of applications"),
        ("yarn queue -status default", "State : RUNNING"),
        ("hadoop job -list", "Total jobs"),
        ("mapred queue -list", "Queue Name : default"),
        ("hadoop org.apache.hadoop.util.VersionInfo", f"Hadoop {VERSION}"),
        ("hdfs envvars", "\nHDFS_DIR='share/hadoop/hdfs'\n"),
        *(
            pytest.param(*case, marks=only_on("3"))
            for case in (
                ("hadoop conftest", "core-site.xml: valid"),
                ("hdfs ec -listPolicies", "Name=XOR-2-1-1024k"),
                ("hdfs ec -getPolicy -path /", "unspecified"),
                ("yarn nodeattributes -list", "Attribute"),
                ("hdfs dfs -du -s -v $D", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS"),
            )
        ),
    ],
)
def test_a_subcommand_prints_its_answer_and_nothing_else(sh, typed, printed):
    ran = sh(typed)
    assert printed in ran.stdout and ran.stderr == ""


def test_config_and_its_variables_choose_other_site_files(sh, tmp_path):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "core-site.xml").write_text(site_file({"my.key": "mine"}))
    assert sh("hdfs --config conf getconf -confKey my.key").stdout == "mine\n"
    assert sh("hdfs --loglevel WARN --config conf classpath").stdout.startswith("conf:")
    assert sh("HADOOP_CONF_DIR=conf hadoop classpath").stdout.startswith("conf:")
    assert sh("YARN_CONF_DIR=conf yarn classpath").stdout.startswith("conf:")
    for typed in ("hdfs --config absent dfs -ls", "HADOOP_CONF_DIR=absent hdfs dfs -ls"):
        ran = sh(typed, check=False)
        assert ran.returncode == 2 and "absent" in ran.stderr and not ran.stdout


def test_variables_and_env_files_reach_the_jvm(sh, tmp_path):
    (tmp_path / "Probe.java").write_text(PROBE)
    (tmp_path / "conf").mkdir()
    pasted = "export JAVA_HOME=/usr/local/jdk1.7.0_71\n\nexport HADOOP_OPTS=-Da=file\n"
    (tmp_path / "conf" / "hadoop-env.sh").write_text(pasted, newline="\r\n")
    ran = sh("""
        javac Probe.java
        export HADOOP_CLASSPATH=$PWD
        HADOOP_OPTS=-Da=1 HADOOP_CLIENT_OPTS=-Db=2 HADOOP_HEAPSIZE=100 HADOOP_LOG_DIR=mine \\
            hadoop --loglevel WARN Probe a b hadoop.log.dir hadoop.root.logger
        YARN_OPTS=-Da=3 YARN_HEAPSIZE=200 yarn Probe a
        hadoop --config conf Probe a
    """)
    *hadoop, heap, yarn, yarn_heap, from_file, _ = ran.stdout.split()
    assert [*hadoop, yarn, from_file] == ["1", "2", "mine", "WARN,console", "3", "file"]
    assert 80 < int(heap) <= 100 and 160 < int(yarn_heap) <= 200 and ran.stderr == ""


@only_on("3")
def test_hadoop_3s_variables_reach_the_jvm(sh):
    variables = "HADOOP_OPTS=-Da=1 HADOOP_CLIENT_OPTS=-Db=2 YARN_VERSION_OPTS=-Dc=3"
    ran = sh(f"{variables} HADOOP_HEAPSIZE_MIN=20 HADOOP_HEAPSIZE_MAX=1g yarn --debug version")
    assert " -Xmx1g -Xms20m -Da=1 -Db=2 -Dc=3 " in ran.stderr and VERSION in ran.stdout


def test_the_users_class_path_goes_last_or_first(sh):
    assert sh("HADOOP_CLASSPATH=/mine hadoop classpath").stdout.endswith(":/mine\n")
    for typed in (
        "HADOOP_USER_CLASSPATH_FIRST=true HADOOP_CLASSPATH=/mine hadoop classpath",
        "YARN_USER_CLASSPATH_FIRST=true YARN_USER_CLASSPATH=/mine yarn classpath",
    ):
        assert sh(typed).stdout.split(":")[1] == "/mine"
    assert "*" not in sh("hadoop classpath --glob").stdout


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("hdfs dsf -ls", "Did you mean hdfs dfs?"),
        ("hdfs nfs3", "leaves out the NFS gateway"),
        ("yarn --daemon start timelineserver", "leaves out the timeline server"),
        ("yarn app -stop a", "yarn application -kill"),
        ("hdfs --daemon start balancer", "Type: hdfs balancer"),
        ("hdfs --daemon restart datanode", "start|stop|status"),
        ("hdfs --workers --hostnames node9 --daemon stop datanode", "node9 runs none of datanode"),
        pytest.param("hadoop trace", "hadoop trace is not in Hadoop 3", marks=only_on("3")),
        ("hadoop fs \N{EN DASH}ls", "hyphen: -ls"),
        ("hadoop-daemon.sh start resourcemanager", "start|stop namenode"),
        ("hdfs dfs -mkdir $D/12:30", "12-30"),
        ("touch a:b; hdfs dfs -put a:b $D", "no colon in a name"),
        ("mkdir d; touch d/a d/b:c; hdfs dfs -put d $D", "d/b:c: HDFS allows no colon"),
        ("touch a; hdfs dfs -put a hdfs:///tmp/a:b", "no colon in a name"),
        ("touch $'caf\\xe9'; hdfs dfs -put caf* $D", "UTF-8"),
    ],
)
def test_a_slip_is_refused_with_its_cure_and_changes_nothing(lab, sh, typed, cure):
    ran = sh(typed, check=False)
    assert ran.returncode == 2 and cure in ran.stderr
    assert lab.hdfs.list(sh.folder) == []


def test_local_names_go_in_and_come_back_as_they_are(lab, sh, tmp_path):
    source = tmp_path / "week 1:a"
    source.mkdir()
    (source / "a").write_text("not to be taken for a#b")
    for name in AWKWARD_NAMES:
        (source / name).write_text(name)
    lab.dfs("-put", *(f"{source.name}/{name}" for name in AWKWARD_NAMES), sh.folder, cwd=tmp_path)
    assert sorted(lab.hdfs.list(sh.folder)) == sorted(AWKWARD_NAMES)
    ran = sh("""
        hdfs dfs -get $D "my copy"
        hdfs dfs -appendToFile "my copy/my data.txt" my%20copy/50%25.txt $D/joined
        hdfs dfs -getmerge $D/joined "file://$PWD/all #1.txt"
    """)
    copies = {name: (tmp_path / "my copy" / name).read_text() for name in AWKWARD_NAMES}
    assert copies == {name: name for name in AWKWARD_NAMES} and ran.stderr == ""
    assert (tmp_path / "all #1.txt").read_text() == "my data.txt50%.txt"


def test_colons_that_are_not_in_names_pass(lab, sh):
    sh("echo x | hdfs dfs -put - $D/f; hdfs dfs -chown ann:staff $D/f")
    assert sh("hdfs dfs -stat %u:%g $D/f").stdout == "ann:staff\n"
    assert (
        sh(
            f"hdfs dfs -cat {lab.home.setting('fs.defaultFS')}{lab.hdfs.resolve(sh.folder)}/f"
        ).stdout
        == "x\n"
    )
