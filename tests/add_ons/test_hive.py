import re
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.node import guards, web
from tests.add_ons import engines
from tests.support import Lab

slow = pytest.mark.slow
CSV = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
TABLES = f"""
CREATE TABLE staff (name STRING, team STRING, pay INT) {CSV};
LOAD DATA LOCAL INPATH 'staff.csv' INTO TABLE staff;
CREATE EXTERNAL TABLE offices (team STRING, city STRING) {CSV} LOCATION '${{env:OFFICES}}';
"""
PAY_BY_CITY = "SELECT city, sum(pay) FROM staff JOIN offices USING (team) GROUP BY city;"
PAID = "Oslo\t180\nRome\t70\n"
SHOUT = "import sys\nfor line in sys.stdin:\n    print(line.strip().upper(), sys.prefix, sep='\\t')"


@pytest.fixture
def hive(added, sh, tmp_path):
    """Runs a script in a database of its own, which has the two tables."""
    (tmp_path / "staff.csv").write_text(engines.STAFF)
    added.hdfs.write(f"{sh.folder}/offices/all.csv", engines.OFFICES.encode())
    variables = {"OFFICES": added.hdfs.resolve(f"{sh.folder}/offices")}
    database = sh.folder.replace("-", "_")
    starts = [f"CREATE DATABASE {database}; USE {database}; {TABLES}"]

    def run(script, **options):
        start = starts.pop() if starts else f"USE {database};"
        (tmp_path / "script.sql").write_text(f"{start}\n{script}")
        return sh("hive -f script.sql", env=variables, **options)

    run.database = database
    return run


def url(lab, database=""):
    return f"jdbc:hive2://localhost:{lab.home.setting('hive.server2.thrift.port')}/{database}"


def test_tables_of_each_kind_serve_every_folder_and_beeline(added, sh, hive, tmp_path):
    (tmp_path / "shout.py").write_text(SHOUT)
    ended = hive(f"""
        {PAY_BY_CITY}
        SET hive.exec.dynamic.partition.mode=nonstrict;
        CREATE TABLE teams (name STRING, pay INT) PARTITIONED BY (team STRING) STORED AS ORC;
        INSERT INTO teams PARTITION (team) SELECT name, pay, team FROM staff;
        ADD FILE shout.py;
        CREATE TABLE loud STORED AS PARQUET AS
          SELECT TRANSFORM (name) USING 'python shout.py' AS name, python
          FROM teams WHERE team = 'ops';
        SELECT * FROM loud;
        DROP TABLE offices;
    """)
    python = added.home.overlay
    assert ended.stdout == f"{PAID}ZOË\t{python}\nDAN\t{python}\n"
    assert not re.search("SLF4J|WARN|deprecated|Exception", ended.stderr)
    assert {it.name for it in tmp_path.iterdir()} == {"script.sql", "shout.py", "staff.csv"}
    assert added.hdfs.list(f"{sh.folder}/offices") == ["all.csv"]
    teams = f"/user/hive/warehouse/{hive.database}.db/teams"
    assert added.hdfs.list(teams) == ["team=eng", "team=ops"]
    for job in engines.jobs(ended.stderr):
        assert "mapreduce.job.jar" not in engines.settings(added, job)
        assert len(engines.waiting_jvms(added, job)) == 1
    query = "SELECT team, max(pay) FROM teams GROUP BY team"
    ended = sh(f"cd /; beeline -u {url(added, hive.database)} --outputformat=csv2 -e '{query}'")
    assert ended.stdout == "team,_c1\neng,100\nops,70\n"
    assert "Starting Job" in ended.stderr
    assert not re.search("SLF4J|WARN|INFO", ended.stderr)


