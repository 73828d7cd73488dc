"""The HTTP server: the dialects, the web page, health and metrics."""

import asyncio
import logging
import socket
import ssl

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response

from termwise.api.access import Access
from termwise.api.http import deepl, deepl_glossaries, libretranslate, openai, opus_cat
from termwise.api.http.calls import Call, Dialect, Site
from termwise.api.http.guard import SameOriginOnly
from termwise.api.listening import listen
from termwise.api.web import app as web
from termwise.base.errors import InputError
from termwise.service.service import Service

# OPUS-CAT's clients put the segment into the URL, at up to 12 bytes a character.
_LONGEST_HEAD = 1 << 19

operations = Dialect("error")


@operations.route("GET", "/health")
async def health(call: Call) -> Response:
    is_up = call.site.service.model_state().engine
    return JSONResponse({"status": "serving" if is_up else "not serving"}, 200 if is_up else 503)


@operations.route("GET", "/metrics")
async def metrics(call: Call) -> Response:
    return Response(call.service().metrics(), media_type="text/plain; version=0.0.4")


class HttpServer:
    def __init__(self, service: Service, address: str, access: Access, grpc_address: str) -> None:
        access.check_listening(address)
        site = Site(service, access, grpc_address)
        dialects = (deepl, deepl_glossaries, libretranslate, openai, opus_cat)
        routes = [r for d in (operations, *(m.dialect for m in dialects)) for r in d.routes(site)]
        app = Starlette(routes=[*routes, *web.routes(site)])
        # Its messages would quote URLs and exceptions, and with them the text.
        logging.getLogger("uvicorn").setLevel(logging.CRITICAL)
        config = uvicorn.Config(
            SameOriginOnly(app, checks_host=not access.demands_token),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
            timeout_keep_alive=120,
            ssl_certfile=access.certificate,
            ssl_keyfile=access.key,
        )
        try:
            config.load()
        except ssl.SSLError, OSError:
            raise InputError(
                f"cannot listen on {address}: check the TLS certificate and key"
            ) from None
        self._server, self._sockets = uvicorn.Server(config), listen(address)
        for taken in self._sockets:
            taken.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._serving: asyncio.Task[None] | None = None
        host = address.rpartition(":")[0]
        shown = "localhost" if host in ("0.0.0.0", "[::]") else host
        scheme = "https" if access.certificate else "http"
        self.url = f"{scheme}://{shown}:{self._sockets[0].getsockname()[1]}"

    async def start(self) -> None:
        self._serving = asyncio.create_task(self._server.serve(self._sockets))

    async def stop(self, seconds: float) -> None:
        self._server.config.timeout_graceful_shutdown = int(seconds)
        self._server.should_exit = True
        if self._serving:
            await self._serving
        for taken in self._sockets:
            taken.close()
