"""Other accounts and other sites' pages, against the shared cluster."""

import http.server
import os
import re
import shutil
import socket
import threading

import psutil
import pytest
from playwright.sync_api import expect

from hadoop_lab.cluster.base.processes import cluster_pids
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.node import web
from tests.diagnose.test_doctor import edited
from tests.support import run

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another account")
NOBODY = 65534
HOSTILE = "<img src=x onerror=document.title='ran'>\"'&amp;"


@pytest.fixture(scope="module")
def secret(lab):
    path = f"/user/{lab.home.plan.user}/{lab.new_folder()}/secret.js"
    lab.hdfs.write(path, b"window.stolen = 'secret';")
    return path


@pytest.fixture(scope="module")
def running_job(lab, secret):
    """So that an application master's ports are open too."""
    options = ["-background", "-mapper", "sleep 300", "-input", secret, "-output", f"{secret}-out"]
    said = lab.run("mapred", "streaming", f"-Dmapreduce.job.name={HOSTILE}", *options).stderr
    application = re.search(r"application_\d+_\d+", said)[0]
    page = f"{lab.home.url('resourcemanager')}/proxy/{application}/ws/v1/mapreduce/info"
    assert wait_until(lambda: "elapsedTime" in web.session().get(page).text, 90, interval=0.3)
    yield application
    lab.run("yarn", "application", "-kill", application)


def open_ports(lab):
    pids = set(cluster_pids(lab.root))
    sockets = psutil.net_connections("tcp")
    return sorted(it.laddr.port for it in sockets if it.pid in pids and it.status == "LISTEN")


def ask(port, request, uid=0, close_first=False):
    """What a port answers on a socket of that account's."""
    os.seteuid(uid)
    try:
        connection = socket.socket()
    finally:
        os.seteuid(0)
    with connection:
        connection.settimeout(20)
        connection.connect(("127.0.0.1", port))
        try:
            connection.sendall(request.encode())
            return b"" if close_first else connection.recv(1000)
        except ConnectionError:
            return b""


@as_root
def test_another_account_gets_no_answer_on_any_port(lab, running_job):
    ports, request = open_ports(lab), "GET /jmx HTTP/1.0\r\n\r\n"
    assert len(ports) >= sum(len(it.ports) for it in lab.home.plan.daemons.values()) + 3
    assert [port for port in ports if ask(port, request, NOBODY)] == []
    assert len([port for port in ports if ask(port, request)]) >= len(ports) - 2


@as_root
def test_a_socket_that_is_closed_at_once_does_not_pass_for_roots(lab, secret):
    port = int(lab.home.url("namenode").rpartition(":")[2])
    request = f"DELETE /webhdfs/v1{secret}?op=DELETE&user.name={lab.home.plan.user} HTTP/1.0"
    namenode = psutil.Process(lab.daemon_pid("namenode"))
    namenode.suspend()
    try:
        ask(port, f"{request}\r\n\r\n", NOBODY, close_first=True)
    finally:
        namenode.resume()
    assert not wait_until(lambda: not lab.hdfs.status(secret, strict=False), 1, interval=0.2)


