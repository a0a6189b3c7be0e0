import re

import pytest

from tests.add_ons import engines

slow = pytest.mark.slow
LOAD = """
staff = LOAD '$IN/staff.csv' USING PigStorage(',') AS (name:chararray, team:chararray, pay:int);
offices = LOAD '$IN/offices.csv' USING PigStorage(',') AS (team:chararray, city:chararray);
"""
PAY_BY_CITY = """
placed = JOIN staff BY team, offices BY team;
paid = FOREACH (GROUP placed BY city) GENERATE group, SUM(placed.pay) AS total;
"""
PAID = "(Oslo,180)\n(Rome,70)\n"


@pytest.fixture
def pig(added, sh, tmp_path):
    """Runs a script that starts with the two relations."""
    for name, text in {"staff.csv": engines.STAFF, "offices.csv": engines.OFFICES}.items():
        added.hdfs.write(f"{sh.folder}/{name}", text.encode())

    def run(script, before="", **options):
        (tmp_path / "script.pig").write_text(LOAD + script)
        return sh(f"pig {before} -param IN=$D script.pig", **options)

    return run


def test_a_script_runs_on_the_cluster_and_uploads_no_jar(added, sh, pig):
    ended = pig(f"{PAY_BY_CITY} STORE paid INTO '$IN/paid';")
    assert added.read_parts(f"{sh.folder}/paid") == [b"Oslo\t180\nRome\t70\n"]
    assert ended.stderr.startswith("The url to track the job")
    jobs = engines.jobs(ended.stderr)
    assert len(jobs) == 2
    for job in jobs:
        assert ".jar" not in engines.settings(added, job).get("mapreduce.job.cache.files", "")
        assert len(engines.waiting_jvms(added, job)) == 1


def test_grunt_works_on_local_files_and_leaves_none(sh, tmp_path):
    (tmp_path / "staff.csv").write_text(engines.STAFF)
    (tmp_path / "offices.csv").write_text(engines.OFFICES)
    typed = f"{LOAD.replace('$IN', '.')} {PAY_BY_CITY} DUMP paid;\nDUMP unpaid;\n"
    ended = sh("pig -x local", input=typed, timeout=120)
    assert PAID in ended.stdout
    assert "job_local" in ended.stderr
    assert "unpaid" in ended.stderr
    assert {it.name for it in tmp_path.iterdir()} == {"staff.csv", "offices.csv"}
    assert (
        "inside a statement" in sh("pig -x local", input="a = LOAD", check=False, timeout=60).stderr
    )
    assert "Give -x mapreduce or -x local" in sh("pig -x tez", check=False).stderr


@slow
def test_each_way_to_run_gives_the_same_records(added, pig):
    script = f"{PAY_BY_CITY} ordered = ORDER paid BY total DESC PARALLEL 2; DUMP ordered;"
    ways = {
        "": 1,
        "-Dmapreduce.job.ubertask.enable=false": 4,
        "-Dyarn.app.mapreduce.am.env=HLAB_MASTER=stock": 0,
    }
    for option, containers in ways.items():
        ended = pig(script, option)
        assert ended.stdout == PAID
        assert len(engines.waiting_jvms(added, engines.jobs(ended.stderr)[0])) == containers


@slow
def test_a_scripts_settings_do_not_reach_the_next(pig):
    script = """
        moments = FOREACH (GROUP staff ALL) GENERATE ToString(ToDate(COUNT(staff)), 'HH:mm');
        DUMP moments;
    """
    before = pig(script).stdout
    assert pig(f"SET pig.datetime.default.tz '+05:45'; {script}").stdout == "(05:45)\n"
    assert pig(script).stdout == before != "(05:45)\n"


