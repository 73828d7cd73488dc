"""A document of one language as XLIFF, and the document again with that XLIFF's targets."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PureWindowsPath

from termwise.alignment.codes import place_codes
from termwise.checks import literals
from termwise.checks.finding import NO_TRANSLATION, Finding
from termwise.documents.coding import Coded
from termwise.documents.consistency import Check
from termwise.documents.plan import Plan, fill_slot, plan_sentences
from termwise.documents.result import Row, TranslatedDocument
from termwise.documents.run import too_long
from termwise.documents.totals import Extracted
from termwise.formats.bilingual import extracted
from termwise.formats.bilingual.extracted import Extract, Returned, Sent
from termwise.formats.content import Content, Limit
from termwise.formats.source import SourceFile
from termwise.text import tagged
from termwise.text.segment import Code, Part, Segment
from termwise.translation.result import Origin, Result

_LINE_BREAK = re.compile(r"\r\n|[\r\n]")
_DAMAGING = (literals.tags.id, literals.placeholders.id)
_UNTRANSLATED = NO_TRANSLATION.finding("it has no complete translation, and keeps its source")
_OTHER_SOURCE = literals.tags.finding("its source was changed, so its translation was not used")
_PLACED = literals.tags.finding("the tags did not fit and were placed anew; check the formatting")
_UNUSABLE = literals.tags.finding("the tags would have damaged the file, so it keeps its source")


def _plan(content: Content, file: SourceFile) -> Plan:
    if content.is_bilingual:
        raise file.error("it is a bilingual file already; a CAT tool can open it as it is")
    return plan_sentences(content, lambda slot: not slot.is_locked and slot.target is None)


def _sent(coded: Coded) -> Segment:
    """What only looks like a tag is text in the XLIFF, as it is in the document."""
    numbers = {markup: int(markup.strip("</gx>")) for markup in coded.natives}

    def part(own: Part) -> Part:
        if isinstance(own, str):
            return own
        return Code(own.kind, numbers[own.markup]) if own.markup in numbers else own.markup

    return Segment.of(*map(part, coded.segment.parts))


def _numbered(sent: Segment) -> Segment:
    """The reverse of `_sent`."""
    parts = (p if isinstance(p, str) else tagged.short_code(p.kind, p.id) for p in sent.parts)
    return tagged.parse(*parts)


def extract(content: Content, file: SourceFile) -> Extracted:
    units = [
        Sent(_sent(sentence.coded), slot, slot.limit if len(own) == 1 else None)
        for slot, own in _plan(content, file)
        for sentence in own
        if sentence.item
    ]
    if not units:
        raise file.error("it has no text to translate")
    name, digest = PureWindowsPath(file.name).name, hashlib.sha256(file.data()).hexdigest()
    data = extracted.write(units, content.languages, name, digest)
    return Extracted(*content.languages, len(units), data)


def check_original(returned: Extract, file: SourceFile) -> None:
    if returned.sha256 and returned.sha256 != hashlib.sha256(file.data()).hexdigest():
        raise _another_original(returned, file)


def _another_original(returned: Extract, file: SourceFile) -> Exception:
    return file.error(
        f"the XLIFF was extracted from another original, or another version of {returned.original}"
    )


def merge(
    content: Content, file: SourceFile, returned: Extract, check: Check
) -> TranslatedDocument:
    plan = _plan(content, file)
    sentences = [sentence for _, own in plan for sentence in own if sentence.item]
    sent = {str(number): _sent(s.coded) for number, s in enumerate(sentences, start=1)}
    changed = {
        id_
        for id_, unit in returned.units.items()
        if id_ not in sent or not extracted.is_same(unit.source, sent[id_])
    }
    if changed and not returned.sha256:
        raise _another_original(returned, file)
    if unknown := sorted(changed - sent.keys()):
        raise file.error(f"the XLIFF has a unit {unknown[0]!r}, which this document does not have")
    rows = list(_fill(content, plan, returned.units, changed, check))
    return TranslatedDocument(content.languages, content.render(), rows, 0)


def _fill(
    content: Content, plan: Plan, units: dict[str, Returned], changed: set[str], check: Check
) -> Iterator[Row]:
    number, used = 0, Counter[Limit]()
    for slot, own in plan:
        targets: list[Segment | None] = []
        for sentence in own:
            if not sentence.item:
                targets.append(None)
                continue
            id_, coded = str(number := number + 1), sentence.coded
            if id_ in units and (written := units[id_].target) and id_ not in changed:
                target, result = _fitted(coded, written, check)
            else:
                has_target = id_ in units and units[id_].target
                target, result = None, _kept(coded, _OTHER_SOURCE if has_target else _UNTRANSLATED)
            findings = result.findings
            if target and slot.limit:
                used[slot.limit] += slot.limit.measure(target.text)
                findings += too_long(slot.limit, used[slot.limit])
            targets.append(target)
            wanted = tuple(finding for finding in findings if finding.id not in slot.ignored)
            yield Row(id_, replace(result, findings=wanted).as_text())
        fill_slot(content, slot, own, targets)


def _kept(coded: Coded, why: Finding) -> Result:
    return Result(coded.segment, Segment(), (why,), (), Origin("source"))


def _fitted(coded: Coded, written: Segment, check: Check) -> tuple[Segment | None, Result]:
    """The translator's words stand, even where their tags do not fit."""
    # A line break that the source lacks could end a table's row or a subtitle.
    newline = found[0] if (found := _LINE_BREAK.search(coded.segment.text)) else " "
    written = written.stripped()[1].with_texts(lambda text: _LINE_BREAK.sub(newline, text))
    target = _numbered(written)
    findings = tuple(f for f in check(coded.segment, target).findings if f.id in _DAMAGING)
    source = _sent(coded)
    is_whole = Counter(written.codes) == Counter(source.codes)
    if not is_whole or (restored := coded.restore(target)) is None:
        target = _numbered(place_codes(source, " ".join(written.flat.split())))
        findings += (_PLACED,)
        if (restored := coded.restore(target)) is None:
            return None, _kept(coded, _UNUSABLE)
    return restored, Result(coded.segment, target, findings, (), Origin("file"))
