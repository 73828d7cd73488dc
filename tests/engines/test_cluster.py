"""Two Termwise servers in front of two real vLLM replicas, balanced by nginx."""

import asyncio
import re
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from support import ROOT, free_port, serving
from termwise import Client
from vllm_support import connected, kill, vllm_server

pytestmark = pytest.mark.vllm
SETTINGS = ("--served-model-name", "smollm2-135m", "--scheduling-policy", "priority")


@contextmanager
def balancer(folder, ports):
    own, settings = free_port(), (ROOT / "deploy/nginx.conf").read_text("utf-8")
    for number, port in enumerate(ports, start=1):
        settings = settings.replace(f"vllm-{number}:8000", f"127.0.0.1:{port}")
    (folder / "nginx.conf").write_text(settings.replace("listen 8000", f"listen 127.0.0.1:{own}"))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            yield nginx, own
        finally:
            nginx.terminate()


def requests(port, kind):
    metrics = httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
    return sum(map(float, re.findall(rf"^vllm:{kind}\S* (\S+)", metrics, re.M)))


async def ready(server, port):
    engine = await connected(server, port)
    await engine.close()
    return engine


def test_replicas_share_a_document_and_ones_death_costs_no_segment(write, tmp_path):
    ports = free_port(), free_port()
    document = write("a.txt", "\n".join(f"El perro {n} come pan." for n in range(2, 122)))
    with (
        vllm_server(ports[0], *SETTINGS, VLLM_CPU_OMP_THREADS_BIND="0") as doomed,
        vllm_server(ports[1], *SETTINGS, VLLM_CPU_OMP_THREADS_BIND="1") as survivor,
        balancer(tmp_path, ports) as (nginx, port),
    ):
        for process, own in ((doomed, ports[0]), (survivor, ports[1]), (nginx, port)):
            assert asyncio.run(ready(process, own)).has_priorities
        engine, at_death = ("--engine", f"http://127.0.0.1:{port}"), []

        def on_progress(progress):
            if not at_death and min(requests(p, "request_success_total") for p in ports) > 8:
                at_death.append(requests(ports[0], "num_requests_running"))
                kill(doomed)

        with serving(tmp_path / "1", *engine) as first, serving(tmp_path / "2", *engine) as second:
            with Client(first.address) as client:
                done = client.translate_document(document, "es", "en", on_progress=on_progress)
            with Client(second.address) as client:
                assert "house" in client.translate("La casa es grande.", "es", "en").target
    assert at_death[0] > 0 and len(done.rows) == 120
    assert all(row.translation.target for row in done.rows)
