"""A node's end of a copy: send FOLDER NAME, or receive FOLDER. The files travel as a tar stream."""

import os
import sys
import tarfile


def main(verb: str, folder: str, *names: str) -> None:
    if verb == "send":
        with tarfile.open(fileobj=sys.stdout.buffer, mode="w|", dereference=True) as archive:
            for name in names:
                if os.path.exists(path := os.path.join(folder, name)):
                    archive.add(path, name)
        return
    os.makedirs(folder, 0o700, exist_ok=True)
    with tarfile.open(fileobj=sys.stdin.buffer, mode="r|", bufsize=1 << 20) as archive:
        archive.extractall(folder, filter="data")
    sys.stdin.buffer.read()  # the stream's padding


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (OSError, tarfile.TarError) as fault:
        sys.exit(f"The copy failed: {fault}")
