import asyncio
from functools import partial

import httpx
import pytest
from hypothesis import settings

from support import IS_WINE, serving
from termwise import Client, Translator
from termwise.api.access import Access
from termwise.api.servers import Servers

LANES = ("vllm", "torch", "omegat", "weblate", "browser", "office", "wine")

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")

if IS_WINE:  # it seems to lose a wake-up now and then, so the event loop also wakes by itself
    select = asyncio.IocpProactor.select
    asyncio.IocpProactor.select = lambda own, wait=None: select(own, 1 if wait is None else wait)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A lane needs more than the README installs, so it runs only when -m names it."""
    for item in items:
        if "real_server" in item.fixturenames:
            item.add_marker("model")
    unnamed = [lane for lane in LANES if lane not in config.option.markexpr]
    left_out = [item for item in items if any(map(item.get_closest_marker, unnamed))]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TERMWISE_HOME", str(tmp_path / "home"))
    for name in ("MODEL", "ENGINE", "TOKEN", "TLS_CA"):
        monkeypatch.delenv(f"TERMWISE_{name}", raising=False)


@pytest.fixture(autouse=IS_WINE)
def without_llama_cpp(monkeypatch):
    skip = partial(pytest.skip, "llama.cpp's own server never answers under Wine")
    monkeypatch.setattr("termwise.engines.llamacpp.LlamaCppEngine.start", lambda _: skip())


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
def serve(translator):
    started = []

    async def start(access):
        started.append(Servers(translator.service, "127.0.0.1:0", "127.0.0.1:0", access))
        await started[-1].start()
        return started[-1]

    yield lambda **access: translator.run(start(Access(**access)))
    for servers in started:
        translator.run(servers.stop(0))


@pytest.fixture
def listen(serve):
    return lambda **access: serve(**access).grpc.address


@pytest.fixture
def url(serve):
    return serve().http.url


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    """`termwise serve` with the 135M model."""
    with serving(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(params=["in process", "over gRPC"])
def api(request, translator, listen):
    if request.param == "in process":
        yield translator
    else:
        with Client(listen()) as client:
            yield client
