"""The forms in which keys cross the shuffle."""

import pickle
import struct
from typing import Any

from hadoop_lab.task.ordering import TEXT, ordered
from hadoop_lab.task.text import RESTORE, from_bytes, render_bytes

_TRAILER = struct.Struct(">II")
_TEXT_TAG = TEXT[0]


class Keys:
    """Bytes that sort and group the key, then a pickle that brings it back with its own type."""

    def encode(self, key: Any, tie_breaker: bytes = b"") -> bytes:
        identity = ordered(key)
        trailer = _TRAILER.pack(len(identity), len(identity) + len(tie_breaker))
        return b"".join((identity, tie_breaker, pickle.dumps(key, 5), trailer))

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded[_TRAILER.unpack(encoded[-8:])[1] :])

    def identity(self, encoded: bytes) -> bytes:
        """The part that equal keys share."""
        return encoded[: _TRAILER.unpack(encoded[-8:])[0]]

    def identities(self, encoded: list[bytes]) -> list[bytes]:
        return list(map(self.identity, encoded))


class CompactKeys(Keys):
    """The default: text, by far the commonest key, is a tag and its UTF-8 alone."""

    def encode(self, key: Any, tie_breaker: bytes = b"") -> bytes:
        if isinstance(key, str):
            return TEXT + key.encode("utf-8", RESTORE)
        return Keys.encode(self, key)

    def decode(self, encoded: bytes) -> Any:
        if encoded[0] == _TEXT_TAG:
            return encoded[1:].decode("utf-8", "surrogateescape")
        return Keys.decode(self, encoded)

    def identity(self, encoded: bytes) -> bytes:
        return encoded if encoded[0] == _TEXT_TAG else Keys.identity(self, encoded)

    def identities(self, encoded: list[bytes]) -> list[bytes]:
        return [key if key[0] == _TEXT_TAG else Keys.identity(self, key) for key in encoded]


class TextKeys(Keys):
    """Plain text, for a Java comparator or partitioner to read."""

    def encode(self, key: Any, tie_breaker: bytes = b"") -> bytes:
        return render_bytes(key)

    def decode(self, encoded: bytes) -> Any:
        return from_bytes(encoded)

    def identity(self, encoded: bytes) -> bytes:
        return encoded


class RawKeys(TextKeys):
    """Pydoop's private_encoding=False: str() goes in and bytes come out, for values too."""

    def encode(self, key: Any, tie_breaker: bytes = b"") -> bytes:
        return render_bytes(key if isinstance(key, bytes) else str(key))

    def decode(self, encoded: bytes) -> Any:
        return encoded
