"""Clients for the cluster's own HTTP interfaces."""

from typing import Any

import hdfs
import requests

from hadoop_lab.cluster.home import Home

TIMEOUT_SECONDS = 15
ERRORS = (requests.RequestException, hdfs.HdfsError)


def session() -> requests.Session:
    direct = requests.Session()
    direct.trust_env = False  # the user's proxy cannot reach the cluster
    return direct


def webhdfs(home: Home) -> hdfs.InsecureClient:
    user = home.plan["user"]
    return hdfs.InsecureClient(
        home.url("namenode"), user, root=f"/user/{user}", session=session(), timeout=TIMEOUT_SECONDS
    )


def get_json(home: Home, daemon: str, path: str) -> Any:
    with session() as client:
        response = client.get(f"{home.url(daemon)}{path}", timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    return response.json()
