"""Whether a connection on loopback comes from the account that runs the server."""

import ipaddress
import os
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

# From Linux's sock_diag(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, _ALL = 4, 20, 1, 0xFFFFFFFF
_HEADER, _UID_AND_INODE = struct.Struct("=IHHII"), struct.Struct("=64xII")


class End(NamedTuple):
    host: Address
    port: int

    @staticmethod
    def of(host: str, port: int) -> End:
        address = ipaddress.ip_address(host.strip("[]"))
        return End(getattr(address, "ipv4_mapped", None) or address, port)


def is_own(client: End, server: End) -> bool:
    """It is never remembered, since another account can take over a port."""
    if sys.platform == "linux":
        with suppress(OSError):
            return _owner_by_kernel(client, server) == os.geteuid()
    return _is_held_by_own_process(client, server)


def _owner_by_kernel(client: End, server: End) -> int | None:
    """Far faster than a search through the processes."""
    assert sys.platform == "linux"
    family = socket.AF_INET if client.host.version == 4 else socket.AF_INET6
    ends = struct.pack(
        "!HH16s16s", client.port, server.port, *(e.host.packed for e in (client, server))
    )
    request = struct.pack("=BB2xI36s4xII", family, socket.IPPROTO_TCP, _ALL, ends, _ALL, _ALL)
    header = _HEADER.pack(_HEADER.size + len(request), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(header + request)
        answer = kernel.recv(4096)
    # With no such connection, it answers with an error, or with a socket that listens on the port.
    if _HEADER.unpack_from(answer)[1] != _SOCK_DIAG_BY_FAMILY or answer[20:24] != ends[:4]:
        raise OSError
    uid, inode = _UID_AND_INODE.unpack_from(answer, _HEADER.size)
    return uid if inode else None  # a closed socket shows as root's


def _is_held_by_own_process(client: End, server: End) -> bool:
    for pid, local, remote in _connections():
        if pid and remote and (End.of(*local), End.of(*remote)) == (client, server):
            with suppress(psutil.Error):  # another account's process may not even be looked at
                return psutil.Process(pid).username() == psutil.Process().username()
    return False


def _connections() -> Iterator[tuple[int | None, Any, Any]]:
    try:
        yield from ((one.pid, one.laddr, one.raddr) for one in psutil.net_connections("tcp"))
    except psutil.AccessDenied:  # macOS tells only of one's own processes
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                own = process.net_connections("tcp")
                yield from ((process.pid, one.laddr, one.raddr) for one in own)
