"""One verified download, which resumes where an earlier one stopped."""

import http.client
import ssl
import time
import urllib.error
import urllib.parse
import urllib.request
from http import HTTPStatus
from pathlib import Path

from hadoop_lab import output
from hadoop_lab.cluster.install import seals
from hadoop_lab.errors import LabError

ATTEMPTS = 4
TIMEOUT_SECONDS = 60
REPORT_SECONDS = 2
BLOCK_BYTES = 1 << 16


def fetch(url: str, target: Path, sha256: str, size: int, tls: ssl.SSLContext | None) -> None:
    seals.discard_if_corrupt(target, sha256)
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    partial.touch()
    reason = ""
    for _ in range(ATTEMPTS):
        try:
            _fetch_rest(url, partial, size, tls)
        except (OSError, http.client.HTTPException) as fault:
            reason = str(fault)
            if isinstance(fault, urllib.error.HTTPError) and fault.code < 500:
                break
            continue
        if seals.is_intact(partial, sha256):
            partial.rename(target)
            return
        reason = "the transfer ended early"
        if partial.stat().st_size >= size:
            reason = "its sha256 differs from the lock"
            output.progress(f"{target.name} arrived corrupt; fetching it again")
            partial.write_bytes(b"")
    raise LabError(
        f"Could not fetch {target.name} from {urllib.parse.urlsplit(url).hostname}: {reason}. "
        "Check the network and https_proxy, or name a mirror as channel_alias in ~/.condarc, and "
        "run the same command again: it resumes."
    )


def _fetch_rest(url: str, partial: Path, size: int, tls: ssl.SSLContext | None) -> None:
    have = partial.stat().st_size
    if have >= size:
        return
    headers = {"User-Agent": "hadoop-lab"} | ({"Range": f"bytes={have}-"} if have else {})
    request = urllib.request.Request(url, headers=headers)
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS, context=tls) as response:
        resumed = response.status == HTTPStatus.PARTIAL_CONTENT
        if resumed:
            output.progress(f"{partial.stem}: resuming at {have / 1e6:.1f} MB")
        reported = time.monotonic()
        with partial.open("ab" if resumed else "wb") as file:
            while file.tell() <= size and (block := response.read(BLOCK_BYTES)):
                file.write(block)
                if time.monotonic() - reported > REPORT_SECONDS:
                    output.progress(
                        f"{partial.stem}: {file.tell() / 1e6:.0f} of {size / 1e6:.0f} MB"
                    )
                    reported = time.monotonic()
