import pytest
from hypothesis import settings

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
