"""Termwise's gRPC calls, with whichever version of protobuf Weblate has."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, message_factory

_SERVICE = "/termwise.v1.Termwise/"
_PIECE = 1 << 20


@cache
def _classes() -> dict[str, Any]:
    """Generated code would demand the protobuf release that generated it."""
    described = resources.files(__package__).joinpath("termwise.binpb").read_bytes()
    return dict(
        message_factory.GetMessages(descriptor_pb2.FileDescriptorSet.FromString(described).file)
    )


def _encoded(kind: str, **fields: object) -> bytes:
    return bytes(_classes()[f"termwise.v1.{kind}"](**fields).SerializeToString())


def _decoded(kind: str, data: bytes) -> Any:
    return _classes()[f"termwise.v1.{kind}"].FromString(data)


class Connection:
    """Beyond this machine it always has TLS."""

    def __init__(self, address: str, token: str, certificate: str, seconds: float) -> None:
        self._channel: Any  # it carries bytes, which its types do not allow
        settings = [("grpc.enable_http_proxy", 0)]  # a proxy would see the text
        if not re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\]):\d+", address):
            raise ValueError("the address must have the form HOST:PORT")
        if certificate or not re.fullmatch(r"(localhost|127(\.\d+){3}|\[::1\]):\d+", address):
            credentials = grpc.ssl_channel_credentials(certificate.encode() or None)
            self._channel = grpc.secure_channel(f"dns:///{address}", credentials, settings)
        else:
            self._channel = grpc.insecure_channel(address, settings)
        self._call: dict[str, Any] = {
            "timeout": seconds,
            "metadata": (("authorization", f"Bearer {token}"),),
        }

    def close(self) -> None:
        self._channel.close()

    def hand_over(self, name: str, data: bytes) -> dict[str, str]:
        """Uploads a file, unless the server has it."""
        file = {"sha256": hashlib.sha256(data).hexdigest(), "name": name}
        asked = _encoded("HasFileRequest", sha256=file["sha256"])
        answer = self._channel.unary_unary(f"{_SERVICE}HasFile")(asked, **self._call)
        if not _decoded("HasFileResponse", answer).present:
            starts = range(0, len(data), _PIECE)
            pieces = (
                _encoded("UploadRequest", name=name, data=data[n : n + _PIECE]) for n in starts
            )
            self._channel.stream_unary(f"{_SERVICE}Upload")(pieces, **self._call)
        return file

    def translate(self, options: dict[str, object], texts: Iterable[str]) -> list[Any]:
        requests = [_encoded("TranslateRequest", options=options, item={"text": t}) for t in texts]
        stream = self._channel.stream_stream(f"{_SERVICE}TranslateStream")
        return [_decoded("Translation", answer) for answer in stream(iter(requests), **self._call)]

    def check_profile(self, name: str) -> None:
        """Fails if the server, the token or the profile does."""
        method, asked = "ListProfiles", b""
        if name:
            method, asked = "GetProfile", _encoded("ProfileName", name=name)
        self._channel.unary_unary(_SERVICE + method)(asked, **self._call)
