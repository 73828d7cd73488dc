"""A single segment that is an ICU message, and so is several sentences."""

from collections.abc import Sequence
from dataclasses import replace

from termwise.checks.finding import CHECKS, Finding
from termwise.formats import icu
from termwise.formats.content import Content, Note, Slot
from termwise.service import limits
from termwise.service.calls.documents import DocumentCalls
from termwise.service.calls.segments import OnPreview
from termwise.service.requests import Options
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation import pipeline
from termwise.translation.item import Item
from termwise.translation.result import Origin, Result, Translation


class MessageCalls(DocumentCalls):
    async def _translate_item(
        self, options: Options, item: Item, on_preview: OnPreview = None
    ) -> Translation:
        if not icu.is_message(item.text):
            return await super()._translate_item(options, item, on_preview)
        passage, target = limits.checked(item), Segment()
        findings: tuple[Finding, ...] = ()

        def fill(new: Segment, notes: Sequence[Note]) -> None:
            nonlocal target, findings
            target = tagged.parse_translation(new.text, passage.source)
            findings = tuple(CHECKS[note.id].finding(note.message) for note in notes)

        setup = await self._runtime.setups.current(self._allowed(options))
        slot = Slot(Segment.of(item.text), fill, context=item.before, terms=passage.terms)
        slot.keys = (item.key,)
        content = icu.unfolded(Content(setup.languages, [slot], bytes, is_bilingual=True))
        run = replace(await self._run(options, content), survives_failures=False)
        if not (rows := (await run.run()).rows):
            return Result(passage.source, passage.source, (), (), Origin("source")).as_text()
        origin = min((row.translation.origin for row in rows), key=lambda one: one.is_match)
        whole = pipeline.check(setup, passage.source, target, passage.terms)
        return replace(whole, findings=findings, origin=origin).as_text()
