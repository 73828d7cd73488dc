"""Taking a port, with a message that says why not."""

import errno
import socket

from termwise.base.errors import EngineError

_NO_IPV6 = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)


def listen(address: str) -> list[socket.socket]:
    """localhost is two addresses, and Windows tries ::1 first."""
    host, _, port = address.rpartition(":")
    hosts = ("127.0.0.1", "::1") if host.lower() == "localhost" else (host.strip("[]"),)
    taken: list[socket.socket] = []
    for host in hosts:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        number = taken[0].getsockname()[1] if taken else int(port)
        try:
            taken.append(socket.create_server((host, number), family=family, backlog=1024))
        except OSError as error:
            if taken and error.errno in _NO_IPV6:
                break
            for own in taken:
                own.close()
            cause = str(error.strerror).partition(" (")[0].lower()
            raise EngineError(f"cannot listen on port {port} of {host}: {cause}") from None
    return taken
