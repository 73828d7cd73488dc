"""What the tests of stored jobs share."""

import os
import subprocess
import sys
from contextlib import contextmanager

from support import ROOT, Served, eventually


def settled(api, job):
    """The job, once nothing more is done to it in the background."""
    assert eventually(lambda: (j := api.job(job.id)).state != "running" and not j.is_improving, 60)
    return api.job(job.id)


def targets(api, job):
    return [segment.target for segment in api.segments(job.id)]


def files_with(folder, text):
    return [p.name for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


@contextmanager
def echo_server(home, port=0, prefix=()):
    """A server process whose engine spells each word backwards. It ends as by `kill -9`."""
    command = [*prefix, sys.executable, ROOT / "benchmarks/echo_server.py", "serve"]
    command += ["--grpc", "127.0.0.1:0", "--http", f"127.0.0.1:{port}"]
    env = os.environ | {"TERMWISE_HOME": str(home)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
        try:
            url, address = (
                next(line for line in process.stderr if line.startswith(start)).split()[-1]
                for start in ("the web page", "serving")
            )
            yield Served(process, address, url)
        finally:
            process.kill()
