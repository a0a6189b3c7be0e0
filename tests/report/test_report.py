import re

import pytest
from playwright.sync_api import expect

from hadoop_lab.report import history
from tests.jobkit import SPLIT_SIZE, SUM, WORDS, write_job
from tests.support import examples_jar

HOSTILE = "<script>document.title='ran'</script> $x$"
# As Spark's client does it, but with a master that never comes.
SUBMIT = """
var yarn = org.apache.hadoop.yarn, client = yarn.client.api.YarnClient.createYarnClient();
client.init(new yarn.conf.YarnConfiguration());
client.start();
var app = client.createApplication().getApplicationSubmissionContext();
app.setApplicationType("KIND");
app.setUnmanagedAM(true);
app.setAMContainerSpec(yarn.util.Records.newRecord(yarn.api.records.ContainerLaunchContext.class));
print(client.submitApplication(app));
"""


@pytest.fixture(scope="module")
def skewed(lab):
    """Thirty small files, in which one word is 60% of all."""
    folder = f"{lab.new_folder()}/in"
    for number in range(30):
        lab.hdfs.write(f"{folder}/{number}", "the the the cat dog\n" * 100)
    return folder


@pytest.fixture
def report(lab, browser, tmp_path):
    with browser.new_context(offline=True) as context:

        def open_report(ran):
            application = re.search(r"application_\d+_\d+", ran.stderr)[0]
            lab.hlab("report", application, "-o", tmp_path / "report.html")
            (page := context.new_page()).goto((tmp_path / "report.html").as_uri())
            assert page.eval_on_selector_all("img", "all => all.every(it => it.naturalWidth > 0)")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            return page

        yield open_report


def test_a_pydoop_job_with_every_piece_of_advice(lab, report, skewed, tmp_path):
    options = ["--reducers", "3", "-D", f"mapreduce.job.name={HOSTILE}"]
    page = report(lab.hlab("run", *options, write_job(tmp_path, WORDS, SUM), skewed, f"{skewed}-1"))
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    assert page.title() != "ran"
    for advice in ("Add a combiner", "One key, 'the', holds 60% of the values", "small files: 30,"):
        expect(page.locator("#advice")).to_contain_text(advice)
    expect(page.locator("#stages tr", has_text="Read")).to_contain_text(
        re.compile(r"3,000\s+60,000")
    )
    expect(page.locator("#stages tr", has_text="Shuffled")).to_contain_text("15,000")
    assert page.locator("#timeline, #skew, #locality").count() == 3
    assert "" not in page.locator("#counters td.quiet").all_inner_texts()


def test_a_java_job_in_containers_needs_no_advice(lab, report, skewed, tmp_path):
    command = [
        "hadoop",
        "jar",
        examples_jar(lab),
        "wordcount",
        "-Dmapreduce.job.ubertask.enable=false",
    ]
    page = report(ran := lab.run(*command, f"{skewed}/1", f"{skewed}-2"))
    expect(page.locator("#advice")).to_have_text("The figures suggest no change.")
    assert sum(map(int, page.locator("#locality .number").all_inner_texts())) == 1
    assert "" not in page.locator("#counters td.quiet").all_inner_texts()
    latest = lab.hlab("report", cwd=tmp_path).stdout.strip()
    assert latest.removesuffix(".html") in ran.stderr and (tmp_path / latest).exists()


def test_failures_show_their_traceback(lab, report, skewed, tmp_path):
    job = write_job(tmp_path, WORDS.replace("word, 1", "word, 1 / 0"), SUM)
    (tmp_path / "bad.py").write_text("print(1 / 0)\n")
    streaming = ["mapred", "streaming", "-mapper", "bad.py", "-input", f"{skewed}/1", "-output"]
    for ran in (
        lab.hlab("run", job, f"{skewed}/1", f"{skewed}-3", check=False),
        lab.run(*streaming, f"{skewed}-4", cwd=tmp_path, check=False),
    ):
        said = report(ran).locator("#failure").inner_text()
        assert re.search(r"Traceback.*1 / 0.*ZeroDivisionError", said, re.DOTALL), said


def test_an_unknown_job_is_named(lab):
    assert lab.hlab("report", "nonsense", check=False).returncode == 2
    assert (
        "has no application_1_0001" in lab.hlab("report", "application_1_0001", check=False).stderr
    )


@pytest.mark.slow
def test_a_thousand_tasks_stay_readable(lab, report, skewed, tmp_path):
    options = [f"-D{SPLIT_SIZE}=2", "-Dmapreduce.job.ubertask.maxmaps=2000"]
    page = report(lab.hlab("run", *options, "wordcount", f"{skewed}/1", f"{skewed}-5"))
    expect(page.locator("body")).to_contain_text("1,000 map and 1 reduce")
    assert page.locator("#timeline").bounding_box()["height"] < 800
    assert page.evaluate("document.body.scrollHeight") < 4000
    assert (tmp_path / "report.html").stat().st_size < 1 << 20


@pytest.mark.slow
def test_every_step_of_a_run_is_shown_and_no_other_job(lab, report, skewed, tmp_path):
    command = ["run", "common-words", f"{skewed}/1"]
    first, second = (lab.hlab(*command, f"{skewed}-{name}") for name in ("6", "7"))
    steps = re.findall(r"application(_\d+_\d+)", first.stderr)
    page = report(first)
    assert len(steps) > 1 and re.findall(r"job(_\d+_\d+),", page.inner_text("body")) == steps
    assert page.locator("#steps a").count() == page.locator(".counters").count() == len(steps)
    expect(page.locator("#steps tr", has_text="step 1")).to_contain_text("100")
    latest = (tmp_path / lab.hlab("report", cwd=tmp_path).stdout.strip()).read_text()
    assert re.findall(r"job(_\d+_\d+),", latest) == re.findall(r"tion(_\d+_\d+)", second.stderr)

    # The ResourceManager forgets jobs sooner than the history server.
    no_yarn = lab.home
    no_yarn.plan.pages["resourcemanager"] = lab.home.url("historyserver")
    found = history.fetch(no_yarn, f"job{steps[-1]}").steps
    assert [step.summary["id"] for step in found] == [f"job{step}" for step in steps]


@pytest.mark.parametrize(
    ("kind", "while_waiting", "once_killed"),
    [
        ("SPARK", "is a SPARK application", "is a SPARK application"),
        pytest.param("MAPREDUCE", "has not finished", "ended as KILLED", marks=pytest.mark.slow),
    ],
)
def test_an_application_with_no_history_gets_the_true_reason(
    lab, tmp_path, kind, while_waiting, once_killed
):
    class_path = lab.run("hadoop", "classpath", "--glob").stdout.strip()
    name = lab.run(
        "jrunscript", "-cp", class_path, "-e", SUBMIT.replace("KIND", kind)
    ).stdout.strip()
    waiting = lab.hlab("report", name, check=False)
    lab.run("yarn", "application", "-kill", name)
    killed = lab.hlab("report", name, check=False)
    assert waiting.returncode == killed.returncode == 1
    assert while_waiting in waiting.stderr and once_killed in killed.stderr
    assert once_killed in lab.hlab("report", cwd=tmp_path, check=False).stderr
