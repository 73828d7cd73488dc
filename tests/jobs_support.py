"""What the tests of stored jobs share."""

import sys
from contextlib import contextmanager

from support import ROOT, eventually, serving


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
    program = (*prefix, sys.executable, ROOT / "benchmarks/echo_server.py")
    with serving(home, "--http", f"127.0.0.1:{port}", program=program) as server:
        try:
            yield server
        finally:
            server.process.kill()
