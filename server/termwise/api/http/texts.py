"""Texts as DeepL's and LibreTranslate's clients send them: paragraphs, perhaps with markup."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from termwise.base.errors import InputError
from termwise.engines.base import Priority
from termwise.engines.models import catalogue
from termwise.formats.markup import html, text
from termwise.formats.markup.splice import Text
from termwise.service import documents, limits
from termwise.service.detection import detect
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text import languages
from termwise.text.languages import Pair

_MOST_TEXTS = 500
_MOST_CHARACTERS = 200_000
# More is a batch, which must not hold up a translator who waits for one segment.
_MOST_INTERACTIVE_CHARACTERS = 2_000


def offered_languages() -> list[str]:
    """The default model's. Any other tag is accepted too, since a model may know more."""
    return list(catalogue.with_role("cpu").languages)


@dataclass(frozen=True)
class Answer:
    text: str
    source_language: str
    confidence: float
    findings: list[dict[str, Any]]


@dataclass(frozen=True)
class Texts:
    service: Service
    options: Options
    markup: str = ""
    """html, xml, or nothing."""
    ignored: frozenset[str] = frozenset()
    context: str = ""

    async def translate(self, texts: Sequence[str]) -> list[Answer]:
        if len(texts) > _MOST_TEXTS:
            raise InputError(f"{len(texts):,} texts in one request; the limit is {_MOST_TEXTS}")
        limits.check_length("the request", "".join(texts), _MOST_CHARACTERS)
        asked = self
        if sum(map(len, texts)) > _MOST_INTERACTIVE_CHARACTERS:
            asked = replace(self, options=replace(self.options, priority=Priority.DOCUMENT))
        self.service.check_room(asked.options.priority)
        answers = await asyncio.gather(*map(asked._translate, texts), return_exceptions=True)
        for answer in answers:
            if isinstance(answer, BaseException):
                raise answer
        return [answer for answer in answers if isinstance(answer, Answer)]

    async def _translate(self, written: str) -> Answer:
        target = languages.parse(self.options.target_language)
        if self.options.source_language:
            source, confidence = languages.parse(self.options.source_language), 1.0
        else:
            usual = self.service.jobs.resolved(self.options).source_language
            prose = html.MARKUP.sub(" ", written) if self.markup else written
            source, confidence = await asyncio.to_thread(detect, prose, usual, target)
            if languages.primary(source) == languages.primary(target):
                source = target
        if source == target:
            return Answer(written, source, confidence, [])
        pair, file = Pair(source, target), Text(written)
        if self.markup:
            reader = html.Markup(file, pair, self.markup == "html", self.ignored)
            content = file.content(pair, reader.pieces(written))
        else:
            content = text.parse(file, pair)
        content.slots = [replace(slot, context=self.context) for slot in content.slots]
        done = await documents.translate_content(self.service, self.options, content)
        findings = [asdict(f) for row in done.rows for f in row.translation.findings]
        return Answer(done.data.decode(), source, confidence, findings)
