"""Whole documents, and texts with markup, through the service."""

import asyncio
from dataclasses import replace
from functools import partial

from termwise.documents import checking
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.documents.run import DocumentRun, OnProgress
from termwise.formats import registry
from termwise.formats.content import Content
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.profile import Files
from termwise.terms.dictionary import frequent_in
from termwise.text import languages
from termwise.text.languages import Pair
from termwise.translation import pipeline


def _in(options: Options, pair: Pair) -> Options:
    return replace(options, source_language=pair.source, target_language=pair.target)


class _Languages:
    """What the user names goes before what the file states, and that before the profile."""

    def __init__(self, service: Service, asked: Options, file: SourceFile) -> None:
        self._asked, self._resolved, self._file = asked, service.jobs.resolved(asked), file
        self._stated = Pair("", "")

    def choose(self, source: str, target: str) -> Pair:
        self._stated = Pair(*(languages.standardize(tag) or "" for tag in (source, target)))
        chosen = (
            self._asked.source_language or self._stated.source or self._resolved.source_language,
            self._asked.target_language or self._stated.target or self._resolved.target_language,
        )
        if not all(chosen):
            raise self._file.error("it does not say which languages to use; add --from and --to")
        return Pair.parse(*chosen)

    def check_target(self, pair: Pair) -> None:
        stated = self._stated.target
        if stated and languages.primary(stated) != languages.primary(pair.target):
            raise self._file.error(
                f"it has translations into {stated}, not {pair.target}; --retranslate replaces them"
            )


async def translate_file(
    service: Service,
    options: Options,
    file: SourceFile,
    retranslates: bool = False,
    on_progress: OnProgress = lambda _: None,
) -> TranslatedDocument:
    service.check_room(options.priority)
    chooser = _Languages(service, options, file)
    content = await asyncio.to_thread(registry.read, file, chooser.choose)
    if not retranslates and any(slot.target for slot in content.slots):
        chooser.check_target(content.languages)
    job = await _job(service, options, content)
    if any(slot.target is None or retranslates for slot in content.slots):
        on_progress(Progress(0, 0, content.languages))
        await service.generator(options)  # a model that cannot be had is no segment's fault
    return await replace(job, retranslates=retranslates, on_progress=on_progress).run()


async def translate_content(
    service: Service, options: Options, content: Content
) -> TranslatedDocument:
    """For callers that cannot report a part as failed: any failure is the call's."""
    return await replace(await _job(service, options, content), survives_failures=False).run()


async def _job(service: Service, options: Options, content: Content) -> DocumentRun:
    options = _in(options, content.languages)
    job = await service.job(options)
    if job.dictionaries:
        frequent = frequent_in(slot.source.text for slot in content.slots)
        options = replace(options, frequent_words=tuple(sorted(frequent)))
    translate = partial(service.translate_admitted, options)
    return DocumentRun(content, translate, partial(pipeline.check, job))


async def check_file(service: Service, asked: Options, file: SourceFile) -> tuple[Pair, list[Row]]:
    """Needs no model."""
    resolved, choose = service.jobs.resolved(asked), _Languages(service, asked, file).choose
    named = resolved.source_language, resolved.target_language
    content = await asyncio.to_thread(checking.read_bilingual, file, choose, *named)
    options = _in(resolved, content.languages)
    job = await service.jobs.job(replace(options, files=Files(options.files.termbases)))
    return content.languages, await asyncio.to_thread(lambda: list(checking.check(content, job)))
