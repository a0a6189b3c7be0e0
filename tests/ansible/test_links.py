from tests.support import CHECKOUT, run


def test_the_top_folder_links_to_every_file_of_the_collection():
    """For a new file: ln -sr ansible/roles/FILE roles/FILE"""

    def listed(folder, *patterns):
        return run(
            "git", "ls-files", "-co", "--exclude-standard", *patterns, cwd=folder
        ).stdout.split()

    parts, source = ("galaxy.yml", "meta", "plugins", "roles"), CHECKOUT / "ansible"
    wanted = {name: source / name for name in listed(source, *parts)}
    playbooks = {it.name for it in source.glob("*.yml")} - {"galaxy.yml"}
    wanted |= {f"playbooks/{name}": source / name for name in playbooks}
    assert {it: (CHECKOUT / it).resolve() for it in listed(CHECKOUT, "playbooks", *parts)} == wanted
    assert not [
        path for path in source.rglob("*") if path.is_symlink() and ".ansible" not in path.parts
    ]
