"""Linux's Landlock: which files a process and its descendants may open, make and delete."""

import ctypes
import os
import stat
import struct
import sys
from collections.abc import Iterable

assert sys.platform == "linux"

SCOPES_SIGNALS = 6  # the version, in Linux 6.12
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK, _TRUNCATE = 1 << 6, 1 << 9, 1 << 11, 1 << 14
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SCOPE_SIGNAL = 2
_syscall = ctypes.CDLL(None, use_errno=True).syscall


def version() -> int:
    """0 if the kernel lacks it, or has it switched off."""
    return max(0, int(_syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def restrict(abi: int, readable: Iterable[str], listable: Iterable[str], writable: str) -> None:
    """For good. It also keeps other processes' memory, folders and open files out of reach."""
    known = (1 << min(12 + abi, 15)) - 1  # versions 2 and 3 each added one right
    limits = struct.pack("QQQ", known, 0, _SCOPE_SIGNAL * (abi >= SCOPES_SIGNALS))
    ruleset = _call(_CREATE_RULESET, limits, ctypes.c_size_t(len(limits)), 0)
    for path, rights in (
        *((path, _EXECUTE | _READ_FILE | _READ_DIR) for path in readable),
        *((path, _READ_DIR) for path in listable),
        (os.devnull, _READ_FILE | _WRITE_FILE | _TRUNCATE),
        (writable, ~(_MAKE_CHAR | _MAKE_SOCK | _MAKE_BLOCK)),
    ):
        descriptor = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _OF_A_FILE
        _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & known, descriptor), 0)
        os.close(descriptor)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _call(number: int, *arguments: object) -> int:
    if (result := int(_syscall(number, *arguments))) < 0:
        raise OSError(code := ctypes.get_errno(), f"Landlock: {os.strerror(code)}")
    return result