@as_root
def test_another_account_cannot_enter_the_state_folder(lab):
    lab.root.parent.chmod(0o755)
    for path in (lab.root, lab.home.run / "supervisor.sock", lab.home.storage):
        said = run(shutil.which("ls"), f"{path}/", user=NOBODY, check=False).stderr
        assert "Permission denied" in said


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "foreign.test"},
        {"Host": "localhost.foreign.test:8088"},
        {"Host": "0.0.0.0:8088"},
        {"Origin": "http://foreign.test"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Referer": "http://localhost:3000/"},
        {"Sec-Fetch-Site": "same-site"},
        {"User-Agent": "Mozilla/5.0"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
    ids=str,
)
def test_every_http_port_refuses_a_foreign_request(lab, secret, running_job, headers):
    answers = {}
    for port in open_ports(lab):
        try:
            if web.session().get(f"http://localhost:{port}/jmx?qry=a:b=c", timeout=15).ok:
                answers[port] = web.session().get(
                    f"http://localhost:{port}/jmx?qry=a:b=c", headers=headers
                )
        except web.ERRORS:
            continue  # it speaks another protocol
    assert len(answers) >= len(lab.home.plan.pages) + 2  # the DataNode's inner one, a master's
    opening = f"{lab.home.url('namenode')}/webhdfs/v1{secret}?op=OPEN"
    at_datanode = web.session().get(opening, allow_redirects=False).headers["Location"]
    assert web.session().get(at_datanode).ok
    answers["webhdfs"] = web.session().get(at_datanode, headers=headers)
    assert {answer.status_code for answer in answers.values()} == {403}


@pytest.fixture(scope="module")
def other_site():
    class Blank(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<meta name=referrer content=no-referrer><body>")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Blank) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


ATTEMPTS = """async ([read, write, jmx]) => {
  const fetched = (url, options) => fetch(url, options).then(it => it.text(), () => '');
  const seen = [await fetched(read), await fetched(jmx)];
  await fetched(write, {method: 'PUT', body: 'x'});
  await new Promise(done => {
    const script = document.createElement('script');
    document.body.append(Object.assign(script, {src: read, onload: done, onerror: done}));
  });
  return seen.join() + window.stolen;
}"""


@pytest.mark.parametrize("site", ["localhost", "foreign.test", "rebound"])
def test_a_page_of_another_origin_neither_reads_nor_writes(lab, browser, other_site, secret, site):
    datanode, start = lab.home.url("datanode"), f"http://{site}:{other_site}"
    if site == "rebound":  # the page's own origin has become the DataNode's
        start = datanode = datanode.replace("localhost", "foreign.test")
    rpc = lab.home.setting("fs.defaultFS").removeprefix("hdfs://")
    query = f"user.name={lab.home.plan.user}&namenoderpcaddress={rpc}"
    read = f"{datanode}/webhdfs/v1{secret}?op=OPEN&{query}"
    write = f"{datanode}/webhdfs/v1{secret}.new?op=CREATE&{query}"
    with browser.new_context() as context:
        (page := context.new_page()).goto(start)
        seen = page.evaluate(ATTEMPTS, [read, write, f"{datanode}/jmx"])
    assert "secret" not in seen and "beans" not in seen
    assert lab.hdfs.status(f"{secret}.new", strict=False) is None


def test_a_link_from_elsewhere_and_a_tunnels_port_still_open_a_page(lab, browser, other_site):
    with browser.new_context() as context:
        (page := context.new_page()).goto(f"http://foreign.test:{other_site}")
        page.set_content(f"<a href={lab.home.url('resourcemanager')}>YARN</a>")
        page.get_by_role("link").click()
        expect(page.locator("h1")).to_contain_text("All Applications")
    tunnelled = {"Host": "localhost:1234", "Referer": "http://localhost:1234/explorer.html"}
    assert web.session().get(f"{lab.home.url('namenode')}/jmx?qry=a:b=c", headers=tunnelled).ok


def test_the_own_pages_upload_and_show_hostile_names_as_text(lab, browser, running_job):
    folder = f"/user/{lab.home.plan.user}/{lab.new_folder()}"
    lab.dfs("-touchz", f"{folder}/{HOSTILE}")
    with browser.new_context() as context:
        (page := context.new_page()).goto(f"{lab.home.url('namenode')}/explorer.html#{folder}")
        expect(page.locator("#table-explorer")).to_contain_text(HOSTILE)
        page.get_by_title("Upload Files").click()
        file = {"name": "up.txt", "mimeType": "text/plain", "buffer": b"uploaded"}
        page.locator("#modal-upload-file-input").set_input_files(file)
        page.locator("#modal-upload-file-button").click()
        expect(page.locator("#table-explorer")).to_contain_text("up.txt")
        assert page.title() != "ran"
        for path in ("cluster", f"cluster/app/{running_job}", f"proxy/{running_job}/"):
            page.goto(f"{lab.home.url('resourcemanager')}/{path}")
            expect(page.locator("body")).to_contain_text("<img src=x")
            assert page.title() != "ran"
    assert lab.dfs("-cat", f"{folder}/up.txt").stdout == "uploaded"


def test_a_browser_that_sends_no_fetch_headers_is_no_way_round(lab, browser, other_site, secret):
    """As on SSH hosts: to a name other than localhost, a browser sends no Sec-Fetch-Site."""
    pages = {
        name: lab.home.url(name).replace("localhost", "foreign.test")
        for name in ("namenode", "datanode")
    }
    rpc = lab.home.setting("fs.defaultFS").removeprefix("hdfs://")
    query = f"op=OPEN&user.name={lab.home.plan.user}&namenoderpcaddress={rpc}"
    read, jmx = f"{pages['datanode']}/webhdfs/v1{secret}?{query}", f"{pages['namenode']}/jmx"
    with (
        edited(lab.home.addresses, lambda text: f"{text}name foreign.test\n"),
        browser.new_context() as context,
    ):
        (page := context.new_page()).goto(f"http://localhost:{other_site}")
        assert "secret" not in page.evaluate(ATTEMPTS, [read, read, jmx])
        with page.expect_response(f"{jmx}?qry=a:b=c") as answer:
            page.evaluate("url => { location = url }", f"{jmx}?qry=a:b=c")
        assert answer.value.status == 403
        page.get_by_role("link", name="open it").click()
        expect(page.locator("body")).to_contain_text("beans")
        page.goto(f"{pages['namenode']}/dfshealth.html")
        expect(page.locator("#tab-overview")).to_contain_text("Safemode is off")


def test_a_browser_reaches_a_running_master_through_the_proxy(lab, running_job):
    yarn = lab.home.url("resourcemanager")
    headers = {"User-Agent": "Mozilla/5.0", "Referer": f"{yarn}/cluster"}
    url = f"{yarn}/proxy/{running_job}/ws/v1/mapreduce/info"
    assert "elapsedTime" in web.session().get(url, headers=headers).text
