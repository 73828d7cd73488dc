"""A failing machine: nothing acknowledged is lost, health is true, the engine comes back."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import grpc
import httpx
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from jobs_support import echo_server
from support import ScriptedEngine, eventually, json_lines, termwise, tmx
from termwise import Client, EngineError, Translator
from termwise.base.errors import OverloadError
from termwise.engines.base import Priority
from termwise.service import limits
from termwise.service.requests import Options

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, this is as sudden
EN_DE = ("--from", "en", "--to", "de")


@pytest.fixture
def engine():
    return ScriptedEngine({"Open it.": "Öffnen."})


@contextmanager
def mock(answer):
    """An HTTP server on loopback. `answer` gets the handler."""
    methods = {f"do_{method}": answer for method in ("GET", "HEAD", "POST")}
    handler = type("Handler", (BaseHTTPRequestHandler,), methods | {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def reply(handler, status, body="", **headers):
    handler.send_response(status)
    for name, value in headers.items():
        handler.send_header(name.replace("_", "-"), value)
    handler.end_headers()
    handler.wfile.write(body.encode())


@contextmanager
def remote_engine(*faults):
    """It fails in these ways, in turn, and then answers."""
    left, released = list(faults), threading.Event()

    def answer(handler):
        if handler.command == "GET":
            return reply(handler, 200, '{"data": [{"id": "m"}]}')
        handler.rfile.read(int(handler.headers["Content-Length"]))
        fault = left.pop(0) if left else None
        if fault == "hang":
            return released.wait()
        choice = {
            "delta": {"content": "Öff" if fault else "Öffnen."},
            "finish_reason": None if fault else "stop",
        }
        event = f"data: {json.dumps({'choices': [choice]})}\n\n"
        return (
            reply(handler, fault, "Open it.")
            if isinstance(fault, int)
            else reply(handler, 200, event)
        )

    with mock(answer) as url:
        yield url
        released.set()


@pytest.mark.parametrize("faults", [(429, 500), ("break off",)])
def test_a_remote_engines_passing_fault_is_not_noticed(faults):
    with remote_engine(*faults) as url, Translator(engine=url) as translator:
        assert translator.translate("Open it.", "en", "de").target == "Öffnen."


@pytest.mark.parametrize(
    ("faults", "cause"), [((500,) * 4, "answered 500"), (("hang",), "in time")]
)
def test_a_lasting_one_is_told_without_the_text_and_is_not_cached(monkeypatch, faults, cause):
    monkeypatch.setenv("TERMWISE_REMOTE_TIMEOUT", "1")
    with remote_engine(*faults) as url, Translator(engine=url) as translator:
        with pytest.raises(EngineError, match=cause) as failure:
            translator.translate("Open it.", "en", "de")
        assert "Open" not in str(failure.value)
        assert translator.translate("Open it.", "en", "de").target == "Öffnen."


def test_a_crashed_engine_is_reported_comes_back_and_costs_no_segment(real_server, write):
    def health():
        asked = health_pb2.HealthCheckRequest()
        with grpc.insecure_channel(real_server.address) as channel:
            is_serving = health_pb2_grpc.HealthStub(channel).Check(asked).status == 1
        return is_serving, httpx.get(f"{real_server.url}/health", trust_env=False).status_code

    def crash():
        lists = Path(f"/proc/{real_server.process.pid}/task").glob("*/children")
        for pid in (pid for path in lists for pid in path.read_text("utf-8").split()):
            os.kill(int(pid), signal.SIGKILL)

    assert health() == (True, 200)
    crash()
    assert eventually(lambda: health() == (False, 503)) and eventually(
        lambda: health() == (True, 200), 60
    )
    with Client(real_server.address) as client:
        results = client.translate_many(
            [f"El gato {n} bebe." for n in range(2, 70)], "es", "en", no_cache=True
        )
        next(results)
        crash()
        assert len([result for result in results if result.target]) == 67


def test_kill_9_at_any_moment_loses_nothing_that_was_acknowledged(tmp_path, write):
    chance, numbers, acknowledged = random.Random(1), count(), []

    def confirm(client, number):
        client.confirm(f"Source {number}-0", f"Ziel {number}", profile="a")

    def memory(number):
        units = ((f"Source {number}-{n}", f"Ziel {number}") for n in range(50))
        return write(f"{number}.tmx", tmx(*units))

    def learn(client, number):
        client.learn(memory(number), profile="a")

    def add_memory(client, number):
        client.save_profile("a", memories=memory(number))

    def repeat(client, action):
        with suppress(EngineError):
            for number in numbers:
                action(client, number)
                acknowledged.append((number, action))

    for actions in ((confirm, learn), (learn, add_memory), (confirm, add_memory)):
        with (
            echo_server(tmp_path / "home") as server,
            Client(server.address) as client,
            ThreadPoolExecutor() as pool,
        ):
            client.save_profile("a", "en", "de")
            since = len(acknowledged)
            for action in actions:
                pool.submit(repeat, client, action)
            began = eventually(lambda: len({own for _, own in acknowledged[since:]}) == 2, 60)  # noqa: B023
            time.sleep(chance.random() / 3)
            server.process.kill()
        assert began
    with Translator() as translator:
        units = translator.run(translator.service.read_units(Options(profile="a")))
        stored = Counter(unit.target for unit in units)
    assert all(stored[f"Ziel {n}"] == (1 if own is confirm else 50) for n, own in acknowledged)
    assert set(stored.values()) == {1, 50}


def killed_when(condition, *arguments, env=None, by=KILL):
    with subprocess.Popen(
        [sys.executable, "-m", "termwise", *map(str, arguments)], env=env
    ) as process:
        try:
            assert eventually(condition, 60)
            process.send_signal(by)
            process.wait(30)
        finally:
            process.kill()


def test_kill_9_during_an_import(write, tmp_path):
    path = write("m.tmx", tmx(*((f"Source {n}", f"Ziel {n}") for n in range(30_000))))
    killed_when(
        lambda: any((tmp_path / "home").glob("imports/*/*.partial/*")), "memory", path, *EN_DE
    )
    assert len(json_lines(termwise("memory", path, *EN_DE, "--json").stdout)) == 30_000


@pytest.mark.parametrize(
    ("by", "command"),
    [
        (KILL, "models pull"),
        (signal.SIGTERM, "serve --grpc 127.0.0.1:0 --http none --model"),
    ],
)
def test_a_download_is_stopped_and_goes_on(tmp_path, by, command):
    content, stalls, stalled, released = (
        "GGUF" + "x" * 100_000,
        [True],
        threading.Event(),
        threading.Event(),
    )
    listed = {
        "type": "file",
        "path": "m.gguf",
        "rfilename": "m.gguf",
        "size": len(content),
        "oid": "e" * 40,
    }

    def hub(handler):
        if "/api/" in handler.path:
            about = {"id": "a/b", "sha": "c" * 40, "siblings": [listed]}
            return reply(handler, 200, json.dumps([listed] if "/tree/" in handler.path else about))
        headers = {"X_Repo_Commit": "c" * 40, "ETag": "e" * 40, "Content_Length": len(content)}
        if handler.command == "GET" and stalls and stalls.pop():
            reply(handler, 200, content[:50_000], **headers)
            stalled.set()
            return released.wait()
        return reply(handler, 200, content * (handler.command == "GET"), **headers)

    with mock(hub) as url:
        env = os.environ | {
            "HF_ENDPOINT": url,
            "XDG_CACHE_HOME": str(tmp_path),
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(tmp_path),
            "NO_PROXY": "127.0.0.1",
            "HF_HUB_ETAG_TIMEOUT": "1500000000",
        }
        killed_when(stalled.is_set, *command.split(), "a/b:m.gguf", env=env, by=by)
        released.set()
        assert "a/b" not in termwise("models", env=env).stdout
        assert termwise("models", "pull", "a/b:m.gguf", env=env).returncode == 0
    assert [path.read_text("utf-8") for path in tmp_path.rglob("gguf/*.gguf")] == [content]


def test_half_a_character_costs_only_its_segment(translator, engine, write):
    engine.answers = {"Wait.": "Warte \ud83d.", "Smile.": "Lächle \ud83d\ude00."}
    done = translator.translate_document(write("a.txt", "Wait.\n\nSmile."), "en", "de")
    assert done.data.decode() == "Wait.\n\nLächle 😀."
    assert [finding.id for finding in done.rows[0].translation.findings] == ["no-translation"]


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_cache_is_made_anew(engine, tmp_path, start):
    def origin():
        with Translator(engine.selection()) as translator:
            return translator.translate("Open it.", "en", "de").origin.kind

    origin()
    whole = (path := tmp_path / "home/cache.sqlite3").read_bytes()
    path.write_bytes(whole[:start].ljust(len(whole), b"x"))
    assert [origin(), origin()] == ["model", "cache"]


def test_the_command_line_and_a_server_share_a_store(listen, write):
    with Client(listen()) as client:
        for word in ("Ventil", "Hahn"):
            termwise("profiles", "save", "a", *EN_DE, "-t", write("t.csv", f"valve,{word}\n"))
            assert client.look_up_terms("valve", profile="a")[0].target == word
        client.confirm("Open it.", "Aufmachen.", profile="a")
        assert (
            termwise(
                "translate", "--text", "Open it.", "-p", "a", "--server", client._address
            ).stdout
            == "Aufmachen.\n"
        )
        termwise("profiles", "remove", "a")
        termwise("profiles", "save", "a", *EN_DE)
        assert client.translate("Open it.", profile="a").target == "Öffnen."


def test_a_client_that_vanishes_in_an_upload_leaves_nothing(translator, http, tmp_path):
    translator.save_profile("a", "en", "de")
    head = "POST /api/files?profile=a&name=t.csv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99"
    with socket.create_connection(("127.0.0.1", http.base_url.port)) as connection:
        connection.sendall(f"{head}\r\n\r\nvalve,Ventil".encode())
        assert eventually(lambda: any((tmp_path / "home/files").iterdir()))
    assert eventually(lambda: not any((tmp_path / "home/files").iterdir()))
    assert not translator.profile("a").files.all()


def test_overload_is_refused_at_once_and_passes(translator, serve, engine, monkeypatch):
    monkeypatch.setitem(limits.MOST_QUEUED, Priority.INTERACTIVE, 2)
    servers, engine.gate = serve(), threading.Event()
    with Client(servers.grpc.address) as client, ThreadPoolExecutor() as pool:
        waiting = [pool.submit(client.translate, f"Page {x}", "en", "de") for x in "ab"]
        assert eventually(lambda: engine.running == 2)
        with pytest.raises(OverloadError):
            client.translate("Open it.", "en", "de")
        asked = {"q": "Open it.", "source": "en", "target": "de"}
        assert (
            httpx.post(f"{servers.http.url}/translate", data=asked, trust_env=False).status_code
            == 429
        )
        engine.gate.set()
        assert all(one.result().target for one in waiting) and client.translate(
            "Open it.", "en", "de"
        )


def test_deleting_a_profile_leaves_none_of_its_texts(translator, http, engine, write, tmp_path):
    for version in "12":
        terms = write("t.csv", f"valve,Geheim{version}\n")
        memory = write("m.tmx", tmx((f"Secret {version}", f"Geheim {version}")))
        translator.save_profile("a", "en", "de", termbases=terms, memories=memory)
    translator.confirm("Secret three", "Geheim drei", profile="a")
    glossary = {"name": "g", "source_lang": "en", "target_lang": "de", "entries": "Secret\tGeheim"}
    assert http.post("/v2/glossaries?auth_key=a", json=glossary).is_success
    assert http.post(
        "/api/terms?profile=a", json={"added": [{"source": "Secret", "target": "Geheim"}]}
    ).is_success
    engine.answers = lambda _: "Geheim, geheim."
    translator.translate("Open it now.", profile="a")
    engine.gate = threading.Event()
    translator.prefetch(["Still in work."], profile="a")
    assert eventually(lambda: engine.running)
    translator.delete_profile("a")
    engine.gate.set()
    assert eventually(lambda: not engine.running)
    stored = [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert stored and [path for path in stored if b"eheim" in path.read_bytes()] == []
