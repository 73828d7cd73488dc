"""termwise serve"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from termwise.api.access import DEFAULT_ADDRESS, Access
from termwise.cli import options
from termwise.cli.console import say

if TYPE_CHECKING:
    from termwise.api.grpc_server import GrpcServer
    from termwise.service.service import Service


def serve(
    grpc: Annotated[
        str,
        typer.Option(metavar="HOST:PORT", help="Beyond loopback: needs TERMWISE_TOKEN and TLS."),
    ] = DEFAULT_ADDRESS,
    model: options.Model = None,
    engine: options.Engine = None,
    source: options.From = "",
    target: options.To = "",
    termbases: options.Termbases = None,
    dictionaries: options.Dictionaries = None,
    memories: options.Memories = None,
    profile: options.ProfileName = "",
    tls_cert: Annotated[Path | None, typer.Option(help="The server's certificate (PEM).")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key (PEM).")] = None,
) -> None:
    """Serve over gRPC. The files and languages named here serve requests without a profile."""
    import signal
    import threading

    from termwise.formats.source import SourceFile
    from termwise.service.translator import Translator

    pem = (b"".join(SourceFile.at(path).chunks()) if path else b"" for path in (tls_cert, tls_key))
    access = Access(os.environ.get("TERMWISE_TOKEN", ""), *pem)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Translator(model, engine) as translator:
        server = translator.run(_listen(translator.service, grpc, access))
        translator.serve_by_default(
            source,
            target,
            termbases=termbases or [],
            dictionaries=dictionaries or [],
            memories=memories or [],
            profile=profile,
        )
        info = translator.model()
        if info.notice:
            say(f"note: {info.notice}")
        translator.run(server.start())
        try:
            say(f"serving {info.name} on {info.engine}: gRPC on {server.address}")
            while not threading.Event().wait(1):  # without a timeout, Windows ignores Ctrl-C
                pass
        except KeyboardInterrupt:
            say("finishing the running calls")
            translator.run(server.stop())


async def _listen(service: "Service", address: str, access: Access) -> "GrpcServer":
    from termwise.api.grpc_server import GrpcServer

    return GrpcServer(service, address, access)
