"""Gives a kernel Unix sockets in a private folder. On ports, any account could read its output."""

import shutil
import tempfile
from typing import Any

from jupyter_client.provisioning import LocalProvisioner


class PrivateSockets(LocalProvisioner):  # type: ignore[misc]
    _folder = ""

    async def pre_launch(self, **options: Any) -> Any:
        # Not in HLAB_HOME or TMPDIR, since a socket's path can have only 107 bytes.
        self._folder = self._folder or tempfile.mkdtemp(prefix="hlab-kernel-", dir="/tmp")
        manager = self.parent
        manager.transport, manager.ip, manager.cache_ports = "ipc", f"{self._folder}/socket", False
        return await super().pre_launch(**options)

    async def cleanup(self, restart: bool = False) -> None:
        await super().cleanup(restart)
        if not restart:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = ""
