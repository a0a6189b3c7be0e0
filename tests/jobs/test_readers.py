"""The shared readers, through jobs that are small enough to show what was read."""

import random
from decimal import Decimal

import pytest

from hadoop_lab.local.testing import JobFailed
from tests.jobkit import SPLIT_SIZE, write_job
from tests.jobs.forms import FORMS, Saved

ECHO = """
from hadoop_lab.flow import tables

TABLE = tables.Table(
    "staff",
    name=tables.Column(1),
    team=tables.Column(2, tables.label),
    pay=tables.Column(3, tables.number),
)

class Mapper(api.Mapper):
    def map(self, context):
        context.emit(context.input_split.filename.rpartition("/")[2], tuple(context.value.values()))

def steps(job):
    job.write(job.step(job.input, Mapper, records=TABLE))
"""
STAFF = [("Ada Doe", "Parks", "1200.5"), ("Bo", "Water", "-7"), ("Cy", "Parks", "58500")]
TYPED = {
    "aligned": "Ada Doe   Parks  1200.5\nBo        Water      -7\nCy        Parks   58500",
    "spaces": '"Ada Doe" Parks 1200.5\nBo Water -7\nCy Parks 58500',
    "some spaces": "Ada Doe\tParks\t1200.5\nBo Water -7\nCy\tParks\t58500",
    "letter case": "Ada Doe,Parks,1200.5\nBo,Water,-7\nCy,PARKS.,58500",
    "money": "Ada Doe\tParks\t$1,200.50\nBo\tWater\t(7)\nCy\tParks\t58,500",
    "continental": "sep=;\nAda Doe;Parks;1.200,5 €\nBo;Water;\u22127\nCy;Parks;58.500",
    "other names": "Wer|Wo|Lohn\nAda\xa0Doe|Parks|1.2005e3\nBo|Water|7-\nCy|Parks|58500.0",
    "longer names": "Pay (USD),Full name,Team\n1200.5,Ada Doe,Parks\n-7,Bo,Water\n58500,Cy,Parks",
    "totals": "Ada Doe,Parks,1200.5\nBo,Water,-7\nCy,Parks,58500\nTotal,all,59693.5",
    "stray quote": 'Ada Doe,Parks,1200.5\n"Di,Law,1\nBo,Water,-7\n"Cy",Parks,58500',
    "stray comma": "name,team,pay\nAda Doe,Parks,1200.5\nDi,Law,1,200\nBo,Water,-7\nCy,Parks,58500",
    "two files": "name,team,pay\nAda Doe,Parks,1200.5\nname,team,pay\nBo,Water,-7\nCy,Parks,58500",
}


@pytest.fixture
def echo(run_job, tmp_path):
    job = write_job(tmp_path, ECHO)
    return lambda content, **settings: run_job(job, content, **settings)


def test_each_form_gives_the_same_rows(echo):
    files = dict(TYPED)
    for name, change in FORMS.items():
        change(saved := Saved(["name", "team", "pay"], list(map(list, STAFF))))
        files[name] = bytes(saved)
    # A file with no header cannot be read beside one whose header moves the columns.
    moved = {name: files.pop(name) for name in ("columns reversed", "longer names")}
    continental = {name: files.pop(name) for name in ("continental", "decimal commas")}
    for together in (files, moved, continental):
        found = {name: [] for name in together}
        for name, *row in echo(together).records:
            found[name].append(tuple(row))
        assert found == dict.fromkeys(together, STAFF)


def test_skipped_rows_are_counted_once_on_any_splits(echo):
    lines = ["Staff", "name,team,pay", '"Ada\nDoe",Parks,1', "Bo,Water,n/a", "Cy,,3", "Di,Law,4"]
    result = echo(lines, properties={SPLIT_SIZE: 16})
    assert result.counters["staff"] == {"rows read": 2, "rows skipped": 3}
    assert "line 5 of input-1 (pay, in column 3, is not a number): 'Bo,Water,n/a'" in result.console


