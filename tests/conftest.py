import pytest
from hypothesis import settings

from termwise import Client, Translator
from termwise.api.access import Access
from termwise.api.grpc_server import GrpcServer

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMWISE_HOME", str(tmp_path / "home"))
    for name in ("MODEL", "ENGINE", "TOKEN", "TLS_CA"):
        monkeypatch.delenv(f"TERMWISE_{name}", raising=False)


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def translator(engine):
    with Translator(engine.selection()) as translator:
        yield translator


@pytest.fixture
def listen(translator):
    servers = []

    async def start(access):
        servers.append(GrpcServer(translator.service, "127.0.0.1:0", access))
        await servers[-1].start()
        return servers[-1].address

    yield lambda **access: translator.run(start(Access(**access)))
    for server in servers:
        translator.run(server.stop(0))


@pytest.fixture(params=["in process", "over gRPC"])
def api(request, translator, listen):
    if request.param == "in process":
        yield translator
    else:
        with Client(listen()) as client:
            yield client
