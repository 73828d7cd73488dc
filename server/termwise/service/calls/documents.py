"""Translating and checking whole documents."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from termwise.base.errors import InputError
from termwise.checks.finding import NO_TRANSLATION
from termwise.checks.register import usual_register
from termwise.documents import checking
from termwise.documents.repetitions import CheckedFile, with_repetitions
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.documents.run import DocumentRun, OnProgress
from termwise.formats import registry
from termwise.formats.content import Brought, Content
from termwise.formats.source import SourceFile
from termwise.memory.reuse import depends_on_context, is_translated
from termwise.service import limits
from termwise.service.calls.segments import SegmentCalls
from termwise.service.requests import Options
from termwise.store.profile import Files
from termwise.text import languages
from termwise.text.languages import Pair
from termwise.translation import pipeline
from termwise.translation.item import Passage
from termwise.translation.result import Result


def _in(options: Options, pair: Pair) -> Options:
    return replace(options, source_language=pair.source, target_language=pair.target)


class _Languages:
    """What the user names goes before what the file states, and that before the profile."""

    def __init__(self, asked: Options, resolved: Options, file: SourceFile) -> None:
        self._asked, self._resolved, self._file = asked, resolved, file
        self._stated = Pair("", "")

    def choose(self, source: str, target: str) -> Pair:
        self._stated = Pair(*(languages.standardize(tag) or "" for tag in (source, target)))
        chosen = (
            self._asked.source_language or self._stated.source or self._resolved.source_language,
            self._asked.target_language or self._stated.target or self._resolved.target_language,
        )
        if not all(chosen):
            raise self._file.error("it does not say which languages to use").advising(
                "add --from and --to", "choose both languages"
            )
        return Pair.parse(*chosen)

    def check_target(self, pair: Pair) -> None:
        stated = self._stated.target
        if stated and languages.primary(stated) != languages.primary(pair.target):
            raise self._file.error(
                f"it has translations into {stated}, not {pair.target}"
            ).advising("--retranslate replaces them", "have its translations replaced")


class DocumentCalls(SegmentCalls):
    async def translate_document(
        self,
        options: Options,
        file: SourceFile,
        retranslate: bool = False,
        on_progress: OnProgress = lambda _: None,
    ) -> TranslatedDocument:
        self._check_room(options.priority)
        content = await self._content(options, file, retranslate)
        run = await self._run(await self._with_own_files(options, content), content)
        on_progress(Progress(0, 0, content.languages))
        return await replace(run, retranslates=retranslate, on_progress=on_progress).run()

    async def _run(self, asked: Options, content: Content) -> DocumentRun:
        options = self._with_register(_in(self._allowed(asked), content.languages), content)
        setup = await self._runtime.setups.current(options)
        if setup.dictionaries:
            frequent = self.frequent_words(slot.source.text for slot in content.slots)
            options = replace(options, frequent_words=frequent)

        ready: dict[Passage, Result] = {}

        async def prepare(passages: Sequence[Passage]) -> None:
            """A model that cannot be had, or that lacks a language, is no segment's fault."""
            for passage in passages:
                is_plain = len(passage.source.markup) <= limits.LONGEST_SEGMENT
                if not (is_plain and (result := await pipeline.without_model(setup, passage))):
                    await self._runtime.model.selection(content.languages)
                    return
                ready[passage] = result
                await asyncio.sleep(0)

        async def translate(passage: Passage) -> Result:
            limits.check_segment(passage.source.markup, passage.terms)
            if result := ready.get(passage):
                self._runtime.metrics.record(result, options.priority, 0)
            return result or await self._translate(options, passage)

        return DocumentRun(
            content,
            translate,
            partial(pipeline.check, setup),
            ignored=setup.ignored,
            depends_on_context=partial(depends_on_context, setup.memories),
            is_translated=partial(is_translated, setup.memories),
            prepare=prepare,
        )

    async def _content(self, options: Options, file: SourceFile, retranslate: bool) -> Content:
        chooser = _Languages(options, self.resolved(options), file)
        content = await asyncio.to_thread(registry.read, file, chooser.choose)
        if not retranslate and any(slot.target for slot in content.slots):
            chooser.check_target(content.languages)
        return content

    async def _with_own_files(self, options: Options, content: Content) -> Options:
        return await self._runtime.setups.borrowing(options, content.brought, content.languages)

    def _with_register(self, options: Options, content: Content) -> Options:
        """Unless the user has chosen one, that of the translations which the file has."""
        if self.resolved(options).formality:
            return options
        done = ((slot.source.text, slot.target.text) for slot in content.slots if slot.target)
        return replace(options, formality=usual_register(done, content.languages) or "")

    async def check_documents(
        self, options: Options, files: Sequence[SourceFile]
    ) -> list[tuple[Pair, list[Row]] | InputError]:
        """Each file's rows, or why it has none. Only `meaning` needs the model."""
        # A translation may not hide an empty target, but a file may be checked before it is done.
        own = frozenset(options.ignore) & {NO_TRANSLATION.id}
        options = replace(options, ignore=tuple(i for i in options.ignore if i not in own))
        known = self.resolved(options)
        outcomes: list[CheckedFile | InputError] = []
        for file in files:
            try:
                outcomes.append(await self._checked(options, known, file, own))
            except InputError as error:
                outcomes.append(error)
        read = [one for one in outcomes if isinstance(one, CheckedFile)]
        rows = iter(await asyncio.to_thread(with_repetitions, read))
        return [(o.languages, next(rows)) if isinstance(o, CheckedFile) else o for o in outcomes]

    async def _checked(
        self, asked: Options, known: Options, file: SourceFile, ignored: frozenset[str]
    ) -> CheckedFile:
        choose = _Languages(asked, known, file).choose
        named = known.source_language, known.target_language
        content = await asyncio.to_thread(checking.read_bilingual, file, choose, *named)
        known = replace(_in(known, content.languages), files=Files(known.files.termbases))
        terms = Brought(content.brought.termbases)
        borrowed = (await self._runtime.setups.borrowing(asked, terms, content.languages)).borrowed
        known = replace(self._with_register(known, content), borrowed=borrowed)
        setup = await self._runtime.setups.make(known)
        checked = checking.check(content, replace(setup, ignored=setup.ignored | ignored))
        segments = await asyncio.to_thread(lambda: list(checked))
        if setup.meaning:
            await self._runtime.model.selection(content.languages)
            generator = await self._runtime.model.generator(setup.profile, known.no_cache)
            segments = await checking.with_meaning(generator, setup, segments)
        return CheckedFile(file.name, content.languages, segments)
