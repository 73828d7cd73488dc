"""Keeps other sites' pages, which run in the translator's own browser, away from the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from termwise.api.access import is_loopback_host

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class SameOriginOnly:
    """Without a token the host must be this machine's, or a name could be rebound to it."""

    def __init__(self, app: ASGIApp, checks_host: bool) -> None:
        self._app, self._checks_host = app, checks_host

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if self._checks_host and not is_loopback_host(name):
            return "use this server as localhost"
        is_foreign = headers.get("origin", f"//{host}").partition("//")[2] != host
        is_foreign |= headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        follows_link = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        return (
            "other sites' pages cannot use this server" if is_foreign and not follows_link else ""
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = PlainTextResponse(refusal, 403) if (refusal := self._refusal(scope)) else self._app
        await app(scope, receive, send_with_headers)
