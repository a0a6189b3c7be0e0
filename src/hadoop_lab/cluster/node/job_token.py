"""Hadoop's credentials file, holding the one token that Pipes needs in uber mode."""

import secrets

PASSWORD_BYTES = 20


def generate() -> bytes:
    return token_file(secrets.token_bytes(PASSWORD_BYTES))


def token_file(password: bytes) -> bytes:
    """Format 0: one token named JobToken (identifier, password, kind, service), no secret keys."""
    fields = (b"JobToken", b"", password, b"mapreduce.job", b"")
    # Each length is a Hadoop variable-length integer, which is one byte up to 127.
    return b"HDTS\0\1" + b"".join(bytes([len(field)]) + field for field in fields) + b"\0"
