"""The calls of termwise.v1.Termwise."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

import grpc

from termwise.api import wire
from termwise.api.access import Access
from termwise.engines.base import Priority
from termwise.errors import EngineError, InputError, NotFoundError, TermwiseError
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.units import Unit
from termwise.translation.item import Item
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import TermwiseServicer

if TYPE_CHECKING:
    Context: TypeAlias = grpc.aio.ServicerContext[Any, Any]

STATUS_CODES: dict[type[TermwiseError], grpc.StatusCode] = {
    NotFoundError: grpc.StatusCode.NOT_FOUND,
    InputError: grpc.StatusCode.INVALID_ARGUMENT,
    EngineError: grpc.StatusCode.UNAVAILABLE,
}


class Servicer(TermwiseServicer):
    def __init__(self, service: Service, access: Access) -> None:
        self._service = service
        self._access = access

    @asynccontextmanager
    async def _call(self, context: "Context") -> AsyncIterator[None]:
        """Checks the token, and turns errors into status codes."""
        metadata = dict(tuple(context.invocation_metadata() or ()))
        if not self._access.admits(str(metadata.get("authorization", ""))):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")
        try:
            yield
        except TermwiseError as error:
            await context.abort(STATUS_CODES[type(error)], str(error)[:1000])
        except Exception as error:  # its message may quote the text, so only its kind is logged
            logging.getLogger("termwise").error("a call failed with %s", type(error).__name__)
            await context.abort(grpc.StatusCode.INTERNAL, f"internal error: {type(error).__name__}")

    async def Translate(self, request: pb.TranslateRequest, context: "Context") -> pb.Translation:
        async with self._call(context):
            options = wire.options(request.options, Priority.INTERACTIVE)
            result = await self._service.translate(options, wire.item(request.item))
            return wire.translation_message(result)

    async def TranslateStream(
        self, request_iterator: AsyncIterator[pb.TranslateRequest], context: "Context"
    ) -> AsyncIterator[pb.Translation]:
        async def requests() -> AsyncIterator[tuple[Options, Item]]:
            options = Options()
            async for request in request_iterator:
                if request.HasField("options"):
                    options = wire.options(request.options)
                yield options, wire.item(request.item)

        async with (
            self._call(context),
            aclosing(self._service.translate_many(requests())) as results,
        ):
            async for result in results:
                yield wire.translation_message(result)

    async def LookUpTerms(
        self, request: pb.TranslateRequest, context: "Context"
    ) -> pb.LookUpTermsResponse:
        async with self._call(context):
            options = wire.options(request.options)
            terms = await self._service.look_up_terms(options, wire.item(request.item))
            return pb.LookUpTermsResponse(terms=map(wire.term_message, terms))

    async def Confirm(self, request: pb.ConfirmRequest, context: "Context") -> pb.ConfirmResponse:
        async with self._call(context):
            unit = Unit(request.source, request.target, request.is_machine)
            await self._service.confirm(wire.options(request.options), unit)
            return pb.ConfirmResponse()

    async def ExportMemory(
        self, request: pb.Options, context: "Context"
    ) -> AsyncIterator[pb.FilePiece]:
        async with self._call(context):
            for data in self._service.export_memory(wire.options(request)):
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
        async with self._call(context):
            return wire.profile_message(await self._service.save_profile(wire.profile(request)))

    async def GetProfile(self, request: pb.ProfileName, context: "Context") -> pb.Profile:
        async with self._call(context):
            return wire.profile_message(self._service.store.profile(request.name))

    async def ListProfiles(
        self, _: pb.ListProfilesRequest, context: "Context"
    ) -> pb.ListProfilesResponse:
        async with self._call(context):
            profiles = self._service.store.profiles()
            return pb.ListProfilesResponse(profiles=map(wire.profile_message, profiles))

    async def DeleteProfile(
        self, request: pb.ProfileName, context: "Context"
    ) -> pb.DeleteProfileResponse:
        async with self._call(context):
            self._service.delete_profile(request.name)
            return pb.DeleteProfileResponse()

    async def GetModel(self, _: pb.GetModelRequest, context: "Context") -> pb.Model:
        async with self._call(context):
            return wire.model_message(await self._service.model_info())
