"""A quote, the way to a CAT tool and back, and learning. None of them needs a model."""

import os
from typing import Unpack

from termwise.api.python.settings import Paths, Settings, TakesSettings, sources
from termwise.documents.result import TranslatedDocument
from termwise.documents.totals import Analysis, Extracted, Learned
from termwise.service.requests import Options
from termwise.service.service import Service

Path = str | os.PathLike[str]


class ExchangeMethods(TakesSettings):
    def analyse(
        self, files: Paths, source: str = "", target: str = "", **settings: Unpack[Settings]
    ) -> list[Analysis]:
        """Repetitions count across the files, in their order."""
        options, listed = self.options(source, target, settings), sources(files)
        return self._ask(Service.analyse, options, listed) if listed else []

    def extract(
        self, file: Path, source: str = "", target: str = "", *, profile: str = ""
    ) -> Extracted:
        return self._ask(Service.extract, Options(source, target, profile), sources(file)[0])

    def merge(self, xliff: Path, original: Path) -> TranslatedDocument:
        return self._ask(Service.merge, sources(xliff)[0], sources(original)[0])

    def learn(self, file: Path, source: str = "", target: str = "", *, profile: str) -> Learned:
        return self._ask(Service.learn, Options(source, target, profile), sources(file)[0])
