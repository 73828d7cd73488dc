from types import SimpleNamespace

import pytest

from termwise.engines.models import library
from tiny_models import write_model


@pytest.fixture
def own_models(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "root", lambda: tmp_path / "models")


@pytest.fixture
def hub(own_models, monkeypatch):
    """Has a tiny model under every name, but for those in `refused`."""
    hub = SimpleNamespace(downloads=[], refused={"hy-mt3-1.8b"}, settings={})

    def download(model):
        hub.downloads.append(model.name)
        if model.name in hub.refused:
            raise library.DownloadError("refused")
        return write_model(library.folder(model) / "download", **hub.settings)

    monkeypatch.setattr(library, "_download", download)
    return hub
