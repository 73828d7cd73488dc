"""What the tests of stored jobs share."""

import sys
from contextlib import contextmanager, suppress

from support import ROOT, eventually, serving


def settled(api, job):
    """The job, once nothing more is done to it in the background."""
    assert eventually(lambda: (j := api.job(job.id)).state != "running" and not j.is_improving, 60)
    return api.job(job.id)


def targets(api, job):
    return [segment.target for segment in api.segments(job.id)]


def files_with(folder, text):
    found = []
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # locks and journals come and go
            if path.is_file() and path.stat().st_size and text.encode() in path.read_bytes():
                found.append(path.name)
    return found


@contextmanager
def echo_server(home, port=0, prefix=()):
    """A server process whose engine spells each word backwards. It ends as by `kill -9`."""
    program = (*prefix, sys.executable, ROOT / "benchmarks/echo_server.py")
    with serving(home, "--http", f"127.0.0.1:{port}", program=program) as server:
        try:
            yield server
        finally:
            server.process.kill()
