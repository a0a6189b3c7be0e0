"""What is particular to the Docker form, on a real engine. The tests run in order."""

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

from devtools.release import CHOSEN, PORTS
from hadoop_lab.cluster.base.network import free_offset
from hadoop_lab.cluster.base.waiting import wait_until
from hadoop_lab.cluster.forms.docker import image, relay
from hadoop_lab.cluster.forms.docker.cluster import Docker
from hadoop_lab.cluster.forms.docker.engine import Engine
from hadoop_lab.cluster.node import applications, web
from tests import forms
from tests.ansible.runs import playbook
from tests.support import CHECKOUT, Lab, lacks, run

pytestmark = pytest.mark.slow

NOISE = random.Random(1).randbytes(3_000_000)
COUNTS = b"be\t2\nnot\t1\nor\t1\nto\t2\n"
NOBODY = 65534
AS_ON_MACOS = [sys.executable, CHECKOUT / "tests/cluster/base/another_system.py", "darwin"]
TEXT = "$HOME ${x} <a> 'b' \"c\""


@pytest.fixture(scope="module", autouse=True)
def docker(cache):
    with forms.docker():
        yield


@pytest.fixture(scope="module")
def containers():
    with tempfile.TemporaryDirectory(prefix="hlab-test-") as folder:
        made = Lab(f"{folder}/Zoë Adams")
        try:
            options = ["--port-offset", free_offset(), "--memory", "6g"]
            made.hlab("up", "--docker", *options, f"-Dmapreduce.job.tags={TEXT}")
            made.engine = Docker(made.root).engine
            yield made
        finally:
            made.hlab("destroy", "--yes")


@pytest.fixture
def sh(containers, tmp_path):
    (tmp_path / "my text.txt").write_text("to be or not to be\n")
    return containers.shell(tmp_path)


def inspected(containers):
    with containers.engine.api() as api:
        return {name: api.inspect_container(it) for name, it in containers.engine.running().items()}


def address_of(containers, name):
    networks = inspected(containers)[name]["NetworkSettings"]["Networks"]
    return networks[containers.engine.project]["IPAddress"]


def processes(containers, name):
    return run("docker", "top", containers.engine.name(name), "-efww").stdout


def starts(containers):
    return {name: it["State"]["StartedAt"] for name, it in inspected(containers).items()}


def test_containers_are_not_root_and_publish_on_loopback_alone(containers):
    found = inspected(containers)
    assert set(found) == {"master", "worker1", "client", "gateway"}
    assert {it["Config"]["User"] for it in found.values()} == {"hadoop"}
    published = [it["NetworkSettings"]["Ports"].values() for it in found.values()]
    assert [b["HostIp"] for ports in published for them in ports for b in them or ()] == [
        "127.0.0.1"
    ]
    assert json.loads(containers.hlab("status", "--json").stdout)["usable"]
    assert containers.findings() == {}
    got = containers.run("hdfs", "getconf", "-confKey", "mapreduce.job.tags").stdout
    assert got == f"{TEXT}\n"


def test_a_command_ends_with_its_input_or_before_it(containers):
    cluster = Docker(containers.root)
    assert cluster.run("master", ["cat"], NOISE) == NOISE
    reading, writing = os.pipe()
    with open(reading, "rb") as still_open, open(writing, "wb"), tempfile.TemporaryFile() as said:
        assert cluster.execute("worker1", ["sh", "-c", "pwd; exit 3"], still_open, said, said) == 3
        said.seek(0)
        assert said.read() == b"/opt/lab/home\n"
    assert cluster.run("client", ["true"], NOISE) == b""


@pytest.mark.parametrize("name", ["stop.yml", "destroy.yml"])
def test_the_playbooks_leave_containers_to_hlab(containers, name):
    refused = playbook(containers, name, "-e", "hlab_confirm=yes", check=False)
    assert "runs in Docker" in refused.stdout and relay.state(containers.home)