def test_a_label_is_spelled_alike_in_every_split(echo):
    lines = ["Ada,Parks,1"] * 250 + ["Bo,Water,2"] + ["Ada,Parks,1"] * 250 + ["Cy,WATER,3"]
    result = echo(lines, properties={SPLIT_SIZE: 2000})
    assert {team for _, _, team, _ in result.records} == {"Parks", "Water"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ada;Parks;1.200", "line 1, .* 1.200 could have a decimal mark"),
        ('Ada,Parks,"1,200"', "1,200 could have a decimal mark"),
        ("Ada\tParks\t1.234", "1.234 could have a decimal mark"),
        ("Ada,Parks,1\nBo,Law,2\nDi,Law,1,200", "line 3, .* has 4 field"),
        ("Ada,Parks,1\nBo,Law,2\nDi;Law;3", "line 3, .* lacks most rows' separator"),
        ("Ada,Parks,1\nname,team,pay\nBo,Law,2", "line 1, .* is above the header"),
        ("name,team,pay\nAda,Parks,1\nteam,name,pay\nLaw,Bo,2", "line 3, .* looks like a header"),
        ("Ada\tParks\t41.000\nBo\tLaw\t58.500", "line 1, .* 41.000 could have a decimal mark"),
        ("name,age,team,town\nAda,30,Parks,Ayr", "no column is named pay. Its columns are name, "),
        ("name,team,pay,pay\nAda,Parks,1,2", "has 'pay' twice"),
        ("Ada Parks 1\n" * 6 + "Bo Doe Parks 2\n" * 6, "a value with a space needs quotes"),
    ],
)
def test_what_is_ambiguous_is_refused(echo, content, message):
    with pytest.raises(JobFailed, match=message):
        echo(content)


def test_the_decimal_mark_can_be_stated(echo):
    result = echo("Ada;Parks;1.200", properties={"hlab.table.decimal": "comma"})
    assert result.records == [("input-1", "Ada", "Parks", "1200")]


def test_numbers_in_any_style(echo):
    rng = random.Random(5)
    values = [Decimal(rng.randint(-(10**size), 10**size)) / 1000 for size in [2, 5, 6, 9, 12] * 20]
    styles = {"english": ",.", "german": ".,", "french": " ,", "swiss": "'."}
    for marks in styles.values():
        lines = [
            f"Ada;Parks;{f'{value:,}'.translate(str.maketrans(',.', marks))}" for value in values
        ]
        assert [Decimal(pay) for *_, pay in echo(lines).records] == values


def test_what_is_not_a_number(echo):
    bad = ["inf", "#DIV/0!", "nan", "1e999", "1_000", "12 kg", "1,2,3", "--1"]
    result = echo([f"Ada\tParks\t{pay}" for pay in bad + ["1"] * 12])
    assert result.counters["staff"] == {"rows read": 12, "rows skipped": len(bad)}


def test_a_date_that_could_be_two_is_refused(run_job):
    sale = "03/04/2024\t09:00\tOban\tToys\t5\tCash"
    with pytest.raises(
        JobFailed, match=r"line 2, .* 03/04/2024 could .*hlab.table.dates=day-first"
    ):
        run_job("purchases", [sale.replace("03/04/2024", "2024-01-31"), sale])
    assert run_job("purchases", [sale], options=["--report", "category"]).lines == ["Toys\t5.00"]


@pytest.mark.parametrize(
    ("other", "properties", "weekday"),
    [
        ("24/04/2024", {}, "Wednesday"),
        ("03/25/2024", {}, "Monday"),
        ("2024-04-03", {"hlab.table.dates": "day-first"}, "Wednesday"),
        ("3/4/24", {"hlab.table.dates": "month-first"}, "Monday"),
    ],
)
def test_the_order_of_a_date_is_settled_or_stated(run_job, other, properties, weekday):
    files = {
        n: [f"{day}\t09:00\tOban\tToys\t5\tCash"]
        for n, day in zip("ab", ["03/04/2024", other], strict=True)
    }
    result = run_job("purchases", files, options=["--report", "weekday"], properties=properties)
    assert result.lines == [f"{weekday}\t5.0000"]


