"""Termwise over gRPC."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import grpc

from termwise.api import wire
from termwise.api.access import DEFAULT_ADDRESS, is_loopback
from termwise.api.python.frontend import Frontend
from termwise.api.python.settings import Method
from termwise.base import errors
from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.documents.result import Progress, TranslatedDocument
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.profile import File
from termwise.translation.item import Item
from termwise.translation.result import Translation
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import TermwiseStub

_ERRORS = {
    grpc.StatusCode.NOT_FOUND: NotFoundError,
    grpc.StatusCode.INVALID_ARGUMENT: InputError,
    grpc.StatusCode.ABORTED: errors.ConflictError,
    grpc.StatusCode.UNAUTHENTICATED: errors.TokenError,
    grpc.StatusCode.PERMISSION_DENIED: errors.ForbiddenError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: errors.OverloadError,
}


class Client(Frontend):
    """Reads the files that a call names, and uploads those that the server lacks.

    `token` defaults to TERMWISE_TOKEN. `certificate`, by default TERMWISE_TLS_CA, is the PEM file
    to trust. Beyond loopback TLS is always used. `timeout` is in seconds, for each call.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        token: str | None = None,
        certificate: Path | str | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__()
        certificate = certificate or os.environ.get("TERMWISE_TLS_CA")
        token = token or os.environ.get("TERMWISE_TOKEN")
        settings = [("grpc.enable_http_proxy", 0)]  # a proxy would see the text
        if not is_loopback(address) or certificate:
            trusted = b"".join(SourceFile.at(certificate).chunks()) if certificate else None
            self._channel = grpc.secure_channel(
                address, grpc.ssl_channel_credentials(trusted), settings
            )
        else:
            self._channel = grpc.insecure_channel(address, settings)
        self._address, self._timeout = address, timeout
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._stub = TermwiseStub(self._channel)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            details = str(error.details())
            if "larger than max" in details:
                raise InputError("the request is larger than the limit of 4 MiB") from None
            if error.code() in _ERRORS:
                raise _ERRORS[error.code()](details) from None
            if details.startswith(("failed to connect", "errors resolving", "DNS")):
                cause = "no TLS connection" if "andshake" in details else "no answer"
                details = f"{cause}; is `termwise serve` running there?"
            raise EngineError(f"server {self._address}: {details}") from None

    def _call[T](self, method: Callable[..., T], request: object) -> T:
        with self._errors():
            return method(request, timeout=self._timeout, metadata=self._metadata)

    def _hand_over(self, source: SourceFile, file: File, keep: bool) -> File:  # noqa: ARG002
        if self._ask(Service.has_file, file.sha256):
            return file
        pieces = (pb.UploadRequest(data=chunk) for chunk in source.chunks())
        stored = self._call(self._stub.Upload, chain([pb.UploadRequest(name=file.name)], pieces))
        return File(stored.sha256, file.name)

    def _translate(self, options: Options, items: Iterable[Item]) -> Iterator[Translation]:
        first = wire.write(options, pb.Options)
        failures: list[Exception] = []

        def requests() -> Iterator[pb.TranslateRequest]:
            try:
                for number, item in enumerate(items):
                    own = None if number else first
                    yield pb.TranslateRequest(options=own, item=wire.write(item, pb.Item))
            except Exception as error:  # gRPC would log it, and report only a cancellation
                failures.append(error)

        answers = self._call(self._stub.TranslateStream, requests())
        try:
            with self._errors():
                yield from (wire.read(answer, Translation) for answer in answers)
        finally:
            answers.cancel()
        if failures:
            raise failures[0]

    def _translate_document(
        self, options: Options, file: SourceFile, retranslate: bool
    ) -> Generator[Progress | TranslatedDocument]:
        events = self._call(
            self._stub.TranslateDocument, wire.document_requests(options, file, retranslate)
        )
        try:
            with self._errors():
                yield from wire.document(events)
        finally:
            events.cancel()

    def _ask[**P, T](self, method: Method[P, T], *arguments: P.args, **_: P.kwargs) -> T:
        name = method.__name__
        answer = self._call(
            getattr(self._stub, wire.CALLS[name].name), wire.request(name, arguments)
        )
        with self._errors():
            result: T = wire.result(name, answer)
        return result

    def close(self) -> None:
        self._channel.close()
