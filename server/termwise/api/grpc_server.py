"""The gRPC server: Termwise's service, health and reflection."""

import asyncio

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from termwise.api.access import Access
from termwise.api.listening import listen
from termwise.api.servicer import Servicer
from termwise.base.errors import InputError
from termwise.formats.source import SourceFile
from termwise.service.service import Service
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import add_TermwiseServicer_to_server

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["Termwise"].full_name
_HEALTH_SECONDS = 0.25


class GrpcServer:
    """Takes its port at once, so that a clash shows before the model is loaded."""

    def __init__(self, service: Service, address: str, access: Access) -> None:
        access.check_listening(address)
        # gRPC is content with one of localhost's two addresses, and does not say why it failed.
        ends = []
        for taken in listen(address):
            with taken:
                ends.append(taken.getsockname()[:2])
        self._service = service
        # By default gRPC would share a port that is in use.
        self._server = grpc.aio.server(options=[("grpc.so_reuseport", 0)])
        self._health = health.aio.HealthServicer()
        self._reporting: asyncio.Task[None] | None = None
        add_TermwiseServicer_to_server(Servicer(service, access, ends), self._server)  # type: ignore[arg-type]
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)
        try:
            for host, port in ends:
                self._bind(f"[{host}]:{port}" if ":" in host else f"{host}:{port}", access)
        except RuntimeError:
            hint = ": check the TLS certificate and key" if access.certificate else ""
            raise InputError(f"cannot listen on {address}{hint}") from None
        self.address = f"{address.rpartition(':')[0]}:{ends[0][1]}"

    def _bind(self, address: str, access: Access) -> None:
        if access.certificate and access.key:
            key, chain = (SourceFile.at(p).data() for p in (access.key, access.certificate))
            self._server.add_secure_port(address, grpc.ssl_server_credentials([(key, chain)]))
        else:
            self._server.add_insecure_port(address)

    async def start(self) -> None:
        self._reporting = asyncio.create_task(self._keep_reporting())
        await self._server.start()

    async def report_health(self) -> None:
        states = health_pb2.HealthCheckResponse
        state = states.SERVING if self._service.model_state().engine else states.NOT_SERVING
        for name in ("", SERVICE_NAME):
            await self._health.set(name, state)

    async def _keep_reporting(self) -> None:
        while True:
            await self.report_health()
            await asyncio.sleep(_HEALTH_SECONDS)

    async def stop(self, seconds: float) -> None:
        if self._reporting:
            self._reporting.cancel()
        await self._health.enter_graceful_shutdown()
        await self._server.stop(seconds)