def test_two_stray_quotes_do_not_join_rows_with_tabs(echo):
    assert len(echo(['"Ada\tParks\t1', "Bo\tLaw\t2", 'Cy"\tLaw\t3']).records) == 3


def test_a_row_of_totals_is_not_the_largest_count(run_job):
    assert run_job("top-n", "ash\t4\nelm\t3\nTotal\t7", options=["--top", 1]).lines == ["ash\t4"]


def test_a_column_cannot_be_named_without_a_header(run_job):
    with pytest.raises(JobFailed, match=r"no column is named team\. It has no header"):
        run_job("stats", "A,1\nB,2", options=["--group", "team", "--value", "pay"])


def test_a_name_alone_may_be_a_title(run_job):
    with pytest.raises(JobFailed, match=r"line 1, .* has 1 field.*start it with '# '"):
        run_job("group-by-initial", "Staff list\t\nAda\t5\nBo\t6")


def test_a_spoilt_first_row_is_not_a_header(run_job):
    result = run_job("group-by-initial", "Ada\tabout 5\nBo\t6\nCy\t7")
    assert result.lines == ["a\t1", "b\t1", "c\t1"]


def test_join_knows_a_header_by_its_words_above_numbers(run_job):
    result = run_job("join", "town,people\nOban,8\nAyr,46", "town,shops\nOban,3\nAyr,9")
    assert result.lines == ["Ayr\t46\t9", "Oban\t8\t3"]


def test_join_finds_the_key_by_its_heading(run_job):
    result = run_job("join", "ship_id,ship\n11,Tern\n", "tonnes,Ship ID\n420,11.0\n")
    assert result.records == [("11", "Tern", "420")]


@pytest.mark.parametrize(
    "graph",
    [
        "Ada: Bo, Cy\r\nBO: Cy\r\n",
        "Friends\n\nweight;target;source\n0,5;Bo;Ada\n2;Cy;Ada\n1;Cy;Bo\n",
        "# three friends\nAda  Bo\nAda\tCy\n\nBo Cy",
    ],
)
def test_forms_of_a_graph(run_job, graph):
    assert run_job("mutual-friends", graph).lines == ["Ada\tBo\tCy", "Ada\tCy\tBo", "Bo\tCy\tAda"]


@pytest.mark.parametrize(
    "graph",
    [
        "Ada Doe -> Bo Roe, Cy\nCy -> Bo Roe",
        "Ada Doe\tBo Roe\nAda Doe\tCy\nCy\tBo Roe",
        "Ada Doe,Bo Roe,Cy\nCy,Bo Roe",
    ],
)
def test_names_in_a_graph_may_hold_spaces(run_job, graph):
    assert run_job("mutual-friends", graph).records[0] == ("Ada Doe", "Bo Roe", "Cy")


def test_a_phrase_among_links_is_not_guessed_at(run_job):
    with pytest.raises(JobFailed, match=r"line 2, .* could be a title or a link"):
        run_job("mutual-friends", "Ada -> Bo\nOld friends\nBo -> Cy")


def test_a_weight_is_not_taken_for_a_node(run_job):
    with pytest.raises(JobFailed, match=r"line 1, .* seems to have a weight, 0\.5"):
        run_job("pagerank", "1 2 0.5\n2 1 1.5\n")


def test_forms_of_json(run_job):
    files = {
        "array": '[{"name": "Ada", "marks": 1}, {"name": "Ada", "marks": 2.5}]',
        "listed": '[\n{"Name": "Ada", "Marks": "10"},\n\n{"name": " ada", "marks": 20}\n]',
        "broken": '{"name": "Ada", "marks": NaN}\n{"name": "Ada"}\n{"name": "Ada", "mar',
    }
    result = run_job("student-marks", files)
    assert result.records == [("Ada", "33.5")]
    assert result.counters["results"] == {"rows read": 4, "rows skipped": 3}
