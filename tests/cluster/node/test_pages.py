"""The cluster's web pages, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        failures = []
        context.on("response", lambda it: it.status >= 400 and failures.append(it.url))
        yield context.new_page()
        assert [url for url in failures if not url.endswith("favicon.ico")] == []


def dead_links(page):
    """Links to the cluster that do not answer. Those to other hosts are left alone."""
    page.wait_for_load_state()
    links = set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
    assert not [
        link for link in links if re.match(r"http://[^/.]+:\d+", link) and "//localhost" not in link
    ]
    local = [link for link in links if link.startswith("http://localhost")]
    assert local
    return [link for link in local if not web.session().get(link, timeout=60).ok]


def test_a_file_can_be_found_and_downloaded(lab, page):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/poem.txt", "naïve lines\n".encode())
    page.goto(lab.home.url("namenode"))
    page.get_by_role("link", name="Datanodes").click()
    expect(page.locator("#tab-datanode")).to_contain_text("localhost")
    page.get_by_role("link", name="Utilities").click()
    page.get_by_role("link", name="Browse the file system").click()
    for name in ("user", lab.home.plan.user, folder, "poem.txt"):
        if name == folder:  # the home may hold more than a page of folders
            page.get_by_role("searchbox").fill(folder)
        page.locator(f'tr[inode-path="{name}"] a.explorer-browse-links').click()
    with page.expect_download() as download:
        page.get_by_text("Download").click()
    assert download.value.path().read_text() == "naïve lines\n"


@pytest.mark.parametrize("options", [[], ["--no-uber"]], ids=["uber", "containers"])
def test_a_finished_job_leads_to_its_counters_and_a_task_log(lab, page, options):
    folder = lab.new_folder()
    lab.hdfs.write(f"{folder}/in", b"one two\nthree\n")
    ran = lab.hlab("run", *options, "wordcount", f"{folder}/in", f"{folder}/out")
    application = re.search(r"application_\d+_\d+", ran.stderr + ran.stdout)[0]

    def report():
        return web.get_json(lab.home, "resourcemanager", f"/ws/v1/cluster/apps/{application}")[
            "app"
        ]

    assert wait_until(lambda: report()["logAggregationStatus"] == "SUCCEEDED", 60, interval=0.2)

    page.goto(lab.home.url("resourcemanager"))
    assert dead_links(page) == []
    page.get_by_role("link", name=application).click()
    assert dead_links(page) == []
    page.get_by_role("link", name="History").first.click()
    job_page = page.url
    assert dead_links(page) == []
    page.get_by_role("link", name="Counters").click()
    expect(page.locator("tr", has_text="Map input records").last).to_contain_text("2")
    page.goto(job_page)
    page.get_by_role("link", name="Map tasks").click()
    page.get_by_role("link", name=re.compile("task_")).first.click()
    assert dead_links(page) == []
    page.get_by_role("link", name="logs", exact=True).first.click()
    expect(page.locator("body")).to_contain_text("Log Type: syslog")
