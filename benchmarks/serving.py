"""What the benchmarks share: a server of their own, with a store of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from termwise import Client

TERMWISE = ("-m", "termwise")


class Served(NamedTuple):
    client: Client
    address: str
    url: str
    process: subprocess.Popen


@contextmanager
def served(
    *arguments: str, home: str = "", program: tuple[str, ...] = TERMWISE
) -> Iterator[Served]:
    command = [sys.executable, *program, "serve", "--grpc", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"TERMWISE_HOME": home or scratch}
        with subprocess.Popen(
            [*command, *arguments], stderr=subprocess.PIPE, text=True, env=env
        ) as process:
            try:
                url, address = (
                    next(line for line in process.stderr if line.startswith(start)).split()[-1]
                    for start in ("the web page", "serving")
                )
                with Client(address) as client:
                    yield Served(client, address, url, process)
            finally:
                process.terminate()


def megabytes(process: subprocess.Popen, field: str = "VmRSS") -> int:
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith(field)) >> 10
