"""Clients for the cluster's own HTTP interfaces."""

import contextlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import hdfs
import requests

from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.errors import LabError

timeout_seconds = 15.0  # hlab doctor has less patience
ERRORS = (requests.RequestException, hdfs.HdfsError)


@contextlib.contextmanager
def needing_answers() -> Iterator[None]:
    try:
        yield
    except ERRORS as fault:
        raise LabError(
            f"A daemon did not answer ({fault}). On a busy machine, try again; or see why: "
            "hlab doctor"
        ) from None


def session() -> requests.Session:
    direct = requests.Session()
    direct.trust_env = False  # the user's proxy cannot reach the cluster
    return direct


def webhdfs(home: Home) -> hdfs.InsecureClient:
    """It tries the active NameNode first, and then any other."""
    user, urls = (
        home.plan.user,
        dict.fromkeys([home.url("namenode"), *home.pair("namenode").values()]),
    )
    return hdfs.InsecureClient(
        ";".join(urls), user, root=f"/user/{user}", session=session(), timeout=timeout_seconds
    )


def webhdfs_call(home: Home, method: str, path: str, **query: str | int) -> Any:
    """The NameNode's answer, or None if the path has gone."""
    url = f"{home.url('namenode')}/webhdfs/v1{quote(path)}"
    query["user.name"] = home.plan.user
    with session() as client:
        response = client.request(method, url, params=query, timeout=timeout_seconds)
    if response.status_code == requests.codes.not_found:
        return None
    response.raise_for_status()
    return response.json()


def namenode_bean(home: Home, name: str, of: str = "") -> dict[str, Any]:
    """A JMX bean of a NameNode, by default the active one; empty while it loads its image."""
    page = home.plan.pages[of] if of else home.url("namenode")
    beans = _get(f"{page}/jmx?qry=Hadoop:service=NameNode,name={name}").json()["beans"]
    return dict(beans[0]) if beans else {}


def get(home: Home, daemon: str, path: str) -> requests.Response:
    return _get(f"{home.url(daemon)}{path}")


def _get(url: str) -> requests.Response:
    with session() as client:
        response = client.get(url, timeout=timeout_seconds)
    response.raise_for_status()
    return response


def get_json(home: Home, daemon: str, path: str) -> Any:
    return get(home, daemon, path).json()
