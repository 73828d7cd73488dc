"""Installed as sitecustomize.py. It fills gaps of Wine 8 that Windows does not have."""

import _winapi
import ipaddress
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil

sys.modules["_wmi"] = None
del _winapi.CopyFile2


def _end(written):
    host, port = written.split(":")
    words = (bytes.fromhex(host[at : at + 8])[::-1] for at in range(0, len(host), 8))
    return str(ipaddress.ip_address(b"".join(words))), int(port, 16)


def _connections(_):
    """Wine's own list takes seconds, and lacks most owners. All connections here are ours."""
    tables = (path.read_text() for path in Path("Z:/proc/net").glob("tcp*"))
    rows = (line.split() for table in tables for line in table.splitlines()[1:])
    still_open = (row for row in rows if row[3] == "01")
    return [
        SimpleNamespace(pid=os.getpid(), laddr=_end(r[1]), raddr=_end(r[2])) for r in still_open
    ]


psutil.net_connections = _connections
