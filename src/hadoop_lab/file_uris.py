"""What a file: URI means. Launchers import this, so it imports nothing."""

SCHEME = "file:"


def plain(word: str) -> str:
    """The path in file:a, file:/a, file:///a or file://localhost/a. Any other word is kept."""
    if not word.startswith(SCHEME):
        return word
    path = word.removeprefix(SCHEME)
    for authority in ("//localhost", "//"):
        if path.startswith(f"{authority}/"):
            return path.removeprefix(authority)
    return path