def test_each_port_turns_strangers_away(added):
    daemon = added.home.plan.daemons["hive"]
    assert len(daemon.ports) == 3
    for port in daemon.ports.values():
        address, source = ("127.0.0.1", port), (guards.PROBE_ADDRESS, 0)
        with socket.create_connection(address, 30, source) as stranger:
            assert stranger.recv(1) == b""
    with web.session() as client:
        page = added.home.plan.pages["hive"]
        assert "Active Sessions" in client.get(page, timeout=60).text
        foreign = client.get(f"{page}/conf", headers={"Origin": "http://a.invalid"}, timeout=60)
        assert foreign.status_code == 403


def test_the_manuals_setup_steps_are_done_already(added, sh):
    for step in ("schematool -dbType derby -initSchema", "hiveserver2", "hive --service metastore"):
        assert f"beeline -u {url(added).rstrip('/')}" in sh(f"$HIVE_HOME/bin/{step}").stderr
    assert "no service llap" in sh("hive --service llap", check=False).stderr


@slow
def test_two_shells_work_at_once(sh, hive):
    hive("")

    def work(name):
        script = f"CREATE TABLE {name} AS {PAY_BY_CITY} SELECT * FROM {name};"
        return sh(f"mkdir {name}; cd {name}; hive --database {hive.database} -e '{script}'").stdout

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(work, ["first", "second"])) == [PAID, PAID]
    typed = sh("hive -S", input=f"USE {hive.database};\nSHOW TABLES;\nquit;\n").stdout
    assert re.search(r"first\noffices\nsecond\nstaff\n", typed)


@slow
def test_each_way_to_run_gives_the_same_rows(added, hive):
    query = "SELECT city, name FROM staff JOIN offices USING (team) ORDER BY name LIMIT 3;"
    ended = hive(f"""
        {query}
        SET hive.auto.convert.join=false;
        SET mapreduce.job.reduces=2;
        SET mapreduce.job.ubertask.enable=false;
        {query}
        SET yarn.app.mapreduce.am.env=HLAB_MASTER=stock;
        {query}
    """)
    assert ended.stdout == "Rome\tZoë\nOslo\tann\nOslo\tbob\n" * 3
    jobs = engines.jobs(ended.stderr)
    assert [len(engines.waiting_jvms(added, job)) for job in jobs[:2] + jobs[-1:]] == [1, 5, 0]


@slow
def test_a_failed_script_shows_its_traceback_and_the_next_query_works(hive, tmp_path):
    (tmp_path / "bad.py").write_text("int(input())\n")
    ended = hive(
        "ADD FILE bad.py; SELECT TRANSFORM (name) USING 'python bad.py' AS n FROM staff;",
        check=False,
    )
    assert ended.returncode
    assert "ValueError: invalid literal for int() with base 10: 'ann'" in ended.stderr
    assert "\tat org.apache" not in ended.stderr
    assert hive(PAY_BY_CITY).stdout == PAID
    assert "Table not found 'stuff'" in hive("SELECT * FROM stuff;", check=False).stderr


@slow
def test_a_script_may_make_the_small_side_of_a_join(hive, tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "same.py").write_text("print(open(0).read(), end='')\n")
    ended = hive("""
        ADD FILE scripts/same.py;
        SELECT city, sum(pay) FROM staff JOIN (
          SELECT TRANSFORM (team, city) USING 'python same.py' AS team, city FROM offices
        ) copied ON staff.team = copied.team GROUP BY city;
    """)
    assert ended.stdout == PAID


@slow
def test_beeline_joins_tables_that_would_not_fit_its_heap(added, sh, hive):
    rows = "".join(f"{number},town\n" for number in range(600_000))
    added.hdfs.write(f"{sh.folder}/offices/more.csv", rows.encode())
    hive("")
    query = "SELECT count(*) FROM offices a JOIN offices b USING (team)"
    ended = sh(f"beeline -u {url(added, hive.database)} --outputformat=csv2 -e '{query}'")
    assert ended.stdout.split()[-1] == "600002"


