"""A master and two workers, each with its own sshd and account, from first contact to the end."""

import json
import random
import re
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from devtools.release import PORTS
from hadoop_lab.cluster.base.waiting import wait_until
from tests.ansible.runs import changed_tasks, differing_paths
from tests.forms import Controller, ssh_machines
from tests.support import run

pytestmark = pytest.mark.slow

JOB = Path(__file__).with_name("slow_count.py")
WORKERS = ["worker1", "worker2"]
SETTINGS = {"hlab_memory": "3g"}


def rest(controller, path):
    url = f"http://master:8088/ws/v1/cluster{path}"
    return json.loads(controller.run("curl", "-sf", url).stdout)


def count(controller, *options):
    output = f"counts-{random.getrandbits(32)}"
    counters = controller.machines.folder / "counters.json"
    controller.hlab("run", "--counters", counters, *options, JOB, "words", output)
    lines = controller.dfs("-cat", f"{output}/part-*").stdout.splitlines()
    return lines, json.loads(counters.read_text())["hosts"]


@pytest.fixture(scope="module")
def machines(cache):
    with ssh_machines(["master", *WORKERS, "stranger"]) as made:
        yield made


@pytest.fixture(scope="module")
def controller(machines):
    return Controller(machines)


@pytest.fixture(scope="module")
def expected(controller):
    """Puts four files of words, and returns the lines that counting them must give."""
    chance = random.Random(7)
    texts = [[f"w{chance.randrange(500)}" for _ in range(5000)] for _ in range(4)]
    for number, words in enumerate(texts):
        controller.dfs("-put", "-", f"words/{number}", input=" ".join(words))
    counts = Counter(word for words in texts for word in words)
    return [f"{word}\t{counts[word]}" for word in sorted(counts)]


def state_folder(machines, name):
    return machines.home(name) / ".local" / "share" / "hadoop-lab"


def test_every_hosts_faults_come_together_before_anything_is_written(machines, controller):
    hosts_file = machines.folder / "master" / "hosts"
    right = hosts_file.read_text()
    hosts_file.write_text(f"127.0.1.1 master\n{right}")
    inventory = json.loads(machines.inventory(WORKERS, hlab_memory="1g").read_text())
    inventory["all"]["children"]["workers"]["hosts"]["worker2"]["hlab_address"] = "worker_2"
    (machines.folder / "faulty.json").write_text(json.dumps(inventory))
    try:
        refused = controller.hlab("up", "-i", machines.folder / "faulty.json", check=False)
    finally:
        hosts_file.write_text(right)
    assert refused.returncode == 1
    assert "On master, master is 127.0.1.1" in refused.stderr
    assert "worker_2 has an underscore" in refused.stderr
    assert "worker1: The memory budget is 1024 MB" in refused.stderr
    assert not controller.root.exists()
    assert not any(state_folder(machines, name).exists() for name in ("master", *WORKERS))


def test_a_setting_that_hosts_must_share_is_refused_on_one_by_name(machines, controller):
    inventory = json.loads(machines.inventory(WORKERS, **SETTINGS).read_text())
    worker = inventory["all"]["children"]["workers"]["hosts"]["worker2"]
    worker |= {"hlab_port_offset": 100}
    (machines.folder / "faulty.json").write_text(json.dumps(inventory))
    said = controller.hlab("up", "-i", machines.folder / "faulty.json", check=False).stderr
    assert "hlab_port_offset differs between master and worker2" in said


def test_a_host_that_does_not_answer_is_named(machines, controller):
    machines.partition("worker2", is_cut=True)
    try:
        refused = controller.hlab("up", "-i", machines.inventory(WORKERS), check=False)
    finally:
        machines.partition("worker2", is_cut=False)
    assert "Cannot look at worker2" in refused.stderr


