"""The gRPC server: Termwise's service, health and reflection."""

import socket

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from termwise.api.access import Access
from termwise.api.servicer import Servicer
from termwise.errors import EngineError, InputError
from termwise.service.service import Service
from termwise.v1 import termwise_pb2 as pb
from termwise.v1.termwise_pb2_grpc import add_TermwiseServicer_to_server

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["Termwise"].full_name
_DRAIN_SECONDS = 60


class GrpcServer:
    """Takes its port at once, so that a clash shows before the model is loaded."""

    def __init__(self, service: Service, address: str, access: Access) -> None:
        access.check_listening(address)
        service.waits_for_mining = False
        host, _, port = address.rpartition(":")
        _check_free(host, int(port))
        # By default gRPC would share a port that is in use.
        self._server = grpc.aio.server(options=[("grpc.so_reuseport", 0)])
        self._health = health.aio.HealthServicer()
        add_TermwiseServicer_to_server(Servicer(service, access), self._server)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)
        try:
            if access.certificate:
                credentials = grpc.ssl_server_credentials([(access.key, access.certificate)])
                bound = self._server.add_secure_port(address, credentials)
            else:
                bound = self._server.add_insecure_port(address)
        except RuntimeError:
            hint = ": check the TLS certificate and key" if access.certificate else ""
            raise InputError(f"cannot listen on {address}{hint}") from None
        self.address = f"{host}:{bound}"

    async def start(self) -> None:
        await self._health.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()

    async def stop(self, seconds: float = _DRAIN_SECONDS) -> None:
        """Refuse new calls, and let running ones finish."""
        await self._health.enter_graceful_shutdown()
        await self._server.stop(seconds)


def _check_free(host: str, port: int) -> None:
    """gRPC is content with one of localhost's two addresses, and does not say why it failed."""
    host = "127.0.0.1" if host == "localhost" else host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise EngineError(f"cannot listen on port {port} of {host}: {cause}") from None
