"""The engine as the service sees it. The work is done in `process`."""

import asyncio
import itertools
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Self

from termwise.base.errors import EngineError, TransientError
from termwise.engines.base import Chunk, Engine, Priority, Request, Scored
from termwise.engines.worker import Message, Worker


class OpenVinoEngine(Engine):
    name = "openvino"
    slots = 72

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._ids = itertools.count()
        self._inboxes: dict[int, asyncio.Queue[Message]] = {}
        self._running: dict[int, Request] = {}
        self._failure = ""
        self._reader = asyncio.create_task(self._deliver())

    @classmethod
    async def start(cls, folder: Path) -> Self:
        """`folder` is what `export` filled."""
        setup = {"folder": str(folder)}
        worker, _ = await Worker.start(cls.name, "termwise.engines.openvino.process", setup)
        return cls(worker)

    @property
    def is_alive(self) -> bool:
        return not self._failure

    async def _deliver(self) -> None:
        try:
            while True:
                message = await self._worker.receive()
                if inbox := self._inboxes.get(message["id"]):
                    inbox.put_nowait(message)
        except EngineError as error:
            self._failure = str(error)
            for inbox in self._inboxes.values():
                inbox.put_nowait({"error": self._failure})

    async def _run(self, request: Request, scored: str = "") -> AsyncGenerator[Message]:
        if self._failure:
            raise TransientError(self._failure)
        prompt, likely, id_ = request.prompt, request.likely_answer, next(self._ids)
        inbox = self._inboxes[id_] = asyncio.Queue()
        self._running[id_] = request
        self._worker.send(
            {
                "id": id_,
                "messages": prompt.messages() if prompt.is_chat else None,
                "text": prompt.answer_start if prompt.is_chat else prompt.plain_text(),
                "prefix": hash((prompt.is_chat, prompt.examples[: prompt.shared_examples])),
                "stops": prompt.stops(),
                "max_tokens": request.max_tokens,
                "priority": request.priority,
                "scored": scored,
                "likely_answer": likely if prompt.is_chat else likely and f" {likely}",
            }
        )
        ended = False
        try:
            while not ended:
                message = await inbox.get()
                if "error" in message:
                    raise TransientError(message["error"])
                if ended := message["ended"]:
                    self._count(*message["tokens"])
                yield message
        finally:
            del self._inboxes[id_], self._running[id_]
            if not ended:
                self._worker.send({"cancel": id_})

    def reprioritise(self, request: Request, priority: Priority) -> None:
        for id_, running in self._running.items():
            if running is request:
                self._worker.send({"reprioritise": id_, "priority": priority})

    async def stream(self, request: Request) -> AsyncGenerator[Chunk]:
        async with aclosing(self._run(request)) as messages:
            async for message in messages:
                yield Chunk(message["text"], message["complete"])

    async def score(self, request: Request, continuation: str) -> list[Scored] | None:
        (message,) = [message async for message in self._run(request, continuation)]
        return [Scored(*token) for token in message["scores"]] or None

    async def close(self) -> None:
        self._reader.cancel()
        await asyncio.wait([self._reader])
        await self._worker.close()
