"""A native library in a process of its own, spoken to in JSON lines.

The library cannot hold this interpreter's lock, crash it, or print users' text to its log.
"""

import asyncio
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any, Self

from termwise.base.errors import EngineError, first_line

Message = dict[str, Any]


class Worker:
    def __init__(self, name: str, process: asyncio.subprocess.Process) -> None:
        self._name = name
        self._process = process

    @classmethod
    async def start(cls, name: str, module: str, setup: Message) -> tuple[Self, Message]:
        """Run `module`, hand it `setup`, and wait for its first message."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            # Ctrl-C is for the parent, which may want to drain first.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            limit=1 << 24,
        )
        worker = cls(name, process)
        try:
            worker.send(setup)
            return worker, await worker.receive()
        except BaseException:
            await worker.close()
            raise

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    def send(self, message: Message) -> None:
        if self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Message:
        line = await self._process.stdout.readline() if self._process.stdout else b""
        if not line.endswith(b"\n"):
            status = await self._process.wait()
            raise EngineError(f"the {self._name} engine stopped with status {status}")
        message: Message = json.loads(line)
        if "failure" in message:
            raise EngineError(f"the {self._name} engine failed: {message['failure']}")
        return message

    async def close(self) -> None:
        if self.is_alive:
            self._process.kill()
        await self._process.communicate()


inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
"""In the child: what the parent sent after the setup."""


def _listen(lines: Iterable[str]) -> None:
    for line in lines:
        inbox.put(json.loads(line))
    os._exit(0)  # the parent is gone


def run_child(main: Callable[[Message, Callable[[Message], None]], None]) -> None:
    """In the child: call `main` with the setup and a way to reply."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # On Windows, no library can be loaded while a thread waits on standard input.
    requests = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def reply(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    try:
        setup = json.loads(requests.readline())
        threading.Thread(target=_listen, args=[requests], daemon=True).start()
        main(setup, reply)
    except Exception as error:
        reply({"failure": first_line(error)})
    os._exit(0)  # the libraries' threads would keep the process alive