@slow
def test_functions_in_python_java_and_piggy_bank(sh, pig, tmp_path):
    source = """public class Next extends org.apache.pig.EvalFunc<Integer> {
        static int calls;
        public Integer exec(org.apache.pig.data.Tuple row) { return ++calls; }
    }"""
    engines.build_jar(sh, tmp_path, "Next", source, "$PIG_HOME/lib")
    (tmp_path / "udfs.py").write_text("@outputSchema('n:int')\ndef twice(n):\n    return 2 * n\n")
    (tmp_path / "shout.py").write_text("print(open(0).read().upper(), end='')\n")
    ended = pig("""
        DEFINE shout `python shout.py` SHIP('shout.py');
        loud = STREAM offices THROUGH shout AS (team:chararray, city:chararray);
        turned = FOREACH loud GENERATE org.apache.pig.piggybank.evaluation.string.Reverse(city);
        DUMP turned;
        REGISTER Next.jar;
        REGISTER 'udfs.py' USING jython AS udfs;
        numbered = FOREACH (GROUP staff BY team) GENERATE udfs.twice(Next(group));
        DUMP numbered;
        DUMP numbered;
    """)
    assert ended.stdout.split() == ["(OLSO)", "(EMOR)", *["(2)", "(4)"] * 2]


@slow
def test_a_slip_and_a_missing_input_are_named(sh, pig):
    slip = pig("teams = GRUOP staff BY team; DUMP teams;", check=False).stderr.splitlines()
    assert [line.split()[0] for line in slip] == ["ERROR", "Details"]
    assert "line 4" in slip[0]
    ended = pig("none = LOAD '$IN/none'; STORE none INTO '$IN/out';", check=False)
    assert ended.returncode
    assert re.search(f"Input path does not exist: .*{sh.folder}/none", ended.stderr)
    assert sh("ls").stdout == "script.pig\n"


def documented_examples(sources):
    """Calls from the comments of Pig's functions, each with its answer as PigStorage writes it."""

    def text(function):
        return sources.read(f"org/apache/pig/builtin/{function}.java").decode()

    def literal(bag):
        return re.sub(r"\w", r"'\g<0>'", bag)

    for given, answer in re.findall(r"(\{.*\}) --> (\(.*\))", text("BagToTuple")):
        yield f"BagToTuple({literal(given)})", answer
    for example in text("BagToString").split("bag = ")[1:3]:
        given = literal(example.splitlines()[0])
        for rest, answer in re.findall(r"BagToString\(bag(.*)\) -+> '(.*)'", example):
            yield f"BagToString({given}{rest})", answer
    for function in ("CubeDimensions", "RollupDimensions"):
        bag = re.findall(r"<pre>\s+\* (\{ .*?\})", text(function), re.DOTALL)[0]
        yield f"{function}('a', 'b', 'c')", re.sub(r"null|[\s*]", "", bag)


@slow
def test_pigs_own_examples(added, cache, sh, pig):
    sources = engines.published(cache, "org.apache.pig:pig:0.17.0:sources")
    examples = dict(documented_examples(sources))
    assert len(examples) == 7
    columns = (f"{call} AS answer{number}" for number, call in enumerate(examples))
    pig(f"""
        answers = FOREACH (GROUP staff ALL) GENERATE {", ".join(columns)};
        STORE answers INTO '$IN/answers';
    """)
    (written,) = added.read_parts(f"{sh.folder}/answers")
    for answer, documented in zip(written.decode().split(), examples.values(), strict=True):
        assert sorted(answer.strip("{()}").split("),(")) == sorted(
            documented.strip("{()}").split("),(")
        )


@slow
def test_avro_and_json_go_out_and_come_back(pig):
    ended = pig("""
        STORE offices INTO '$IN/avro' USING AvroStorage();
        exec;
        avros = LOAD '$IN/avro' USING AvroStorage();
        STORE avros INTO '$IN/json' USING JsonStorage();
        exec;
        jsons = LOAD '$IN/json' USING JsonLoader();
        DUMP jsons;
    """)
    assert ended.stdout == "(eng,Oslo)\n(ops,Rome)\n"
