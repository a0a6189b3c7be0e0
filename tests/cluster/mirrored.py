"""WSL2's mirrored networking, as two network namespaces. Making them takes root.

Linux sends all TCP for 127.0.0.1 out through loopback0. Windows keeps what is for its own ports,
sends the rest back, and knows no other loopback address.
"""

import contextlib
import os
import shutil
import subprocess

from tests.support import lacks, run

WINDOWS_PORTS = "61000-65000"
EACH_SIDE = """
ip link set lo up
ip link set loopback0 address 02:00:00:00:00:0{own} up
for name in route_localnet accept_local; do echo 1 > /proc/sys/net/ipv4/conf/loopback0/$name; done
for link in all loopback0; do echo 0 > /proc/sys/net/ipv4/conf/$link/rp_filter; done
ip neighbour add 169.254.0.1 lladdr 02:00:00:00:00:0{other} dev loopback0
ip route add 127.0.0.1 via 169.254.0.1 dev loopback0 onlink src 127.0.0.1 table 127
ip rule add priority 3 lookup local
ip rule delete priority 0
ip rule add priority 2 ipproto tcp lookup 127
"""
LINUX = "ip rule add priority 0 iif loopback0 lookup local"
WINDOWS = f"""
echo {WINDOWS_PORTS.replace("-", " ")} > /proc/sys/net/ipv4/ip_local_port_range
echo 1 > /proc/sys/net/ipv4/ip_forward
ip rule add priority 0 iif loopback0 ipproto tcp dport {WINDOWS_PORTS} lookup local
ip rule add priority 1 from 127.128.0.0/9 blackhole
"""


@contextlib.contextmanager
def machine():
    """The words that run a command in Linux, and those that run one in Windows."""
    if os.geteuid():
        lacks("root")
    with _namespace() as (_, linux), _namespace() as (pid, windows):
        peer = ["peer", "name", "loopback0", "netns", pid]
        run(*linux, "ip", "link", "add", "loopback0", "type", "veth", *peer)
        run(*linux, "sh", "-ec", EACH_SIDE.format(own=1, other=2) + LINUX)
        run(*windows, "sh", "-ec", EACH_SIDE.format(own=2, other=1) + WINDOWS)
        yield linux, windows


@contextlib.contextmanager
def _namespace():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "--net", "sh", "-c", "echo; cat"], **pipes) as holder:
        holder.stdout.readline()
        yield holder.pid, [shutil.which("nsenter"), f"--target={holder.pid}", "--net"]
