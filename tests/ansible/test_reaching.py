import shlex

import pytest

from plugins.plugin_utils.reaching import with_absolute_files


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-F ssh.cfg -C", "-F {}/ssh.cfg -C"),
        ("-Fssh.cfg", "-F{}/ssh.cfg"),
        ("-o IdentityFile=ssh.cfg -l ssh.cfg", "-o IdentityFile={}/ssh.cfg -l ssh.cfg"),
        ("-o 'ProxyCommand=ssh -F ssh.cfg gate'", "-o 'ProxyCommand=ssh -F {}/ssh.cfg gate'"),
        ("-i ~/key -o UserKnownHostsFile=/dev/null", "-i ~/key -o UserKnownHostsFile=/dev/null"),
    ],
)
def test_files_in_sshs_arguments_are_found_from_any_folder(tmp_path, monkeypatch, given, expected):
    (tmp_path / "ssh.cfg").touch()
    monkeypatch.chdir(tmp_path)
    assert shlex.split(with_absolute_files(given)) == shlex.split(expected.format(tmp_path))
