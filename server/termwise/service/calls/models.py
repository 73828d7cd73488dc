"""The models on this machine."""

from pathlib import Path

from termwise.engines import selection
from termwise.engines.models import catalogue, library
from termwise.engines.models.catalogue import Model


class ModelCalls:
    pull_model = staticmethod(selection.pull)

    @staticmethod
    def list_models() -> list[tuple[Model, Path | None]]:
        return [(model, library.path_on_disk(model)) for model in library.listed()]

    @staticmethod
    def remove_model(name: str) -> None:
        library.remove(catalogue.find(name))
