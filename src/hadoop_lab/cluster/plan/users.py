"""HDFS's users: the accounts that run the cluster, and further ones, which are only names."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from hadoop_lab.cluster.base.facts import Facts
from hadoop_lab.errors import MisuseError

SHARED_GROUP = "users"
NAME = re.compile(r"\w[\w.-]{0,63}", re.ASCII)


def in_hdfs(login: str) -> str:
    """A login as a name that paths, URLs and YARN's scripts can hold. Hadoop itself drops the
    domain of jdoe@uni.edu, and that of UNI\\jdoe goes likewise."""
    name = unicodedata.normalize("NFKD", login.rpartition("\\")[2].partition("@")[0])
    letters = "".join(it for it in name if not unicodedata.combining(it))
    return re.sub(r"^[.-]|[^\w.$-]|\$(?!$)", "_", letters, flags=re.ASCII) or "_"


def login_variables(facts: Facts, agent: Path) -> dict[str, str]:
    """What every program of this account needs to log in to Hadoop. Most accounts need nothing."""
    login = facts["user"]
    if facts.get("is_nameless"):  # Pydoop needs a name too
        return {"JAVA_TOOL_OPTIONS": f'"-Xbootclasspath/p:{agent}"', "USER": login}
    return {} if login == in_hdfs(login) else {"HADOOP_USER_NAME": in_hdfs(login)}


def parse(listed: object) -> list[str]:
    """Names from a YAML list, or from text with commas."""
    words = listed if isinstance(listed, list) else re.findall(r"[^,\s]+", str(listed))
    faults = [
        f"{word!r} in hlab_users is not a user name. Give letters, digits and . _ -, "
        "such as alice, with quotes around a number"
        for word in words
        if not (isinstance(word, str) and NAME.fullmatch(word))
    ]
    if faults:
        raise MisuseError(*faults)
    return sorted(set(words))


def group_mapping(accounts: Iterable[str], further: Iterable[str]) -> str:
    """The accounts that run the cluster are its superusers. A further user has a group of their
    own and a shared one, as on a Linux machine."""
    groups = dict.fromkeys(accounts, "supergroup") | {it: f"{it},{SHARED_GROUP}" for it in further}
    return "".join(f"{name}={listed};" for name, listed in groups.items())