def test_the_playbook_provisions_as_its_check_said_and_then_changes_nothing(machines, controller):
    inventory = machines.inventory(WORKERS, **SETTINGS)
    predicted = controller.playbook("site.yml", "-i", inventory, "--check")
    assert not any(any(machines.home(name).iterdir()) for name in ("master", *WORKERS))
    assert changed_tasks(controller.playbook("site.yml", "-i", inventory)) == changed_tasks(
        predicted
    )
    recap = controller.playbook("site.yml", "-i", inventory).stdout.split("PLAY RECAP")[1]
    assert recap.count("changed=0") == 5
    status = json.loads(controller.hlab("status", "--json").stdout)
    assert {node["address"] for node in status["datanodes"]} == {
        f"{machines.address(name)}:{PORTS.datanode_transfer}" for name in WORKERS
    }
    assert state_folder(machines, "worker1").stat().st_uid not in (
        0,
        machines.home("worker2").stat().st_uid,
    )


def test_a_jobs_tasks_land_on_both_workers(controller, expected):
    lines, hosts = count(controller, "-D", "nap=2")
    assert lines == expected
    assert set(hosts) == set(WORKERS)
    assert controller.dfs("-stat", "%r", "words/0").stdout == "2\n"


def test_drift_on_a_worker_is_predicted_and_repaired(machines, controller):
    root, cache = state_folder(machines, "worker1"), machines.home("worker1") / ".cache"
    site, launcher = root / "hadoop/etc/hadoop/hdfs-site.xml", root / "hadoop/libexec/launcher"
    jar = next(cache.glob("hadoop-lab/jars/hadoop-streaming-*.jar"))
    right = site.read_text()
    site.write_text(right.replace(">268435456<", ">0<"))
    launcher.chmod(0o644)
    (root / "kit" / "hadoop_lab").unlink()
    jar.unlink()
    predicted = controller.playbook("site.yml", "--check", "--diff")
    assert differing_paths(predicted) == {site, launcher, root / "kit" / "hadoop_lab"}
    assert not jar.exists()
    repaired = controller.playbook("site.yml", "--diff")
    assert differing_paths(repaired) == differing_paths(predicted)
    assert changed_tasks(repaired) == changed_tasks(predicted)
    assert "hlab up -D dfs.datanode.du.reserved=0" in repaired.stderr
    assert site.read_text() == right and jar.exists()


def test_daemons_listen_on_their_own_address_and_turn_strangers_away(machines, controller):
    for name in ("master", "worker1"):
        listening = run(*machines.inside(name), "ss", "-Hltn").stdout.split("\n")
        addresses = {
            line.split()[3].rpartition(":")[0] for line in listening if line and ":22 " not in line
        }
        assert machines.address(name) in addresses
        assert addresses <= {machines.address(name), "127.0.0.1"}
    pages = [
        f"master:{PORTS.namenode_page}",
        "master:8088",
        f"worker1:{PORTS.datanode_page}",
        "worker1:8042",
        "worker1:13562",
        "master:9000",
    ]

    def answered():
        curl = [*machines.inside("stranger"), "curl", "-s", "-m", "10"]
        return [
            page for page in pages if run(*curl, f"http://{page}/", check=False).returncode == 0
        ]

    assert answered() == []
    allowed = machines.inventory(WORKERS, **SETTINGS, hlab_allow=[machines.address("stranger")])
    controller.hlab("up", "-i", allowed)
    assert answered() == pages


