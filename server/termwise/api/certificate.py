"""A self-signed TLS certificate for a server, which its clients are told to trust."""

import ipaddress
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from termwise.base.errors import InputError

# The longest life that Apple's systems accept.
_DAYS = 825


def paths(home: Path) -> tuple[Path, Path]:
    return home / "server.pem", home / "server.key"


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        if not host or set(host) & set(":/ "):
            raise InputError(f"{host!r} is not a host name or an IP address") from None
        return x509.DNSName(host.encode("idna").decode())


def create(home: Path, hosts: Sequence[str]) -> Path:
    """It can sign no other, so trusting it trusts this server alone."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Termwise")])
    names = list(map(_name, dict.fromkeys([*hosts, "localhost", "127.0.0.1"])))
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_DAYS - 1))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    public, private = paths(home)
    pem, unlocked = serialization.Encoding.PEM, serialization.NoEncryption()
    private.touch(mode=0o600)
    private.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unlocked))
    public.write_bytes(certificate.public_bytes(pem))
    return public
