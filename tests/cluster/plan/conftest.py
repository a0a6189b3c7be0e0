import pytest

from hadoop_lab.cluster.base import facts


@pytest.fixture
def host(tmp_path):
    """This machine's real facts, made roomy and idle so that each test adds only its own fault."""
    found = facts.gather(tmp_path / "home", tmp_path / "cache")
    disk = {"free_mb": 50_000, "writable": True}
    return found | {
        "memory_mb": 8192,
        "foreign_ports": [],
        "disks": {"HLAB_HOME": dict(disk), "HLAB_CACHE": dict(disk)},
    }
