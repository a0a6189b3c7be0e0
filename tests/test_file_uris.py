import pytest

from hadoop_lab import file_uris


@pytest.mark.parametrize(
    ("word", "path"),
    [
        *((f"file:{start}/a b", "/a b") for start in ("", "//", "//localhost")),
        ("file:a/b", "a/b"),
        ("file://localhosts/a", "//localhosts/a"),
        *((word, word) for word in ("a", "/file:a", "hdfs:///a", "files:/a")),
    ],
)
def test_the_path_of_a_file_uri(word, path):
    assert file_uris.plain(word) == path
