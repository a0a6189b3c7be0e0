"""Further HDFS users. They are names inside Hadoop, not accounts on any machine."""

import re
from collections.abc import Iterable

from hadoop_lab.errors import MisuseError

SHARED_GROUP = "users"


def parse(listed: object) -> list[str]:
    """Names from a YAML list, or from text with commas."""
    words = listed if isinstance(listed, list) else re.findall(r"[^,\s]+", str(listed))
    # HDFS's own pattern for user names, without the $ that -chown cannot take.
    faults = [
        f"{word!r} in hlab_users is not a user name. Give letters, digits and . _ -, "
        "starting with a letter, such as alice"
        for word in words
        if not (isinstance(word, str) and re.fullmatch(r"[A-Za-z_][A-Za-z0-9._-]{0,63}", word))
    ]
    if faults:
        raise MisuseError(*faults)
    return sorted(set(words))


def group_mapping(accounts: Iterable[str], further: Iterable[str]) -> str:
    """The accounts that run the cluster are its superusers. A further user has a group of their
    own and a shared one, as on a Linux machine."""
    groups = dict.fromkeys(accounts, "supergroup") | {it: f"{it},{SHARED_GROUP}" for it in further}
    return "".join(f"{name}={listed};" for name, listed in groups.items())
