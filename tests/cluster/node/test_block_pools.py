from types import SimpleNamespace

from hadoop_lab.cluster.node import block_pools


def test_a_datanode_rolls_back_an_upgrade_that_it_made_before_hlab_came(tmp_path):
    version = tmp_path / "current" / "BP-1" / "current" / "VERSION"
    version.parent.mkdir(parents=True)

    def options(release, created):
        version.write_text(f"cTime={created}\n")
        plan = SimpleNamespace(release=release, all_storage=[str(tmp_path)])
        return block_pools.prepare_start(SimpleNamespace(plan=plan))

    assert options("2", created=1) == options("3", created=1) == options("3", created=2) == []
    assert options("2", created=2) == ["-rollback"]
    assert options("2", created=1) == []
