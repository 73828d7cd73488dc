"""Where a server may listen, and who may call it."""

import hmac
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from termwise.base.errors import ForbiddenError, InputError, TokenError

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
class Caller:
    profiles: tuple[str, ...] = ()
    """Those that it is limited to. With none, it may do everything."""

    def sees(self, profile: str) -> bool:
        return not self.profiles or profile in self.profiles

    def profile(self, asked: str) -> str:
        """A limited caller never gets the server's default, which may be another customer's."""
        if not asked and len(self.profiles) == 1:
            return self.profiles[0]
        if not self.sees(asked):
            raise ForbiddenError(f"this token opens only the profiles {', '.join(self.profiles)}")
        return asked

    def check_unlimited(self) -> None:
        if self.profiles:
            raise ForbiddenError("a token that is limited to profiles cannot change or delete any")


@dataclass(frozen=True)
class Access:
    token: str = ""
    certificate: Path | None = None
    key: Path | None = None
    stored_tokens: Callable[[str], list[str] | None] | None = None
    """From a token to its profiles, or to None if it is unknown."""

    @property
    def demands_token(self) -> bool:
        return bool(self.token or self.stored_tokens)

    def check_listening(self, address: str) -> None:
        if bool(self.certificate) != bool(self.key):
            raise InputError("TLS needs both --tls-cert and --tls-key")
        if not is_loopback(address) and not (self.demands_token and self.certificate):
            raise InputError(
                f"{address} is not a loopback address: it needs a token and TLS, "
                "which `termwise access setup HOST` makes"
            )

    def caller(self, token: str) -> Caller:
        given = token.encode(errors="replace")
        if not self.demands_token or (
            self.token and hmac.compare_digest(given, self.token.encode())
        ):
            return Caller()
        if self.stored_tokens and (profiles := self.stored_tokens(token)) is not None:
            return Caller(tuple(profiles))
        raise TokenError("the token is missing or wrong")
