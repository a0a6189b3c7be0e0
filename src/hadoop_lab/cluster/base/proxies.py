"""The user's HTTP proxy, which cannot reach the cluster. Launchers import this."""

import os
from collections.abc import Iterable


def setting(kind: str) -> str:
    """The variable http_proxy, https_proxy, all_proxy or no_proxy, in either case."""
    return os.environ.get(f"{kind}_proxy") or os.environ.get(f"{kind.upper()}_PROXY", "")


def exempt_hosts() -> list[str]:
    return setting("no").replace(",", " ").split()


def exempting(hosts: Iterable[str]) -> dict[str, str]:
    """The variables that send curl, hdfscli and the like straight to these hosts too."""
    if not (setting("http") or setting("all")) or exempt_hosts() == ["*"]:
        return {}
    # curl and Python match an IPv6 address without brackets, and httpx fails on them.
    listed = dict.fromkeys([*exempt_hosts(), *(host.strip("[]") for host in hosts)])
    return dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(listed))
