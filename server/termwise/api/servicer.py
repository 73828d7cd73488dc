"""The calls of termwise.v1.Termwise."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import grpc

from termwise.api import peers, wire
from termwise.api.access import Access
from termwise.api.failures import statuses
from termwise.base.concurrency import with_updates
from termwise.base.errors import InputError, told
from termwise.documents.result import Progress, TranslatedDocument
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.translation.item import Item
from termwise.v1 import termwise_pb2 as pb

if TYPE_CHECKING:
    type Context = grpc.aio.ServicerContext[Any, Any]

# A client's clock for a deadline starts before the server's.
_DEADLINE_SLACK = 0.5


class Servicer:
    """A call without a method here is the service's method of its name."""

    def __init__(self, service: Service, access: Access, ends: list[tuple[str, int]]) -> None:
        """`ends` are the addresses that the server listens on."""
        self._service, self._access = service, access
        self._ends = [peers.End.of(*end) for end in ends]
        for name, call in wire.CALLS.items():
            if not hasattr(self, call.name):
                setattr(
                    self,
                    call.name,
                    partial(self._send_file if call.server_streaming else self._answer, name),
                )

    @asynccontextmanager
    async def _call(self, context: Context) -> AsyncIterator[Service]:
        """Checks the token, and turns errors into status codes."""
        metadata = dict(tuple(context.invocation_metadata() or ()))
        token = str(metadata.get("authorization", "")).removeprefix("Bearer ")
        try:
            yield self._access.open(self._service, token, partial(self._is_own, context))
        except Exception as error:
            await context.abort(grpc.StatusCode[statuses(error)[0]], told(error))

    def _is_own(self, context: Context) -> bool:
        host, _, port = unquote(context.peer()).partition(":")[2].rpartition(":")
        client = peers.End.of(host, int(port))
        own = (end for end in self._ends if end.host.version == client.host.version)
        return any(peers.is_own(client, end) for end in own)

    async def _result(self, name: str, request: object, context: Context) -> Any:
        async with self._call(context) as service:
            return await getattr(service, name)(*await wire.arguments(name, request))

    async def _answer(self, name: str, request: object, context: Context) -> Any:
        return wire.response(name, await self._result(name, request, context))

    async def _send_file(
        self, name: str, request: object, context: Context
    ) -> AsyncIterator[pb.FilePiece]:
        for piece in wire.pieces(await self._result(name, request, context)):
            yield pb.FilePiece(data=piece)

    async def Translate(self, request: pb.TranslateRequest, context: Context) -> Any:
        request.options.priority = request.options.priority or pb.PRIORITY_INTERACTIVE
        async with self._call(context) as service:
            options, item = await wire.arguments("translate", request)
            try:
                return wire.write(await service.translate(options, item), pb.Translation)
            except asyncio.CancelledError:
                _finish_if_timed_out(service, context, [(options, item)])
                raise

    async def TranslateStream(
        self, request_iterator: AsyncIterator[pb.TranslateRequest], context: Context
    ) -> AsyncIterator[pb.Translation]:
        unanswered: deque[tuple[Options, Item]] = deque()

        async def requests() -> AsyncIterator[tuple[Options, Item]]:
            options = Options()
            async for request in request_iterator:
                if request.HasField("options"):
                    options = wire.read(request.options, Options)
                unanswered.append((options, wire.read(request.item, Item)))
                yield unanswered[-1]

        async with self._call(context) as service:
            try:
                async with aclosing(service.translate_many(requests())) as results:
                    async for result in results:
                        unanswered.popleft()
                        yield wire.write(result, pb.Translation)
            finally:
                _finish_if_timed_out(service, context, unanswered)

    async def TranslateDocument(
        self, request_iterator: object, context: Context
    ) -> AsyncIterator[pb.DocumentEvent]:
        async with self._call(context) as service:
            asked = await wire.arguments("translate_document", request_iterator)
            updates: AsyncGenerator[Progress | TranslatedDocument]
            async with aclosing(
                updates := with_updates(partial(service.translate_document, *asked))
            ):
                async for update in updates:
                    if isinstance(update, TranslatedDocument):
                        for event in wire.document_events(update):
                            yield event
                    else:
                        yield wire.progress_event(update)

    async def Extract(self, requests: object, context: Context) -> AsyncIterator[pb.Extracted]:
        whole = await self._result("extract", requests, context)
        for piece in wire.pieces(whole.data):
            yield wire.write(replace(whole, data=piece), pb.Extracted)

    async def Merge(self, requests: object, context: Context) -> AsyncIterator[pb.DocumentEvent]:
        merged = await self._result("merge", requests, context)
        yield wire.progress_event(Progress(len(merged.rows), len(merged.rows), merged.languages))
        for event in wire.document_events(merged):
            yield event

    async def Upload(
        self, request_iterator: AsyncIterator[pb.UploadRequest], context: Context
    ) -> pb.File:
        async def chunks(start: bytes) -> AsyncIterator[bytes]:
            yield start
            async for message in messages:
                yield message.data

        async with self._call(context) as service:
            if (
                not (first := await anext(messages := aiter(request_iterator), None))
                or not first.name
            ):
                raise InputError("an upload's first message needs the file's name")
            return wire.write(await service.upload(first.name, chunks(first.data)), pb.File)


def _finish_if_timed_out(
    service: Service, context: Context, requests: Iterable[tuple[Options, Item]]
) -> None:
    """The client will ask again, and should then find the answers in the cache."""
    left = context.time_remaining()
    if left is not None and left < _DEADLINE_SLACK:
        for options, item in islice(requests, limits.MOST_PREFETCHED):
            service.finish_later(options, [item])
