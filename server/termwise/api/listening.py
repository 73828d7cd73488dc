"""Taking a port, with a message that says why not."""

import socket

from termwise.base.errors import EngineError


def listen(address: str) -> socket.socket:
    host, _, port = address.rpartition(":")
    host = "127.0.0.1" if host == "localhost" else host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, int(port)), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise EngineError(f"cannot listen on port {port} of {host}: {cause}") from None