@slow
def test_a_function_of_ones_own_starts_afresh_in_each_task(sh, hive, tmp_path):
    source = """public class Next extends org.apache.hadoop.hive.ql.exec.UDF {
        static int calls;
        public int evaluate(String name) { return ++calls; }
    }"""
    engines.build_jar(sh, tmp_path, "Next", source, "$HIVE_HOME/lib")
    query = "SELECT max(next(name)) FROM staff;"
    ended = hive(f"ADD JAR Next.jar; CREATE TEMPORARY FUNCTION next AS 'Next'; {query} {query}")
    assert ended.stdout == "4\n4\n"


@slow
def test_avro_json_merges_statistics_and_transactions(hive):
    ended = hive("""
        CREATE TABLE avros STORED AS AVRO AS SELECT name, CAST(pay AS DECIMAL(5, 1)) pay FROM staff;
        SELECT sum(pay) FROM avros;
        CREATE TABLE jsons ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'
          AS SELECT * FROM staff;
        SELECT min(name) FROM jsons;
        CREATE TABLE orcs STORED AS ORC AS SELECT * FROM staff;
        INSERT INTO orcs VALUES ('eve', 'eng', 5);
        ALTER TABLE orcs CONCATENATE;
        ANALYZE TABLE orcs COMPUTE STATISTICS FOR COLUMNS;
        SELECT sum(pay) FROM orcs;
        SELECT count(*) FROM staff WHERE false;
        SET hive.support.concurrency=true;
        SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
        CREATE TABLE changing (id INT, pay INT) CLUSTERED BY (id) INTO 2 BUCKETS
          STORED AS ORC TBLPROPERTIES ('transactional'='true');
        INSERT INTO changing VALUES (1, 10), (2, 20);
        UPDATE changing SET pay = 21 WHERE id = 2;
        SELECT sum(pay) FROM changing;
    """)
    assert ended.stdout.split() == ["250.0", "Zoë", "255", "0", "31"]


@slow
def test_spark_and_hive_share_their_tables(sh, hive):
    hive("")
    copies = "".join(
        f"CREATE TABLE {kind}s USING {kind} AS SELECT * FROM staff;" for kind in ("parquet", "orc")
    )
    ended = sh(f"spark-sql -S -e 'USE {hive.database}; {copies} {PAY_BY_CITY}'")
    assert sorted(ended.stdout.splitlines()) == PAID.splitlines()
    assert hive("SELECT sum(pay) FROM parquets; SELECT sum(pay) FROM orcs;").stdout == "250\n250\n"
    assert sh("ls").stdout.split() == ["script.sql", "staff.csv"]


EXAMPLE = re.compile(
    r"> SELECT _FUNC_(\(.*\))(?: FROM src LIMIT 1)?;\n +('[^']*'|-?[\d.]+|true)$", re.M
)
# Their examples are wrong in Hive's own text, or their answers vary or are bytes.
NOT_AS_DOCUMENTED = {
    *("char", "conv", "datediff", "hex", "tan", "UDFDegrees", "yearweek"),
    *("uuid", "from_unixtime", "aes_decrypt"),
}


def documented_examples(sources):
    for name in filter(re.compile(r".*/ql/udf/.*\.java").fullmatch, sources.namelist()):
        code = sources.read(name).decode()
        found = re.search(r'@Description\(\s*name\s*=\s*"(\w+)(.*?)\)\s*\n(@|public)', code, re.S)
        if found and found[1] not in NOT_AS_DOCUMENTED:
            text = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', f'"{found[2]}')).replace("\\n", "\n")
            yield from ((found[1] + call, answer) for call, answer in EXAMPLE.findall(text))


