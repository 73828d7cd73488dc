"""Tokens, TLS, and other sites' pages."""

import os
import socket
import ssl
import subprocess
import sys

import httpx
import pytest

from support import EXAMPLES, ScriptedEngine, posix_only, termwise
from termwise import Client, EngineError, InputError, NotFoundError
from termwise.api import certificate, peers
from termwise.api.access import Access
from termwise.api.servers import Servers
from termwise.base.errors import ForbiddenError, TokenError

ASKED = {"q": "Close the valve.", "source": "en", "target": "de"}


@pytest.fixture
def engine():
    return ScriptedEngine({"Close the valve.": "Ventil schließen."})


@pytest.mark.parametrize("address", ["0.0.0.0:1", "[::]:1", "localhost.example:1"])
@pytest.mark.parametrize("access", [Access(), Access("token"), Access("", "cert", "key")])
def test_other_addresses_need_a_token_and_tls(access, address):
    with pytest.raises(InputError, match="not a loopback address"):
        access.check_listening(address)


@pytest.mark.parametrize("protocol", ["--grpc", "--http"])
def test_the_command_refuses_a_public_address_before_it_listens(protocol):
    done = termwise("serve", protocol, "0.0.0.0:0")
    assert done.returncode == 2 and "termwise access setup" in done.stderr


def test_one_command_makes_what_both_protocols_need(serve, tmp_path):
    token = termwise("access", "setup", "translate.example").stdout.strip()
    public, private = certificate.paths(tmp_path / "home")
    servers = serve(certificate=public, key=private)
    with Client(servers.grpc.address, token, public) as client:
        assert client.profiles() == []
    with Client(servers.grpc.address, "wrong", public) as client, pytest.raises(TokenError):
        client.profiles()
    with Client(servers.grpc.address, token) as client, pytest.raises(EngineError):
        client.profiles()
    trust = ssl.create_default_context(cafile=public)
    with httpx.Client(base_url=servers.http.url, verify=trust, trust_env=False) as http:
        assert http.post("/translate", json=ASKED | {"api_key": token}).status_code == 200
        assert http.post("/translate", json=ASKED).status_code == 403
        termwise("access", "revoke", "owner")
        assert http.post("/translate", json=ASKED | {"api_key": token}).status_code == 403


def test_no_route_but_the_public_ones_answers_without_the_token(serve):
    servers = serve(token="sesame")
    routes = servers.http._server.config.app._app.routes
    asked = [(m, r.path) for r in routes for m in getattr(r, "methods", ()) if m != "HEAD"]
    with httpx.Client(base_url=servers.http.url, trust_env=False) as http:
        statuses = {p: http.request(m, p, json={}).status_code for m, p in asked}
    assert len(statuses) > 40
    assert {path for path, status in statuses.items() if status not in (401, 403)} == {
        "/health",
        "/languages",
    }


