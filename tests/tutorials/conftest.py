import pytest


@pytest.fixture
def sh(lab, tmp_path):
    """Types lines into a shell that has had eval "$(hlab env)". $D is a fresh HDFS folder."""
    folder = lab.new_folder()

    def type_in(lines, env=None, **options):
        env = {"D": folder} | (env or {})
        return lab.run("bash", "-eo", "pipefail", "-c", lines, cwd=tmp_path, env=env, **options)

    type_in.folder = folder
    yield type_in
    lab.hdfs.delete(folder, recursive=True)
