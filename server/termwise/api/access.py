"""Where a server may listen, and who may call it."""

import hmac
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from termwise.base.errors import InputError, TokenError

if TYPE_CHECKING:
    from termwise.service.service import Service

DEFAULT_ADDRESS = "localhost:8501"
DEFAULT_HTTP_ADDRESS = "localhost:8500"


def is_loopback_host(host: str) -> bool:
    """Names other than localhost are not looked up."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_loopback(address: str) -> bool:
    """Whether HOST:PORT is surely on this machine."""
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"{address!r} is not an address of the form HOST:PORT")
    return is_loopback_host(host)


@dataclass(frozen=True)
class Access:
    token: str = ""
    certificate: Path | None = None
    key: Path | None = None
    takes_stored_tokens: bool = False

    @property
    def demands_token(self) -> bool:
        return bool(self.token) or self.takes_stored_tokens

    def check_listening(self, address: str) -> None:
        if bool(self.certificate) != bool(self.key):
            raise InputError("TLS needs both --tls-cert and --tls-key")
        if not is_loopback(address) and not (self.demands_token and self.certificate):
            raise InputError(
                f"{address} is not a loopback address: it needs a token and TLS, "
                "which `termwise access setup HOST` makes"
            )

    def open(self, service: Service, token: str, is_own: Callable[[], bool]) -> Service:
        """The service as this caller may use it. `is_own`: it is the server's own account."""
        if self.token and hmac.compare_digest(token.encode(errors="replace"), self.token.encode()):
            return service
        if self.demands_token:
            return service.for_token(token if self.takes_stored_tokens else "")
        if service.is_token(token):
            return service.for_token(token)
        if not is_own():
            raise TokenError(
                "this server answers only the account that started it; for another, "
                "`termwise access grant NAME` makes a token"
            )
        return service