@slow
def test_hives_own_examples(cache, hive, tmp_path):
    sources = engines.published(cache, "org.apache.hive:hive-exec:2.3.10:sources")
    examples = dict(documented_examples(sources))
    assert len(examples) > 90
    tests = engines.published(cache, "org.apache.hive:hive-exec:2.3.10:tests")
    tests.extract("orc-file-11-format.orc", tmp_path)
    checks = ", ".join(f"{call} = {answer}" for call, answer in examples.items())
    ended = hive(f"""
        CREATE TABLE old (boolean1 BOOLEAN, byte1 TINYINT, short1 SMALLINT) STORED AS ORC;
        LOAD DATA LOCAL INPATH 'orc-file-11-format.orc' INTO TABLE old;
        SELECT count(boolean1), min(short1), max(short1) FROM old;
        SET hive.fetch.task.conversion=none;
        SET hive.optimize.constant.propagation=false;
        SET hive.cbo.enable=false;
        SELECT {checks} FROM staff LIMIT 1;
    """)
    old, verdicts = ended.stdout.splitlines()
    assert old == "7500\t1024\t2048"  # as Hive's TestOrcFile has it
    assert dict(zip(examples, verdicts.split(), strict=True)) == dict.fromkeys(examples, "true")
    assert len(engines.jobs(ended.stderr)) == 2


@slow
def test_tables_outlive_switching_off_other_ports_and_a_snapshot(cache, tmp_path):
    (tmp_path / "staff.csv").write_text(engines.STAFF)
    remark = 'Zoë said "no",\\nand left'
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        own = Lab(f"{folder}/home")
        sh = own.shell(tmp_path)

        def hive(script):
            return own.run("hive", "-e", script, cwd=tmp_path).stdout

        try:
            own.hlab("up", "--port-offset", free_offset(), "--with", "hive")
            hive(f"""
                CREATE TABLE staff (name STRING, team STRING, pay INT) PARTITIONED BY (year INT)
                  {CSV} TBLPROPERTIES ('remark'='{remark}', 'empty'='');
                LOAD DATA LOCAL INPATH 'staff.csv' INTO TABLE staff PARTITION (year=2020);
                CREATE VIEW rich AS SELECT name FROM staff WHERE pay > 90;
            """)
            own.hlab("snapshot", "save", tmp_path / "saved.zip")
            own.hlab("up", "--without", "hive")
            assert not (own.home.hadoop / "bin" / "hive").exists()
            own.hlab("up", "--with", "hive", "--port-offset", free_offset())
            assert hive("SELECT * FROM rich; DROP VIEW rich; DROP TABLE staff;") == "ann\n"
            own.hlab("snapshot", "restore", "--yes", tmp_path / "saved.zip")
            restored = hive("""
                SELECT * FROM rich;
                SHOW TBLPROPERTIES staff('remark');
                CREATE TABLE later AS SELECT sum(pay) FROM staff;
                SELECT * FROM later;
            """)
            assert restored.split() == ["ann", *remark.replace("\\n", " ").split(), "250"]
            own.hlab("down")
            assert "Hive is not running" in sh("hive -e 'SHOW TABLES'", check=False).stderr
        finally:
            own.hlab("destroy", "--yes")


@slow
def test_tables_survive_the_upgrade_and_a_rollback_returns_them_with_hdfs(cache, tmp_path):
    (tmp_path / "staff.csv").write_text(engines.STAFF)
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        own = Lab(f"{folder}/home")

        def hive(script):
            return own.run("hive", "-e", script, cwd=tmp_path).stdout.split()

        try:
            own.hlab("up", "--hadoop=2", "--port-offset", free_offset(), "--with", "hive")
            hive(f"""
                CREATE TABLE staff (name STRING, team STRING, pay INT) {CSV};
                LOAD DATA LOCAL INPATH 'staff.csv' INTO TABLE staff;
                CREATE TABLE orcs STORED AS ORC AS SELECT * FROM staff;
            """)
            own.hlab("up", "--hadoop=3", "--yes")
            assert hive("""
                CREATE TABLE later AS SELECT sum(pay) FROM orcs;
                DROP TABLE staff PURGE;
                SELECT * FROM later;
                SHOW TABLES;
            """) == ["250", "later", "orcs"]
            own.hlab("up", "--hadoop=2", "--yes")
            assert hive("SHOW TABLES; SELECT sum(pay) FROM staff;") == ["orcs", "staff", "250"]
            assert own.hdfs.list("/user/hive/warehouse") == ["orcs", "staff"]
        finally:
            own.hlab("destroy", "--yes")
