"""vLLM's own server, with the 135M model."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

from support import TEST_MODEL
from termwise.base.errors import EngineError
from termwise.engines import remote
from termwise.engines.models import catalogue, library


@contextmanager
def vllm_server(port, *arguments, **env):
    folder = library.safetensors_folder(catalogue.find(TEST_MODEL))
    settings = json.loads(os.environ.get("TERMWISE_VLLM_ARGS", "{}"))
    command = [sys.executable, "-m", "vllm.entrypoints.openai.api_server", "--model", str(folder)]
    command += ["--host", "127.0.0.1", "--port", str(port), *arguments]
    command += ["--enforce-eager"] * settings.get("enforce_eager", False)
    with subprocess.Popen(command, env=os.environ | env, start_new_session=True) as server:
        try:
            yield server
        finally:
            kill(server)


def kill(server):
    """With the processes that it started."""
    with suppress(ProcessLookupError):
        os.killpg(server.pid, signal.SIGKILL)


async def connected(server, port):
    while True:
        assert server.poll() is None
        try:
            return await remote.connect(f"http://127.0.0.1:{port}", None)
        except EngineError:
            await asyncio.sleep(2)
