"""The Docker form on a real engine, used from this machine as on macOS. The tests run in order."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest

from devtools import docker_engine
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import engine
from hadoop_lab.cluster.node import applications, web
from tests.support import CHECKOUT, Lab, run

pytestmark = pytest.mark.slow

NOISE = random.Random(1).randbytes(3_000_000)
COUNTS = b"be\t2\nnot\t1\nor\t1\nto\t2\n"
TEXT = "$HOME ${x} <a> 'b' \"c\""


@pytest.fixture(scope="module", autouse=True)
def docker(cache):
    if not docker_engine.is_possible():
        pytest.skip(f"needs {docker_engine.NEEDS}")
    folder = cache.root / "docker-engine"
    with docker_engine.running(folder) as variables, pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def containers():
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/home")
        try:
            options = ["--port-offset", free_offset(), "--memory", "6g"]
            made.hlab("up", "--docker", *options, f"-Dmapreduce.job.tags={TEXT}")
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture
def sh(containers, tmp_path):
    (tmp_path / "my text.txt").write_text("to be or not to be\n")

    def type_in(lines, **options):
        return containers.run("bash", "-eo", "pipefail", "-c", lines, cwd=tmp_path, **options)

    return type_in


def test_containers_are_not_root_and_publish_on_loopback_alone(containers):
    found = engine.containers(containers.home.docker)
    assert set(found) == {"master", "worker1", "client", "gateway"}
    assert {it["Config"]["User"] for it in found.values()} == {"hadoop"}
    published = [it["NetworkSettings"]["Ports"].values() for it in found.values()]
    assert {b["HostIp"] for ports in published for them in ports for b in them or ()} == {
        "127.0.0.1"
    }
    assert json.loads(containers.hlab("status", "--json").stdout)["usable"]
    assert containers.findings() == {}
    got = containers.run("hdfs", "getconf", "-confKey", "mapreduce.job.tags").stdout
    assert got == f"{TEXT}\n"


def test_files_of_this_machine_go_in_and_come_back(containers, sh, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "noise").write_bytes(NOISE)
    sh(f'hdfs dfs -put "my text.txt" text; hdfs dfs -put {tmp_path}/folder kept')
    assert sh("echo piped | hdfs dfs -put - piped; hdfs dfs -cat piped").stdout == "piped\n"
    sh("hdfs dfs -get kept; hdfs dfs -get kept/noise copy; hdfs dfs -getmerge kept merged")
    assert {(tmp_path / name).read_bytes() for name in ("kept/noise", "copy", "merged")} == {NOISE}
    assert "exists" in sh("hdfs dfs -get text copy", check=False).stderr
    assert (tmp_path / "copy").read_bytes() == NOISE
    assert "`/absent': No such file" in sh("hdfs dfs -put /absent x", check=False).stderr
    sh("hdfs dfs -moveFromLocal copy moved")
    assert not (tmp_path / "copy").exists()


def test_jobs_run_from_this_machine(containers, sh, tmp_path):
    ran = sh("hlab new mine; hlab run mine text counts")
    assert f"{containers.home.url('resourcemanager')}/proxy/" in ran.stderr
    assert containers.read_parts("counts") == [COUNTS]
    for start in (
        "--local mine/job.py my*.txt out",
        f"--overwrite mine 'file:my*' file:{tmp_path}/out",
    ):
        sh(f"hlab run --counters counters.json {start}")
        assert (tmp_path / "out" / "part-r-00000").read_bytes() == COUNTS
    assert "MAP_INPUT_RECORDS" in (tmp_path / "counters.json").read_text()
    assert "already exists" in sh("hlab run --local mine my*.txt out", check=False).stderr
    assert "is on the local file system" in sh("hlab run mine my*.txt x", check=False).stderr
    sh("pydoop submit --upload-file-to-cache mine/job.py job text submitted")
    sh("hlab check mine my*.txt")
    sh("hadoop jar $HADOOP_HOME/share/hadoop/mapreduce/*-examples-*.jar wordcount text java")
    assert containers.read_parts("java") == containers.read_parts("submitted") == [COUNTS]
    (tmp_path / "up.py").write_text("import sys\nprint(sys.stdin.read().upper().strip())\n")
    sh("mapred streaming -files $PWD/up.py -mapper up.py -reducer /bin/cat -input text -output up")
    assert b"TO BE OR NOT TO BE" in containers.read_parts("up")[0]


def test_failures_and_ctrl_c_reach_this_machine(containers, sh, tmp_path):
    job = (CHECKOUT / "jobs" / "wordcount" / "job.py").read_text()
    (tmp_path / "bad.py").write_text(job.replace("context.emit(word, 1)", "1 / 0"))
    failed = sh("hlab run bad.py text never", check=False)
    assert (failed.returncode, "ZeroDivisionError" in failed.stderr) == (1, True)
    application = re.search(r"application_\d+_\d+", failed.stderr)[0]
    assert "ZeroDivisionError" in sh(f"hlab logs {application}").stdout
    (tmp_path / "slow.py").write_text(
        job.replace("context.emit(word, 1)", "__import__('time').sleep(99)")
    )
    command = [sys.executable, "-m", "hadoop_lab", "run", tmp_path / "slow.py", "text", "never"]
    with subprocess.Popen(command, env=containers.env, stderr=subprocess.PIPE, text=True) as slow:
        assert "Running" in slow.stderr.readline()
        slow.send_signal(signal.SIGINT)
        assert "Interrupted" in slow.communicate()[1]
    assert wait_until(lambda: not applications.unfinished(containers.home), 20)


def test_growing_spreads_blocks_and_tasks(containers, sh, tmp_path):
    containers.hlab("up", "--workers", "3", "--unset", "mapreduce.job.tags")
    everywhere = "datanode@worker1, datanode@worker2, datanode@worker3"
    assert everywhere in containers.hlab("blocks", "kept").stdout
    opening = f"{containers.home.url('namenode')}/webhdfs/v1/user/hadoop/kept/noise?op=OPEN"
    places = {
        web.session().get(opening, allow_redirects=False).headers["Location"] for _ in range(40)
    }
    assert len({urlsplit(place).port for place in places}) > 1
    assert {urlsplit(place).hostname for place in places} == {"localhost"}
    assert {web.session().get(place).content for place in places} == {NOISE}
    containers.hdfs.write("uploaded", NOISE)
    assert containers.hdfs.status("uploaded")["length"] == len(NOISE)
    sh(f'curl -sfL -T "my text.txt" "{opening.replace("kept/noise?op=OPEN", "curled?op=CREATE")}"')
    assert sh("hdfs dfs -cat curled").stdout == "to be or not to be\n"
    assert "DataNode" in containers.hlab("logs", "datanode@worker3").stdout

    package = tmp_path / "package"
    package.mkdir()
    (package / "shout.py").write_text("WORD = 'loud'\n")
    (package / "pyproject.toml").write_text('[project]\nname = "shout"\nversion = "1"\n')
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=package)
    job = (CHECKOUT / "jobs" / "wordcount" / "job.py").read_text()
    (tmp_path / "loud.py").write_text(job.replace("(word, 1)", "(__import__('shout').WORD, 1)"))
    sh("hlab pip install package/dist/*.whl; hlab run --reducers 3 loud.py text curled loud")
    assert b"".join(containers.read_parts("loud")) == b"loud\t12\n"
    report = Path(tmp_path, sh("hlab report").stdout.strip()).read_text()
    assert len(set(re.findall(r"<td>(localhost:\d+)</td>", report))) > 1


def test_every_link_leads_through_the_gateway(containers, browser):
    home, pages = containers.home, set(containers.home.plan.pages.values())
    assert wait_until(lambda: not applications.unfinished(home), 20)
    queue = [f"{home.url('namenode')}/dfshealth.html#tab-datanode", *sorted(pages)]
    seen, reached = set(), set()
    with browser.new_context() as context:
        page = context.new_page()
        while queue:
            link = queue.pop(0)
            kind = re.sub(r"\d+", "", urldefrag(link)[0].partition("?")[0]), urlsplit(link).port
            if (kind, urldefrag(link)[1]) in seen or re.search(r"/logs/\w+\.log|/static/", link):
                continue
            seen.add((kind, urldefrag(link)[1]))
            answer = web.session().get(link, timeout=60)
            assert answer.ok and urlsplit(answer.url).hostname == "localhost", link
            reached.add(f"http://{urlsplit(link).netloc}")
            if moved := re.search(r'"refresh" content="\d+; *url=([^"]+)', answer.text, re.I):
                queue.append(urljoin(answer.url, moved[1]))
            elif "html" in answer.headers.get("Content-Type", ""):
                page.goto(link, wait_until="networkidle" if ".html" in answer.url else "load")
                links = page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")
                # YARN's tables are filled in later, from text in a script.
                links += [
                    urljoin(page.url, it) for it in re.findall("href='([^'{]+)'", answer.text)
                ]
                queue += [it for it in links if urlsplit(it).port]
    assert reached == pages
    assert any("/jobhistory/logs/" in kind[0] for kind, _ in seen)


def test_the_gateway_refuses_foreigners_and_the_daemons_this_machine(containers):
    for url in containers.home.plan.pages.values():
        for headers in ({"Host": "foreign.test"}, {"Origin": "http://localhost:3000"}):
            assert web.session().get(f"{url}/jmx", headers=headers).status_code == 403
    project = containers.home.docker
    address = engine.containers(project)["master"]["NetworkSettings"]["Networks"][project]
    with pytest.raises(web.ERRORS):
        web.session().get(
            containers.home.url("namenode").replace("localhost", address["IPAddress"])
        )


def test_shrinking_and_restarting_keep_the_data(containers):
    containers.hlab("up", "--workers", "2")
    containers.hlab("down")
    found = engine.containers(containers.home.docker)
    assert {name: it["State"]["ExitCode"] for name, it in found.items()} == dict.fromkeys(
        ("master", "worker1", "worker2", "client", "gateway"), 0
    )
    assert "hlab up" in containers.dfs("-ls", check=False).stderr
    assert list(containers.findings()) == ["down"]
    containers.hlab("up")
    for name in ("kept/noise", "uploaded"):
        assert containers.dfs("-cat", name, text=False).stdout == NOISE
    fsck = containers.run("hdfs", "fsck", "/").stdout
    assert "is HEALTHY" in fsck and re.search(r"Under-replicated blocks:\s+0 ", fsck)
    run(
        "docker",
        "exec",
        f"{containers.home.docker}-worker2",
        "hadoop-daemon.sh",
        "stop",
        "datanode",
    )
    assert "datanode@worker2 is stopped" in containers.findings()["daemon"]
    assert containers.findings("--fix") == {}


def test_destroy_leaves_nothing(containers):
    project = containers.home.docker
    containers.hlab("destroy", "--yes")
    assert not containers.root.exists() and not engine.containers(project)
    assert project not in run("docker", "volume", "ls").stdout


def test_docker_run_gives_one_node():
    offset, name = free_offset(), f"hlab-test-{os.getpid()}"
    ports = [f"--publish=127.0.0.1:{it + offset}:{it + offset}" for it in (8088, 50070, 50075)]
    options = [*ports, f"--env=HLAB_PORT_OFFSET={offset}", "--memory=3g", f"--name={name}"]

    def state():
        return json.loads(run("docker", "inspect", name).stdout)[0]["State"]

    run("docker", "run", "--detach", *options, engine.ensure_image())
    try:
        assert wait_until(lambda: state()["Health"]["Status"] == "healthy", 180, interval=1)
        script = (
            "echo to be or not to be | hdfs dfs -put - in && hlab run --no-uber wordcount in out"
        )
        run("docker", "exec", name, "bash", "-c", f"{script} && hlab doctor")
        result = (
            f"http://localhost:{50070 + offset}/webhdfs/v1/user/hadoop/out/part-r-00000?op=OPEN"
        )
        assert web.session().get(result).content == COUNTS
        run("docker", "stop", name)
        assert state()["ExitCode"] == 0
    finally:
        run("docker", "rm", "--force", "--volumes", name)


def test_compose_gives_a_cluster_whose_volumes_outlive_it():
    def compose(*arguments):
        env = os.environ | {"HLAB_IMAGE": engine.ensure_image()}
        project = ["--project-name", f"hlab-test-{os.getpid()}"]
        return run("docker", "compose", *project, *arguments, cwd=CHECKOUT / "docker", env=env)

    try:
        compose("up", "--wait")
        script = "echo to be or not to be | hdfs dfs -put - in && hlab run wordcount in out"
        compose("exec", "-T", "client", "bash", "-c", script)
        compose("down")
        compose("up", "--wait")
        result = "http://localhost:50070/webhdfs/v1/user/hadoop/out/part-r-00000?op=OPEN"
        assert web.session().get(result).content == COUNTS
    finally:
        compose("down", "--volumes")