def test_a_launcher_takes_a_command_that_the_relay_has_started(containers):
    def imports_docker():
        listed = containers.dfs("-ls", "/", env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert "/user" in listed.stdout
        return "docker.client" in listed.stderr.replace("forms.docker.client", "")

    assert not imports_docker() and not imports_docker()
    run("docker", "restart", containers.engine.name("client"))
    assert imports_docker() and not imports_docker()
    containers.hlab("up")


def test_a_killed_launcher_takes_its_command_along(containers, tmp_path):
    def is_running():
        return "sleep(321)" in processes(containers, "client")

    command = ["python", "-c", "import time; time.sleep(321)"]
    options = {"env": containers.env, "cwd": tmp_path, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, **options) as launcher:
        has_started = wait_until(is_running, 30, interval=0.2)
        launcher.kill()
    assert has_started and wait_until(lambda: not is_running(), 30, interval=0.2)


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


def test_file_uris_mean_this_machine(sh, tmp_path):
    here = f"file://{tmp_path}"
    listed = sh(f"hdfs dfs -ls '{here}/*.txt'").stdout
    assert re.search(rf" 19 .* {re.escape(here)}/my text.txt$", listed, re.M)
    sh(f"hdfs dfs -mkdir {here}/new; hdfs dfs -cp text {here}/new; hdfs dfs -cp {here}/new back")
    assert sh("hdfs dfs -cat back/text").stdout == "to be or not to be\n"
    sh(f"hdfs dfs -mv {here}/new/text {here}/moved; hdfs dfs -rm -r -skipTrash {here}/new")
    assert sorted(os.listdir(tmp_path)) == ["moved", "my text.txt"]
    sh(f"hdfs dfs -rm {here}/moved", env={"HOME": str(tmp_path)})
    assert not (tmp_path / "moved").exists()
    assert Path(f"{tmp_path}/.Trash/Current{tmp_path}/moved").read_text() == "to be or not to be\n"


def test_java_and_python_work_in_the_users_folders(containers, sh, tmp_path):
    sh("hlab new counts --from java-wordcount; hlab new mine")
    readme = (tmp_path / "counts" / "README.md").read_text()
    typed = "\n".join(re.findall(r"^    (.*)", readme, re.M))
    assert sh(f"cd counts\n{typed}").stdout.endswith((tmp_path / "counts/expected.txt").read_text())
    assert "WordCount.class" in sh("jar tf counts/wordcount.jar").stdout
    assert "1 passed" in sh(f"cd /; pytest -q {tmp_path}/mine").stdout
    (tmp_path / "old.py").write_text("import os, pydoop\nprint os.environ['WORD'], raw_input()\n")
    sh("hlab convert old.py")
    assert sh("echo there | WORD=hello python old.py").stdout == "hello there\n"
    assert "raw_input" in (tmp_path / "old.py.bak").read_text()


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
    sh('hadoop jar "$HADOOP_HOME"/share/hadoop/mapreduce/*-examples-*.jar wordcount text java')
    assert containers.read_parts("java") == containers.read_parts("submitted") == [COUNTS]
    (tmp_path / "up.py").write_text("import sys\nprint(sys.stdin.read().upper().strip())\n")
    sh("mapred streaming -files $PWD/up.py -mapper up.py -reducer /bin/cat -input text -output up")
    assert b"TO BE OR NOT TO BE" in containers.read_parts("up")[0]


def test_side_files_arrive_beside_a_local_output(sh, tmp_path):
    job = (CHECKOUT / "jobs" / "wordcount" / "job.py").read_text()
    beside = "open(context.get_output_dir()[5:] + '.log', 'w').write('new'); context.emit(word, 1)"
    (tmp_path / "side.py").write_text(job.replace("context.emit(word, 1)", beside))
    (tmp_path / "out.log").write_text("old")
    sh("hlab run --local side.py my*.txt out")
    assert (tmp_path / "out" / "part-r-00000").read_bytes() == COUNTS
    assert [(tmp_path / it).read_text() for it in ("out.log", "out.log.~1~")] == ["new", "old"]


def test_a_submission_has_limits_and_cannot_write_here(containers, sh, tmp_path):
    job = (CHECKOUT / "jobs" / "wordcount" / "job.py").read_text()
    (tmp_path / "class").mkdir()
    (tmp_path / "expected").write_bytes(COUNTS)
    for name, start in {
        "greedy": "bytearray(3 << 30)",
        "stuck": "import signal; signal.signal(15, signal.SIG_IGN)\nwhile True: pass",
        "writer": "import os; open(os.environ['PWD'] + '/planted', 'w')",
    }.items():
        (tmp_path / "class" / f"{name}.py").write_text(f"{start}\n{job}")
    graded = sh("hlab check class my*.txt --expect expected --time-limit 20", check=False).stdout
    results = [row.split(",")[:2] for row in graded.splitlines()[1:]]
    assert results == [["greedy.py", "failed"], ["stuck.py", "timeout"], ["writer.py", "pass"]]
    assert "MemoryError" in graded and not (tmp_path / "planted").exists()
    assert "submitter" not in processes(containers, "client")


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
    before = starts(containers)
    containers.hlab("up", "--workers", "3", "--unset", "mapreduce.job.tags")
    assert starts(containers).items() > before.items()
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


def test_the_daemons_refuse_other_sites_through_the_gateway(containers):
    for url in containers.home.plan.pages.values():
        for headers in ({"Host": "foreign.test"}, {"Origin": "http://localhost:3000"}):
            answer = web.session().get(f"{url}/jmx", headers=headers)
            assert (answer.status_code, answer.text[:11]) == (403, "hadoop-lab ")
        own = {"Origin": containers.home.url("resourcemanager")}
        assert web.session().get(f"{url}/jmx", headers=own).ok


def test_another_account_is_turned_away(containers):
    if os.geteuid():
        lacks("root")

    def answer(uid, host, port, *options):
        curl = ["curl", "-sS", "--noproxy", "*", "-HHost: localhost", *options]
        url = f"http://{host}:{port}/webhdfs/v1/?op=LISTSTATUS"
        return run(*curl, url, user=uid, cwd="/", check=False).stdout

    page = urlsplit(containers.home.url("namenode")).port
    published = relay.state(containers.home)["port"]
    assert "FileStatuses" in answer(0, "127.0.0.1", page)
    assert not answer(NOBODY, "127.0.0.1", page)
    assert not answer(NOBODY, address_of(containers, "master"), page)
    for host in ("127.0.0.1", address_of(containers, "gateway")):
        assert not answer(NOBODY, host, published)
        assert not answer(NOBODY, host, published, "--haproxy-protocol")


def test_edited_files_reach_the_nodes(containers, sh):
    conf, before = containers.home.conf, starts(containers)
    listed = (conf / "dfs.exclude").read_text()
    (conf / "dfs.exclude").write_text(f"{listed}worker2\n")
    report = sh("hdfs dfsadmin -refreshNodes; hdfs dfsadmin -report").stdout
    assert re.search(r"Hostname: worker2\nDecommission Status : Decommission", report)
    (conf / "dfs.exclude").unlink()
    with (conf / "hadoop-env.sh").open("a") as file:
        file.write("export HADOOP_DATANODE_OPTS=-Dedited=yes\n")
    # As tutorials have it.
    core = conf / "core-site.xml"
    core.write_text(core.read_text().replace("hdfs://master", "hdfs://localhost"))
    assert "Saved your edit: fs.defaultFS" in containers.hlab("up").stderr
    assert "-Dedited=yes" in processes(containers, "worker3")
    assert (conf / "dfs.exclude").read_text() == listed
    assert starts(containers) == before
    moved = containers.hlab("up", "-Ddfs.namenode.name.dir=/home/hadoop/names", check=False)
    assert "would move" in moved.stderr and "goes when a container does" in moved.stderr


def test_a_retired_worker_can_return(containers):
    containers.hlab("up", "--workers", "2")
    assert len(json.loads(containers.hlab("status", "--json").stdout)["datanodes"]) == 2
    containers.hlab("up", "--workers", "3")
    states = json.loads(containers.hlab("status", "--json").stdout)["datanodes"]
    assert [it["state"] for it in states] == ["In Service"] * 3
    assert "datanode@worker3" in containers.hlab("blocks", "kept").stdout


def test_logs_and_local_jobs_need_no_running_cluster(containers, sh, tmp_path):
    names = list(map(containers.engine.name, containers.engine.running()))
    containers.hlab("down")
    codes = run("docker", "inspect", "--format={{.State.ExitCode}}", *names).stdout.split()
    assert set(codes) == {"0"} and not relay.state(containers.home)
    assert "SHUTDOWN_MSG" in containers.hlab("logs", "-n5", "namenode").stdout
    sh("hlab run --local wordcount my*.txt out")
    assert (tmp_path / "out" / "part-r-00000").read_bytes() == COUNTS
    assert "hlab up" in containers.dfs("-ls", check=False).stderr
    assert "namenode: started" in sh("start-dfs.sh").stdout
    assert containers.dfs("-cat", "uploaded", text=False).stdout == NOISE


def test_without_proc_the_gateway_publishes_every_page(containers):
    containers.hlab("down")
    hlab = "from hadoop_lab.cli import main; sys.argv = ['hlab', 'up']; main()"
    containers.run(*AS_ON_MACOS, hlab)
    ports = containers.engine.running()["gateway"]["Ports"]
    assert {it.get("PublicPort") for it in ports} - {None} == {*containers.home.plan.page_ports}
    with containers.hdfs.read("uploaded") as file:
        assert file.read() == NOISE and not relay.state(containers.home)


def test_destroy_leaves_nothing(containers):
    project = containers.engine.project
    containers.hlab("destroy", "--yes")
    assert not containers.root.exists() and project not in run("docker", "ps", "--all").stdout
    assert project not in run("docker", "volume", "ls").stdout


def test_docker_run_gives_one_node():
    offset, name = free_offset(), f"hlab-test-{os.getpid()}"
    pages = [it + offset for it in (8088, PORTS.namenode_page, PORTS.datanode_page)]
    ports = [f"--publish=127.0.0.1:{it}:{it}" for it in pages]
    options = [*ports, f"--env=HLAB_PORT_OFFSET={offset}", "--memory=3g", f"--name={name}"]

    def state():
        return json.loads(run("docker", "inspect", name).stdout)[0]["State"]

    run("docker", "run", "--detach", *options, image.ensure(Engine(""), release=CHOSEN))
    try:
        assert wait_until(lambda: state()["Health"]["Status"] == "healthy", 180, interval=1)
        script = (
            "echo to be or not to be | hdfs dfs -put - in && hlab run --no-uber wordcount in out"
        )
        run("docker", "exec", name, "bash", "-c", f"{script} && hlab doctor")
        result = f"http://localhost:{pages[1]}/webhdfs/v1/user/hadoop/out/part-r-00000?op=OPEN"
        assert web.session().get(result).content == COUNTS
        run("docker", "stop", name)
        assert state()["ExitCode"] == 0
    finally:
        run("docker", "rm", "--force", "--volumes", name)


def test_compose_gives_a_cluster_whose_volumes_outlive_it():
    def compose(*arguments):
        env = os.environ | {"HLAB_IMAGE": image.ensure(Engine(""), release=CHOSEN)}
        project = ["--project-name", f"hlab-test-{os.getpid()}"]
        return run("docker", "compose", *project, *arguments, cwd=CHECKOUT / "docker", env=env)

    try:
        compose("up", "--wait")
        script = "echo to be or not to be | hdfs dfs -put - in && hlab run wordcount in out"
        compose("exec", "-T", "client", "bash", "-c", script)
        compose("down")
        compose("up", "--wait")
        result = f"http://localhost:{PORTS.namenode_page}/webhdfs/v1/user/hadoop/out/part-r-00000?op=OPEN"
        assert web.session().get(result).content == COUNTS
    finally:
        compose("down", "--volumes")
