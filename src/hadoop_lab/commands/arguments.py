"""Hadoop's generic options, which come before a tool's own."""

GENERIC = ("-D", "-conf", "-fs", "-jt", "-files", "-libjars", "-archives", "-tokenCacheFile")
# With one of these, the plan no longer tells which daemons or folders a command will use.
REDIRECTING_OPTIONS = ("-conf", "-fs", "-jt", "-dfs")
REDIRECTING_PROPERTIES = (
    *("fs.defaultFS=", "fs.default.name=", "dfs.namenode.name.dir=", "dfs.name.dir="),
    *("mapreduce.framework.name=local", "yarn.resourcemanager."),
)


def generic_length(arguments: list[str]) -> int:
    """How many of the first words are generic options and their values."""
    length = 0
    while length < len(arguments):
        if arguments[length] in GENERIC:
            length += 2
        elif arguments[length].startswith("-D"):
            length += 1
        else:
            break
    return length


def leave_the_cluster(arguments: list[str]) -> bool:
    return any(
        word in REDIRECTING_OPTIONS or word.removeprefix("-D").startswith(REDIRECTING_PROPERTIES)
        for word in arguments
    )


def ask_for_help(arguments: list[str]) -> bool:
    return arguments[0] in ("-h", "-help", "--help", "-usage", "-info")
