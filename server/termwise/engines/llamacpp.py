"""llama.cpp, embedded: every GGUF model that OpenVINO cannot read, and Apple silicon."""

import secrets
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Self

from termwise.engines.remote import LlamaServer, http_client
from termwise.engines.worker import Message, Worker, inbox, run_child


class LlamaCppEngine(LlamaServer):
    name = "llamacpp"
    # Each slot evaluates the shared prefix again, which only Apple's GPU does quickly. Elsewhere,
    # one is for documents and one for whoever is waiting.
    slots = 4 if sys.platform == "darwin" else 2

    def __init__(self, worker: Worker, url: str, key: str) -> None:
        super().__init__(http_client(url, key), "model")
        self._worker = worker
        self.url, self.key = url, key

    @classmethod
    async def start(cls, model_file: Path) -> Self:
        # The library listens on a loopback port, which every local user could call.
        key = secrets.token_urlsafe()
        setup = {"model": str(model_file), "key": key}
        worker, hello = await Worker.start(cls.name, "termwise.engines.llamacpp", setup)
        return cls(worker, hello["url"], key)

    @property
    def is_alive(self) -> bool:
        return self._worker.is_alive

    async def close(self) -> None:
        await super().close()
        await self._worker.close()


def _serve(setup: Message, reply: Callable[[Message], None]) -> None:
    import xllamacpp  # noqa: PLC0415  (only the child loads it)

    settings = xllamacpp.CommonParams()
    settings.model.path = setup["model"]
    settings.model_alias = {"model"}
    settings.api_keys = [setup["key"]]
    settings.hostnames = ["127.0.0.1"]
    settings.ui = settings.endpoint_slots = False
    settings.offline = True
    settings.n_parallel = LlamaCppEngine.slots
    settings.n_ctx = 8192
    settings.kv_unified = True
    settings.cache_idle_slots = False  # an idle slot keeps the shared prefix
    settings.cache_ram_mib = 512
    try:
        server = xllamacpp.Server(settings)
    except RuntimeError:
        raise RuntimeError(f"{setup['model']} is damaged or of an unknown architecture") from None
    reply({"url": server.listening_address})
    inbox.get()  # nothing comes; the process ends with its parent


if __name__ == "__main__":
    run_child(_serve)
