"""The gRPC and HTTP servers of `termwise serve`, started and stopped together."""

import asyncio
from dataclasses import replace

from termwise.api import certificate
from termwise.api.access import Access, is_loopback
from termwise.api.grpc_server import GrpcServer
from termwise.api.http.server import HttpServer
from termwise.service.service import Service


class Servers:
    def __init__(self, service: Service, grpc: str, http: str | None, given: Access) -> None:
        """If one address is public, all demand a token. Public ones get the stored certificate."""
        is_public = not all(is_loopback(address) for address in (grpc, http) if address)
        if (is_public or given.token or given.certificate) and service.tokens.all():
            given = replace(given, takes_stored_tokens=True)
        public, private = certificate.paths(service.home)

        def access(address: str) -> Access:
            needs_stored = not is_loopback(address) and not (given.certificate or given.key)
            is_there = needs_stored and public.exists()
            return replace(given, certificate=public, key=private) if is_there else given

        for address in filter(None, (grpc, http)):
            access(address).check_listening(address)
        service.stop_waiting_for_mining()
        self._service = service
        self.grpc = GrpcServer(service, grpc, access(grpc))
        self.http = HttpServer(service, http, access(http), self.grpc.address) if http else None
        self._watching: list[asyncio.Task[None]] = []
        self._resuming: asyncio.Task[object] | None = None
        """Asking for the stored jobs has those go on that were interrupted."""

    async def start(self) -> None:
        """Before the model is there: requests wait for it, and the web page shows its state."""
        await self.grpc.start()
        self._resuming = asyncio.create_task(self._service.list_jobs())
        self._watching.append(asyncio.create_task(self._service.keep_letting_go()))
        if self.http:
            await self.http.start()

    async def watch_engine(self) -> None:
        await self.grpc.report_health()
        self._watching.append(asyncio.create_task(self._service.keep_engine_running()))

    async def stop(self, seconds: float = 60) -> None:
        """Refuse new calls, and let running ones finish."""
        await asyncio.gather(*(server.stop(seconds) for server in (self.grpc, self.http) if server))
        for task in self._watching:
            task.cancel()
