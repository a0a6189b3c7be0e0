"""The conda mirror and the certificate authorities that the user has configured."""

import os
import ssl
from pathlib import Path
from typing import Any

import yaml

CHANNEL = "conda-forge"
CA_VARIABLES = ("SSL_CERT_FILE", "CONDA_SSL_VERIFY", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def _condarc() -> dict[str, Any]:
    """conda's own files, weakest first."""
    names = ["/etc/conda/.condarc", "~/.config/conda/.condarc", "~/.conda/.condarc", "~/.condarc"]
    files = [Path(name).expanduser() for name in (*names, os.environ.get("CONDARC", ""))]
    settings: dict[str, Any] = {}
    for file in filter(os.path.isfile, files):
        settings |= yaml.safe_load(file.read_bytes()) or {}
    return settings


def channel_url() -> str:
    """The channel's base address, ending in a slash."""
    condarc = _condarc()
    alias = (
        (condarc.get("custom_channels") or {}).get(CHANNEL)
        or os.environ.get("CONDA_CHANNEL_ALIAS")
        or condarc.get("channel_alias")
    )
    if alias:
        return f"{alias.rstrip('/')}/{CHANNEL}/"
    from rattler import Channel

    return Channel(CHANNEL).base_url


def ca_bundle() -> str | None:
    candidates = [
        _condarc().get("ssl_verify"),
        *map(os.environ.get, CA_VARIABLES),
        ssl.get_default_verify_paths().cafile,
    ]
    return next(
        (name for name in candidates if isinstance(name, str) and os.path.isfile(name)), None
    )
