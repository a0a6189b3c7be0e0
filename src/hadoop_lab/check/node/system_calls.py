"""The system calls that a submission may make, as a seccomp filter. All others do not exist.

So it has no socket, cannot leave its process group, and cannot change a file's mode, owner or time,
which Landlock leaves open.
"""

import ctypes
import errno
import os
import socket
import struct
import sys
import tempfile
import termios
from collections.abc import Iterator

from hadoop_lab.errors import LabError

assert sys.platform == "linux"

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close close_range
    creat dup dup2 dup3 pipe pipe2 sendfile splice copy_file_range fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 fadvise64
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask mkdir mkdirat rmdir
    rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat
    brk mmap mprotect mremap munmap madvise mincore msync membarrier
    fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    futex sched_yield sched_getaffinity sched_getparam sched_getscheduler getcpu getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    alarm setitimer getitimer pause restart_syscall nanosleep clock_nanosleep
    select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom shutdown getsockname getpeername getsockopt
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups getresuid
    getresgid getrlimit getrusage times time gettimeofday clock_gettime clock_getres uname sysinfo
    getrandom
""".split()  # noqa: SIM905
# These do nothing, and succeed: copying a file calls them. A lock could signal to another run.
IGNORED = """
    chmod fchmod fchmodat utime utimes utimensat futimesat listxattr llistxattr flistxattr flock
""".split()  # noqa: SIM905
SIGNALS = ("kill", "tkill", "tgkill")

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_MASKED_EQUAL, _ALL = 7, (1 << 64) - 1
_NAMESPACES_AND_PARENT = 0x7E028000  # clone's flags
_FCNTL = (0, 1, 2, 3, 4, 1030)  # copies and flags; not F_SETOWN, which signals
_FCNTL_LOCKS = (6, 7)
_IOCTL = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")
_PRCTL = (1, 15, 16)  # the signal at a parent's death, and a thread's name
_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER = 38, 22, 2
_prctl = ctypes.CDLL(None, use_errno=True).prctl

Condition = tuple[int, int, int]  # an argument's place, a mask, and its value under the mask


def _rules(may_signal: bool) -> Iterator[tuple[int, str, list[Condition]]]:
    yield from ((_ALLOW, name, []) for name in ALLOWED)
    yield from ((_ERRNO, name, []) for name in IGNORED)
    yield from ((_ALLOW if may_signal else _ERRNO | errno.EPERM, name, []) for name in SIGNALS)
    yield _ERRNO | errno.EACCES, "socket", []
    # A pair for datagrams could send to any address.
    yield _ALLOW, "socketpair", [(0, _ALL, socket.AF_UNIX), (1, 0xF, socket.SOCK_STREAM)]
    yield _ALLOW, "clone", [(0, _NAMESPACES_AND_PARENT, 0)]
    yield _ALLOW, "prlimit64", [(0, _ALL, 0), (2, _ALL, 0)]  # only to read its own limits
    yield from ((_ALLOW, "fcntl", [(1, _ALL, it)]) for it in _FCNTL)
    yield from ((_ERRNO, "fcntl", [(1, _ALL, it)]) for it in _FCNTL_LOCKS)
    yield from ((_ALLOW, "ioctl", [(1, _ALL, getattr(termios, it))]) for it in _IOCTL)
    yield from ((_ALLOW, "prctl", [(0, _ALL, it)]) for it in _PRCTL)
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied.
    for name, place in (("open", 1), ("openat", 2)):
        for mask, flags in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            yield _ALLOW, name, [(place, mask, flags)]


def build(may_signal: bool) -> bytes:
    """`may_signal` if something else keeps signals inside the sandbox."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise LabError(
            "The sandbox needs the library libseccomp. Install it: "
            "sudo apt install libseccomp2, or sudo dnf install libseccomp"
        ) from None
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.ENOSYS))
    for action, name, conditions in _rules(may_signal):
        # A call that is too new for the library stays forbidden, and glibc takes an older one.
        if (number := library.seccomp_syscall_resolve_name(name.encode())) >= 0:
            packed = b"".join(struct.pack("IIQQ", n, _MASKED_EQUAL, *it) for n, *it in conditions)
            code = library.seccomp_rule_add_array(context, action, number, len(conditions), packed)
            if code:
                raise LabError(f"libseccomp refused a rule for {name}: {os.strerror(-code)}")
    with tempfile.TemporaryFile() as file:
        library.seccomp_export_bpf(context, file.fileno())
        file.seek(0)
        return file.read()


def forbid_new_privileges() -> None:
    _set(_NO_NEW_PRIVILEGES, 1, 0)


def install(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    header = ctypes.create_string_buffer(
        struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    )
    _set(_SET_SECCOMP, _FILTER, ctypes.addressof(header))


def _set(option: int, *arguments: int) -> None:
    if _prctl(option, *map(ctypes.c_ulong, (*arguments, 0, 0))):
        raise OSError(code := ctypes.get_errno(), f"seccomp: {os.strerror(code)}")
