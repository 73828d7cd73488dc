"""The calls of termwise.v1.Termwise."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import grpc

from termwise.api import wire
from termwise.api.access import Access, Caller
from termwise.api.failures import described
from termwise.base.concurrency import with_updates
from termwise.base.errors import InputError
from termwise.documents.result import Progress, TranslatedDocument
from termwise.engines.base import Priority
from termwise.formats.source import SourceFile
from termwise.service import documents, limits
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.units import Unit
from termwise.translation.item import Item
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import TermwiseServicer

if TYPE_CHECKING:
    Context: TypeAlias = grpc.aio.ServicerContext[Any, Any]

# A client's clock for a deadline starts before the server's.
_DEADLINE_SLACK = 0.5


def _options(
    message: pb.Options, caller: Caller, usual_priority: Priority = Priority.DOCUMENT
) -> Options:
    return replace(wire.options(message, usual_priority), profile=caller.profile(message.profile))


class Servicer(TermwiseServicer):
    def __init__(self, service: Service, access: Access) -> None:
        self._service = service
        self._access = access

    @asynccontextmanager
    async def _call(self, context: "Context") -> AsyncIterator[Caller]:
        """Checks the token, and turns errors into status codes."""
        metadata = dict(tuple(context.invocation_metadata() or ()))
        token = str(metadata.get("authorization", "")).removeprefix("Bearer ")
        try:
            caller = self._access.caller(token)
        except Exception as error:
            await _abort(context, error)
        try:
            yield caller
        except Exception as error:
            await _abort(context, error)

    def _finish_if_timed_out(
        self, context: "Context", requests: Iterable[tuple[Options, Item]]
    ) -> None:
        """The client will ask again, and should then find the answers in the cache."""
        left = context.time_remaining()
        if left is not None and left < _DEADLINE_SLACK:
            for options, item in list(requests)[: limits.MOST_PREFETCHED]:
                self._service.prefetch(options, [item])

    async def Translate(self, request: pb.TranslateRequest, context: "Context") -> pb.Translation:
        async with self._call(context) as caller:
            asked = _options(request.options, caller, Priority.INTERACTIVE), wire.item(request.item)
            try:
                return wire.translation_message(await self._service.translate(*asked))
            except asyncio.CancelledError:
                self._finish_if_timed_out(context, [asked])
                raise

    async def TranslateStream(
        self, request_iterator: AsyncIterator[pb.TranslateRequest], context: "Context"
    ) -> AsyncIterator[pb.Translation]:
        unanswered: deque[tuple[Options, Item]] = deque()

        async def requests(caller: Caller) -> AsyncIterator[tuple[Options, Item]]:
            options = None
            async for request in request_iterator:
                if options is None or request.HasField("options"):
                    options = _options(request.options, caller)
                unanswered.append((options, wire.item(request.item)))
                yield unanswered[-1]

        try:
            async with (
                self._call(context) as caller,
                aclosing(self._service.translate_many(requests(caller))) as results,
            ):
                async for result in results:
                    unanswered.popleft()
                    yield wire.translation_message(result)
        finally:
            self._finish_if_timed_out(context, unanswered)

    async def Prefetch(
        self, request: pb.PrefetchRequest, context: "Context"
    ) -> pb.PrefetchResponse:
        async with self._call(context) as caller:
            options = _options(request.options, caller)
            await self._service.job(options)
            self._service.prefetch(options, list(map(wire.item, request.items)))
            return pb.PrefetchResponse()

    async def TranslateDocument(
        self, request_iterator: AsyncIterator[pb.DocumentRequest], context: "Context"
    ) -> AsyncIterator[pb.DocumentEvent]:
        async with self._call(context) as caller:
            messages = aiter(request_iterator)
            if not (first := await anext(messages, None)) or not first.name:
                raise InputError("a document's first message needs the file's name")
            options, data = _options(first.options, caller), bytearray(first.data)
            async for message in messages:
                data += message.data
                SourceFile.at(first.name).check_size(len(data))
            file = SourceFile.of(bytes(data), first.name)
            work = partial(
                documents.translate_file, self._service, options, file, first.retranslate
            )
            updates: AsyncGenerator[Progress | TranslatedDocument, None] = with_updates(work)
            async with aclosing(updates):
                async for update in updates:
                    if isinstance(update, TranslatedDocument):
                        for event in wire.document_events(update):
                            yield event
                    else:
                        yield wire.progress_event(update)

    async def LookUpTerms(
        self, request: pb.TranslateRequest, context: "Context"
    ) -> pb.LookUpTermsResponse:
        async with self._call(context) as caller:
            options = _options(request.options, caller)
            terms = await self._service.look_up_terms(options, wire.item(request.item))
            return pb.LookUpTermsResponse(terms=map(wire.term_message, terms))

    async def Confirm(self, request: pb.ConfirmRequest, context: "Context") -> pb.ConfirmResponse:
        async with self._call(context) as caller:
            unit = Unit(request.source, request.target, request.is_machine)
            await self._service.confirm(_options(request.options, caller), unit)
            return pb.ConfirmResponse()

    async def ExportMemory(
        self, request: pb.Options, context: "Context"
    ) -> AsyncIterator[pb.FilePiece]:
        async with self._call(context) as caller:
            for data in self._service.export_memory(_options(request, caller)):
                yield pb.FilePiece(data=data)

    async def HasFile(self, request: pb.HasFileRequest, context: "Context") -> pb.HasFileResponse:
        async with self._call(context):
            return pb.HasFileResponse(present=self._service.store.has_file(request.sha256))

    async def Upload(
        self, request_iterator: AsyncIterator[pb.UploadRequest], context: "Context"
    ) -> pb.File:
        async with self._call(context):
            messages = aiter(request_iterator)
            message = await anext(messages, None)
            if message is None or not message.name:
                raise InputError("an upload's first message needs the file's name")
            with self._service.store.new_file(message.name) as upload:
                while message is not None:
                    upload.write(message.data)
                    message = await anext(messages, None)
                file = await asyncio.to_thread(upload.commit)
            return pb.File(sha256=file.sha256, name=file.name)

    async def SaveProfile(self, request: pb.Profile, context: "Context") -> pb.Profile:
        async with self._call(context) as caller:
            caller.check_unlimited()
            return wire.profile_message(await self._service.save_profile(wire.profile(request)))

    async def GetProfile(self, request: pb.ProfileName, context: "Context") -> pb.Profile:
        async with self._call(context) as caller:
            return wire.profile_message(self._service.store.profile(caller.profile(request.name)))

    async def ListProfiles(
        self, _: pb.ListProfilesRequest, context: "Context"
    ) -> pb.ListProfilesResponse:
        async with self._call(context) as caller:
            profiles = [p for p in self._service.store.profiles() if caller.sees(p.name)]
            return pb.ListProfilesResponse(profiles=map(wire.profile_message, profiles))

    async def DeleteProfile(
        self, request: pb.ProfileName, context: "Context"
    ) -> pb.DeleteProfileResponse:
        async with self._call(context) as caller:
            caller.check_unlimited()
            self._service.delete_profile(request.name)
            return pb.DeleteProfileResponse()

    async def GetModel(self, _: pb.GetModelRequest, context: "Context") -> pb.Model:
        async with self._call(context):
            return wire.model_message(await self._service.model_info())


async def _abort(context: "Context", error: Exception) -> None:
    failure = described(error)
    await context.abort(grpc.StatusCode[failure.grpc_status], failure.message)
