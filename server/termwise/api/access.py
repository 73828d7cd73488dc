"""Where a server may listen, and who may call it."""

import hmac
import ipaddress
from dataclasses import dataclass

from termwise.errors import InputError

DEFAULT_ADDRESS = "localhost:8501"


def is_loopback(address: str) -> bool:
    """Whether HOST:PORT is surely on this machine. Names other than localhost are not looked up."""
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"{address!r} is not an address of the form HOST:PORT")
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str = ""
    certificate: bytes = b""
    key: bytes = b""

    def check_listening(self, address: str) -> None:
        if bool(self.certificate) != bool(self.key):
            raise InputError("TLS needs both --tls-cert and --tls-key")
        if not is_loopback(address) and not (self.token and self.certificate):
            raise InputError(
                f"{address} is not a loopback address: it needs a token (TERMWISE_TOKEN) "
                "and TLS (--tls-cert, --tls-key)"
            )

    def admits(self, authorization: str) -> bool:
        expected = f"Bearer {self.token}".encode()
        return not self.token or hmac.compare_digest(authorization.encode(), expected)
