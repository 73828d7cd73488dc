"""What several test files need."""

import asyncio
import io
import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from termwise.cli import main
from termwise.engines.base import Chunk, Engine, Scored
from termwise.engines.models.catalogue import Model
from termwise.engines.selection import Selection

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "termbases"
TEST_MODEL = "smollm2-135m"
PUBLIC_DATA = Path(os.environ.get("TERMWISE_TEST_DATA", ROOT.parent / "shared" / "data"))
needs_public_data = pytest.mark.skipif(not PUBLIC_DATA.exists(), reason="no public data here")

IS_WINE = os.name == "nt" and "WINEPREFIX" in os.environ
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such thing")


def tmx(*units, attribute="xml:lang", source="en"):
    """Each unit is a source, a German target, and perhaps more of the <tu> tag."""
    body = "".join(
        f'<tu{"".join(more) or ">"}<tuv {attribute}="{source}"><seg>{one}</seg></tuv>'
        f'<tuv {attribute}="de"><seg>{other}</seg></tuv></tu>\n'
        for one, other, *more in units
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def asked_text(prompt):
    return re.findall(r"Translate the following sentence to [^:]+: (.*)", prompt.question)[-1]


class ScriptedEngine(Engine):
    """Knows some whole answers for each text, and follows the first that fits the given start."""

    name = "scripted"
    slots = 4

    def __init__(self, answers=None, can_continue=True):
        self.answers, self.can_continue = answers or {}, can_continue
        self.requests, self.reprioritised = [], []
        self.gate = None
        self.running = 0

    def _options(self, prompt):
        text = asked_text(prompt)
        known = self.answers(prompt) if callable(self.answers) else self.answers.get(text)
        known = text[::-1] if known is None else known
        return [known] if isinstance(known, str) else known

    async def stream(self, request):
        self.requests.append(request)
        self.running += 1
        try:
            while self.gate is not None and not self.gate.is_set():
                await asyncio.sleep(0.005)
            start = request.prompt.answer_start
            answer = next((a for a in self._options(request.prompt) if a.startswith(start)), start)
            yield Chunk(answer[len(start) :].removesuffix("…"), not answer.endswith("…"))
        finally:
            self.running -= 1

    def reprioritise(self, request, priority):
        if any(request is running for running in self.requests):
            self.reprioritised.append((asked_text(request.prompt), priority))

    async def score(self, request, continuation):
        if not self.can_continue:
            return None
        if "\nVerdict:" in continuation:
            return [Scored(continuation, -0.01)]
        wanted = (request.prompt.answer_start + continuation).lstrip()
        draft, *_ = answers = self._options(request.prompt)
        is_known = continuation in draft or any(answer.startswith(wanted) for answer in answers)
        return [Scored(continuation, -0.5 if is_known else -20)]

    async def close(self):
        pass

    def selection(self):
        async def start():
            return self

        return Selection(Model("scripted"), start, "scripted", can_continue=self.can_continue)


def termwise(*arguments, stdin=b"", env=None, cwd=None):
    """Run the command; its output comes back as text.

    Without an environment of its own it runs in this process, which saves seconds.
    """
    command = ["termwise", *map(str, arguments)]
    if env or arguments[:1] == ("serve",):
        done = subprocess.run(
            [sys.executable, "-m", *command],
            input=stdin,
            capture_output=True,
            env=env,
            cwd=cwd,
            check=False,
        )
        return Done(done.returncode, _text(done.stdout), _text(done.stderr))
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data), "utf-8", write_through=True)
        for name, data in (("stdin", stdin), ("stdout", b""), ("stderr", b""))
    }
    with mock.patch.multiple(sys, argv=command, **streams), chdir(cwd or "."):
        status = main.run()
    return Done(status, *(_text(streams[name].buffer.getvalue()) for name in ("stdout", "stderr")))


def _text(output):
    return output.decode().replace(os.linesep, "\n")


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


class Served(NamedTuple):
    process: subprocess.Popen
    address: str
    url: str


@contextmanager
def serving(home, *arguments, env=None, program=(sys.executable, "-m", "termwise")):
    command = [*program, "serve", "--grpc", "127.0.0.1:0"]
    command += ["--http", "127.0.0.1:0", *map(str, arguments)]
    own = {"TERMWISE_HOME": str(home), "TERMWISE_MODEL": os.environ.get("TEST_MODEL", TEST_MODEL)}
    env = (env or os.environ) | own
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            url, address = (
                next(line for line in process.stderr if line.startswith(start)).split()[-1]
                for start in ("the web page", "serving")
            )
            yield Served(process, address, url)
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()
