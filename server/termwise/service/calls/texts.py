"""Texts as DeepL's and LibreTranslate's clients send them: paragraphs, perhaps with markup."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from termwise.base.errors import InputError
from termwise.checks.finding import NO_TRANSLATION
from termwise.engines.base import Priority
from termwise.formats import icu
from termwise.formats.markup import html, text
from termwise.formats.markup.splice import Text
from termwise.service import limits
from termwise.service.calls.documents import DocumentCalls
from termwise.service.detection import detect
from termwise.service.requests import Options, TranslatedText
from termwise.text import languages
from termwise.text.languages import Pair

_MOST_TEXTS = 500
_MOST_CHARACTERS = 200_000
# More is a batch, which must not hold up a translator who waits for one segment.
_MOST_INTERACTIVE_CHARACTERS = 2_000


class TextCalls(DocumentCalls):
    async def translate_texts(
        self,
        options: Options,
        texts: Sequence[str],
        markup: str = "",
        ignored: frozenset[str] = frozenset(),
        context: str = "",
    ) -> list[TranslatedText]:
        """`markup` is html, xml, or nothing. Any failure is the whole call's."""
        if len(texts) > _MOST_TEXTS:
            raise InputError(f"{len(texts):,} texts in one request; the limit is {_MOST_TEXTS}")
        limits.check_length("the request", "".join(texts), _MOST_CHARACTERS)
        if sum(map(len, texts)) > _MOST_INTERACTIVE_CHARACTERS:
            options = replace(options, priority=Priority.DOCUMENT)
        self._check_room(options.priority)

        async def translate(written: str) -> TranslatedText:
            target = languages.parse(options.target_language)
            if options.source_language:
                source, confidence = languages.parse(options.source_language), 1.0
            else:
                source, confidence = await self.detect_language(
                    html.MARKUP.sub(" ", written) if markup else written, options
                )
                source = (
                    target if languages.primary(source) == languages.primary(target) else source
                )
            if source == target:
                return TranslatedText(written, source, confidence, [])
            pair, file = Pair(source, target), Text(written)
            if markup:
                content = file.content(
                    pair, html.Markup(file, pair, markup == "html", ignored).pieces(written)
                )
            else:
                content = text.parse(file, pair)
            content.slots = [replace(slot, context=context) for slot in content.slots]
            content = icu.unfolded(content)
            done = await replace(await self._run(options, content), survives_failures=False).run()
            findings = [finding for row in done.rows for finding in row.translation.findings]
            if failed := [finding for finding in findings if finding.id == NO_TRANSLATION.id]:
                raise InputError(f"a sentence could not be translated: {failed[0].message}")
            return TranslatedText(done.data.decode(), source, confidence, findings)

        answers = await asyncio.gather(*map(translate, texts), return_exceptions=True)
        if failures := [answer for answer in answers if isinstance(answer, BaseException)]:
            raise failures[0]
        return [answer for answer in answers if isinstance(answer, TranslatedText)]

    async def detect_language(
        self, prose: str, options: Options | None = None
    ) -> tuple[str, float]:
        """And how sure that is, from 0 to 1."""
        known = self.resolved(options) if options else Options()
        target = known.target_language and languages.parse(known.target_language)
        return await asyncio.to_thread(detect, prose, known.source_language, target)