def test_a_limited_token_sees_only_its_customer(translator, serve):
    for name in ("ours", "theirs"):
        translator.save_profile(name, "en", "de")
    translator.serve_by_default("en", "de", termbases=[EXAMPLES / "pumps.tbx"])
    token = termwise("access", "grant", "anna", "-p", "ours").stdout.strip()
    servers = serve(token="sesame")
    with Client(servers.grpc.address, token) as client:
        assert [profile.name for profile in client.profiles()] == ["ours"]
        assert not client.translate("Close the valve.").terms
        theirs = translator.start_job(EXAMPLES / "manual.txt", profile="theirs")
        assert client.jobs() == []
        with pytest.raises(NotFoundError):
            client.remove_job(theirs.id)
        for forbidden in (
            lambda: client.translate("a", profile="theirs"),
            lambda: client.prefetch(["a"], profile="theirs"),
            lambda: client.look_up_terms("a", profile="theirs"),
            lambda: client.translate_document(EXAMPLES / "manual.txt", profile="theirs"),
            lambda: client.confirm("a", "b", profile="theirs"),
            lambda: client.export_memory(profile="theirs"),
            lambda: client.search_terms("", profile="theirs"),
            lambda: client.search_memory("a", profile="theirs"),
            lambda: client.export_terms(profile="theirs"),
            lambda: client.candidates(profile="theirs"),
            lambda: client.describe_files(profile="theirs"),
            lambda: client.start_job(EXAMPLES / "manual.txt", profile="theirs"),
            lambda: client.change_terms(profile="ours", add={"a": "b"}),
            lambda: client.profile("theirs"),
            lambda: client.save_profile("ours"),
            lambda: client.delete_profile("ours"),
        ):
            with pytest.raises(ForbiddenError):
                forbidden()
    bearer = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=servers.http.url, trust_env=False, headers=bearer) as http:
        assert http.post("/translate", json=ASKED | {"api_key": f"{token}@ours"}).is_success
        assert http.post("/translate", json=ASKED | {"api_key": f"{token}@theirs"}).is_client_error
        assert [p["name"] for p in http.get("/api/start").json()["profiles"]] == ["ours"]
        assert http.get("/api/terms?profile=theirs").status_code == 403
        assert http.delete("/api/profile?profile=ours").status_code == 403
        tags = f"/MTRestService/GetLanguagePairModelTags?tokenCode={token}"
        assert http.get(f"{tags}&srcLangCode=en&trgLangCode=de").json() == ["ours"]
        translator.delete_profile("ours")
        assert http.get("/api/start").status_code == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_sites_page_is_refused(http, engine, headers):
    answer = http.post("/translate", data=ASKED, headers=headers)
    assert answer.status_code == 403 and not engine.requests
    assert not any(name.startswith("access-control") for name in answer.headers)


@posix_only
def test_the_store_is_its_owners_alone(translator, tmp_path):
    translator.save_profile("a", "en", "de", termbases=[EXAMPLES / "pumps.tbx"])
    translator.confirm("a", "b", profile="a")
    termwise("access", "setup", "translate.example")
    shared = [p.name for p in (tmp_path / "home").iterdir() if p.stat().st_mode & 0o077]
    assert shared == ["server.pem"] and not (tmp_path / "home").stat().st_mode & 0o077


AS_NOBODY = """
import encodings.idna, os, sys, httpx
from termwise import Client, InputError

address, url, token = sys.argv[1:]
with Client(address, token) as client, httpx.Client(trust_env=False) as http:
    http.get(f"{url}/health", headers={"Connection": "close"})  # imports what it needs
    os.setuid(65534)
    bearer = {"Authorization": f"Bearer {token or 0}"}
    print(http.get(f"{url}/api/start", headers=bearer).status_code)
    try:
        print([profile.name for profile in client.profiles()])
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs a second account")
def test_another_account_needs_a_token(translator, serve):
    for name in ("ours", "theirs"):
        translator.save_profile(name, "en", "de")
    token, servers = termwise("access", "grant", "anna", "-p", "ours").stdout.strip(), serve()

    def call(token):
        command = [sys.executable, "-c", AS_NOBODY, servers.grpc.address, servers.http.url, token]
        return subprocess.check_output(command, text=True).splitlines()

    status, message = call("")
    assert status == "401" and "only the account that started it" in message
    assert call(token) == ["200", "['ours']"]


@pytest.mark.parametrize("is_own", [peers.is_own, peers._is_held_by_own_process])
def test_only_an_open_connection_has_an_owner(is_own):
    with socket.create_server(("127.0.0.1", 0)) as server:
        client = socket.create_connection(server.getsockname())
        ends = [peers.End.of(*own.getsockname()) for own in (client, server)]
        client.send(b"a")
        assert is_own(*ends)
        client.close()
        assert not is_own(*ends) and not is_own(ends[1], ends[1])


def test_localhost_is_both_addresses(translator):
    async def start():
        servers = Servers(translator.service, "localhost:0", "localhost:0", Access())
        await servers.start()
        return servers

    servers = translator.run(start())
    for host in ("127.0.0.1", "[::1]")[: len(servers.http._sockets)]:
        with Client(servers.grpc.address.replace("localhost", host)) as client:
            assert client.profiles() == []
        url = servers.http.url.replace("localhost", host)
        assert httpx.get(f"{url}/api/start", trust_env=False).json()["profiles"] == []
    assert len(servers.http._sockets) == 1 + has_ipv6()
    translator.run(servers.stop(0))


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True
