"""termwise serve"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from termwise.api.access import DEFAULT_ADDRESS, DEFAULT_HTTP_ADDRESS, Access
from termwise.base.errors import EngineError, TermwiseError
from termwise.cli import options
from termwise.cli.console import say

_PUBLIC = "Beyond loopback, run `termwise access setup` first."


def _serves_the_page(url: str) -> bool:
    import httpx

    with suppress(httpx.HTTPError, httpx.InvalidURL, ValueError):
        return "grpc_port" in httpx.get(f"{url}/api/start", timeout=30, trust_env=False).json()
    return False


def serve(
    grpc: Annotated[str, typer.Option(metavar="HOST:PORT", help=_PUBLIC)] = DEFAULT_ADDRESS,
    http: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="For the web page and CAT tools; or none.")
    ] = DEFAULT_HTTP_ADDRESS,
    opens: Annotated[bool, typer.Option("--open", help="Open the page in the browser.")] = False,
    model: options.Model = None,
    engine: options.Engine = None,
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    dictionaries: options.Dictionaries = None,
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    tls_cert: Annotated[Path | None, typer.Option(help="Your own certificate (PEM).")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key (PEM).")] = None,
) -> None:
    """Serve CAT tools, programs and the web page. The files named here are the default profile."""
    import signal
    import threading
    import webbrowser

    from termwise.api.python.translator import Translator
    from termwise.api.servers import Servers

    async def listen() -> Servers:
        access = Access(os.environ.get("TERMWISE_TOKEN", ""), tls_cert, tls_key)
        return Servers(translator.service, grpc, None if http == "none" else http, access)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Translator(model, engine) as translator:
        try:
            servers = translator.run(listen())
        except EngineError:
            has_own_settings = any(
                (model, engine, source, target, profile, termbases, dictionaries, memories)
            )
            if not opens or has_own_settings or not _serves_the_page(url := f"http://{http}"):
                raise
            say(f"Termwise is running already; the web page is at {url}")
            webbrowser.open(url)
            return
        loading = translator.begin(translator.service.get_model())
        translator.serve_by_default(
            source,
            target,
            **options.files(termbases, dictionaries, memories) | {"profile": profile},
        )
        translator.run(servers.start())
        try:
            if servers.http:
                say(f"the web page is at {servers.http.url}")
                if opens:
                    threading.Thread(
                        target=webbrowser.open, args=[servers.http.url], daemon=True
                    ).start()
            try:
                info = loading.result()
            except TermwiseError as error:
                if not servers.http:
                    raise
                say(f"the model failed to load: {error}")
                say("the web page stays open; try again on its Status tab")
                while not translator.service.model_state().engine:
                    threading.Event().wait(0.25)
                info = translator.model()
            translator.run(servers.watch_engine())
            if info.notice:
                say(f"note: {info.notice}")
            say(f"serving {info.name} on {info.engine}: gRPC on {servers.grpc.address}")
            while not threading.Event().wait(1):  # without a timeout, Windows ignores Ctrl-C
                pass
        except KeyboardInterrupt:
            say("finishing the running calls")
            translator.run(servers.stop())
        finally:
            translator.run(servers.stop(0))