def test_an_added_package_reaches_every_node(machines, controller, expected, tmp_path):
    with zipfile.ZipFile(wheel := tmp_path / "greeting-1-py3-none-any.whl", "w") as archive:
        archive.writestr("greeting.py", "WORD = 'hello'\n")
        archive.writestr(
            "greeting-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n"
        )
        archive.writestr(
            "greeting-1.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
        archive.writestr("greeting-1.dist-info/RECORD", "")
    controller.hlab("pip", "install", wheel)
    for name in WORKERS:
        python = state_folder(machines, name) / "python" / "bin" / "python"
        printed = run(
            *machines.inside(name), python, "-Bc", "import greeting; print(greeting.WORD)"
        )
        assert printed.stdout == "hello\n"


@pytest.mark.parametrize("loss", ["kill", "partition"])
def test_losing_a_worker_in_mid_job_changes_no_output(machines, controller, expected, loss):
    """The killed worker holds the application master, and the partitioned one only tasks."""

    def are_both_busy():
        nodes = rest(controller, "/nodes?states=RUNNING")["nodes"]["node"]
        return sum(node["numContainers"] for node in nodes) >= 4 and all(
            it["numContainers"] for it in nodes
        )

    with ThreadPoolExecutor() as pool:
        counting = pool.submit(count, controller, "-D", "nap=10")
        assert wait_until(are_both_busy, 120, interval=0.5)
        (job,) = rest(controller, "/apps?states=RUNNING")["apps"]["app"]
        masters = job["amHostHttpAddress"].partition(":")[0]
        if loss == "kill":
            machines.power_off(victim := masters)
        else:
            (victim,) = set(WORKERS) - {masters}
            machines.partition(victim, is_cut=True)
        try:
            lines, hosts = counting.result()
        finally:
            machines.boot(victim) if loss == "kill" else machines.partition(victim, is_cut=False)
    assert lines == expected
    assert victim not in hosts
    controller.hlab("up")


def test_logs_come_from_the_other_hosts(controller):
    assert "Starting NameNode" in controller.hlab("logs", "namenode").stdout
    assert "Starting DataNode" in controller.hlab("logs", "datanode@worker2").stdout


def test_a_shrink_that_would_lose_a_block_is_refused(machines, controller):
    single = ["-D", "dfs.replication=1", "-D", "dfs.blocksize=1m"]
    controller.dfs(*single, "-put", "-", "single", input="x" * (20 << 20))
    machines.partition("worker2", is_cut=True)
    try:
        refused = controller.hlab(
            "up", "-i", machines.inventory(["worker1"], **SETTINGS), check=False
        )
    finally:
        machines.partition("worker2", is_cut=False)
    assert refused.returncode == 1
    assert "could lose blocks" in refused.stderr
    assert controller.home.plan.workers == 2


def test_a_worker_leaves_with_no_block_lost(machines, controller, expected):
    controller.hlab("up", "-i", machines.inventory(["worker1"], **SETTINGS))
    assert not re.search(
        "java|supervisor",
        run("ps", "-o", "args", "-u", machines.home("worker2").stat().st_uid, check=False).stdout,
    )
    report = controller.run("hdfs", "fsck", "/").stdout
    assert "is HEALTHY" in report
    assert re.search(r"Under-replicated blocks:\s+0 ", report)
    assert controller.dfs("-cat", "single").stdout == "x" * (20 << 20)
    assert count(controller)[0] == expected


def test_a_worker_that_missed_a_restore_returns_without_its_old_blocks(machines, controller):
    controller.hlab("snapshot", "save", saved := machines.folder / "saved.zip")
    controller.hlab("snapshot", "restore", "--yes", saved)
    both, blocks = machines.inventory(WORKERS, **SETTINGS), state_folder(machines, "worker2")
    refused = controller.hlab("up", "-i", both, check=False).stderr
    assert "worker2 left the cluster before a snapshot was restored" in refused
    assert f"delete {blocks}/hdfs/datanode or move it away" in refused
    (blocks / "hdfs" / "datanode").rename(machines.home("worker2") / "old-blocks")
    controller.hlab("up", "-i", both)
    assert "datanode@worker2" in controller.hlab("blocks", "single").stdout
    assert "missed_a_restore" not in controller.home.settings_file.read_text()


def test_stop_and_destroy_need_no_inventory(machines, controller):
    controller.playbook("stop.yml")
    assert controller.hlab("status", check=False).returncode == 1
    assert controller.playbook("destroy.yml", check=False).returncode != 0
    assert state_folder(machines, "master").exists()
    controller.hlab("destroy", "--yes")
    assert not any(state_folder(machines, name).exists() for name in ("master", *WORKERS))
    assert not controller.root.exists()
