"""Files for the generated Pydoop jobs. pydoop.hdfs starts a JVM, so most of them do without it."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


def load(context: Any, name: str) -> bytes:
    if context.job_conf.get("differential.pydoop-hdfs"):
        import pydoop.hdfs

        return bytes(pydoop.hdfs.load(name))
    if name.startswith("hdfs:"):
        with _webhdfs(context).read(urlsplit(name).path) as file:
            return bytes(file.read())
    return Path(urlsplit(name).path).read_bytes()


def save(context: Any, name: str, text: str) -> None:
    if context.job_conf.get("differential.pydoop-hdfs"):
        import pydoop.hdfs

        with pydoop.hdfs.open(name, "w") as file:
            file.write(text.encode())
    elif name.startswith("hdfs:"):
        _webhdfs(context).write(urlsplit(name).path, text.encode())
    else:
        path = Path(urlsplit(name).path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


def _webhdfs(context: Any) -> Any:
    import hdfs

    conf = context.job_conf
    return hdfs.InsecureClient(conf["differential.webhdfs"], conf["differential.user"])
