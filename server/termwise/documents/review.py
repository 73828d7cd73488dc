"""Changes to a stored job's segments. None overwrites what the user typed or confirmed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import regex

from termwise.base.errors import ConflictError, InputError, NotFoundError
from termwise.checks.finding import Finding
from termwise.documents.job_document import JobDocument
from termwise.documents.segments import (
    CONFIRMED,
    DRAFT,
    EDITED,
    KEPT,
    LOCKED,
    WAITING,
    JobSegment,
    SegmentEdit,
    Step,
)
from termwise.formats.memories.properties import iso_date
from termwise.memory.memory import ConfirmedMemory
from termwise.store.job_file import JobFile
from termwise.store.units import Unit
from termwise.text import tagged
from termwise.translation.result import Origin, Translation
from termwise.translation.setup import Setup

_UNWRITABLE = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Record:
    """All that one step changed."""

    segments: list[tuple[JobSegment, JobSegment]] = field(default_factory=list)
    units: list[tuple[Unit | None, Unit | None]] = field(default_factory=list)
    """Each as it was and as it became."""


def put(file: JobFile, segment: JobSegment) -> JobSegment:
    new = replace(segment, version=file.version() + 1)
    file.put(
        (new.number, new.version, new.state, bool(new.translation.findings), new.is_stale), new
    )
    return new


@dataclass
class Review:
    """Within one transaction of the job's file."""

    file: JobFile
    document: JobDocument
    setup: Setup
    memory: ConfirmedMemory | None = None
    _record: _Record = field(default_factory=_Record)

    def _numbered(self, numbers: Iterable[int]) -> list[JobSegment]:
        return self.file.numbered(JobSegment, numbers)

    def _one(self, number: int) -> JobSegment:
        if number not in self.document.places:
            raise NotFoundError(f"the job has no segment {number}")
        return self._numbered([number])[0]

    def _having(self, segment: JobSegment, new: Translation) -> JobSegment:
        sharing = self.document.sharing_a_limit(segment.number)
        others = self._numbered(sharing) if sharing else []
        return segment.having(self.document.judged(segment.number, new, others, self.setup.ignored))

    def _checked(
        self, segment: JobSegment, target: str, origin: Origin | None = None
    ) -> JobSegment:
        place = self.document.places[segment.number]
        new = place.checked(self.setup, target, origin or segment.translation.origin)
        return self._having(segment, new)

    def _change(self, old: JobSegment, new: JobSegment) -> None:
        is_rewritten = (old.state, old.target) != (new.state, new.target)
        is_users = is_rewritten and (old.is_users or new.is_users)
        edited = self.file.version() + 1 if is_users else old.edited_version
        new = put(self.file, replace(new, edited_version=edited, is_stale=False))
        self._record.segments.append((old, new))

    def _step(self) -> Step:
        if changed := len(self._record.segments):
            self.file.add_step(self.file.version(), self._record)
        return Step(self.file.version() if changed else 0, changed)

    def edit(self, edits: Sequence[SegmentEdit]) -> Step:
        """All of them or none."""
        for edit in edits:
            self._allow(edit, self._one(edit.number))
        for edit in edits:
            old = self._one(edit.number)
            # The same text again, as after a lost answer, does not take a confirmation back.
            is_confirmed = edit.confirms or (old.state == CONFIRMED and old.target == edit.target)
            new = replace(
                self._checked(old, edit.target), state=CONFIRMED if is_confirmed else EDITED
            )
            self._change(old, new)
        confirmed = [edit for edit in edits if edit.confirms]
        for edit in confirmed:
            self._spread(edit)
        for edit in confirmed:
            self._remember(edit)
        return self._step()

    def _allow(self, edit: SegmentEdit, old: JobSegment) -> None:
        place, name = self.document.places[edit.number], f"segment {edit.number}"
        if old.state == LOCKED:
            raise InputError(f"{name} is locked in the file")
        if old.edited_version > edit.version and old.target != edit.target:
            raise ConflictError(f"{name} was changed elsewhere since you read it")
        if signs := set(_UNWRITABLE.findall(edit.target)) - set(place.source.markup):
            raise InputError(f"{name}: a file cannot hold the character U+{ord(min(signs)):04X}")
        is_one_line = not self.document.content.is_bilingual and "\n" not in place.source.markup
        if is_one_line and regex.search(r"[\r\n]", edit.target):
            raise InputError(f"{name}: a line break would change the document's paragraphs")
        if edit.confirms and not tagged.parse(edit.target).text.strip():
            raise InputError(f"{name} is empty, so it cannot be confirmed")
        if edit.confirms and edit.target != place.existing and not place.fits(edit.target):
            raise InputError(f"{name} needs each tag of its source once, with the pairs in order")

    def _spread(self, edit: SegmentEdit) -> None:
        """Into the repetitions. Similar drafts are made again, once the memory has it."""
        for old in self._numbered(self.document.repetitions(edit.number)):
            if old.is_untouched:
                new = self._checked(old, edit.target, Origin("repetition"))
                self._change(old, replace(new, state=DRAFT, match=100))

        def improvable(numbers: Iterable[int]) -> list[int]:
            found = self._numbered(numbers)
            return [s.number for s in found if s.is_machine_draft or _is_adapted_draft(s)]

        if self.memory:
            for old in self._numbered(self.document.similar(edit.number, improvable)):
                put(self.file, replace(old, is_stale=True))

    def _remember(self, edit: SegmentEdit) -> None:
        if self.memory:
            unit = self.document.places[edit.number].unit(edit.target)
            self._exchange(self.memory, unit, unit._replace(date=iso_date(datetime.now(UTC))))

    def _exchange(self, memory: ConfirmedMemory, place: Unit, new: Unit | None) -> None:
        old = _stored(memory, place)
        if new:
            memory.add(new)
        elif old:
            memory.units.remove(old)
        self._record.units.append((old, new))

    def replace_text(self, find: str, new: str, match_case: bool, numbers: Sequence[int]) -> Step:
        """In the words of the targets, never in their tags."""
        pattern = regex.compile(regex.escape(find), 0 if match_case else regex.I)
        edits = []
        for old in self._numbered(numbers) if numbers else self.file.all(JobSegment):
            target = tagged.parse(old.target).with_texts(lambda t: pattern.sub(lambda _: new, t))
            if old.state != LOCKED and target.markup != old.target:
                edits.append(SegmentEdit(old.number, target.markup, old.version))
        return self.edit(edits)

    def dismiss(self, number: int, finding: Finding) -> Step:
        old = self._one(number)
        findings = old.translation.findings
        if finding not in findings:
            raise NotFoundError(f"segment {number} does not have this finding")
        all_found = replace(old.translation, findings=findings + old.dismissed)
        self._change(old, replace(old, dismissed=(*old.dismissed, finding)).having(all_found))
        return self._step()

    def undo(self, step: int) -> Step:
        """This is a step too, so it can be undone in turn."""
        if not (record := self.file.step(_Record, step)):
            raise NotFoundError("this step can no longer be undone")
        for before, after in reversed(record.segments):
            now = self._one(after.number)
            is_same = (now.state, now.target) == (after.state, after.target)
            if not is_same and after.is_users:
                raise ConflictError(
                    f"segment {now.number} was changed since, so nothing was undone"
                )
            if is_same or not now.is_users:
                self._change(now, before)
        for old, new in reversed(record.units):
            if self.memory and (place := new or old) and _stored(self.memory, place) == new:
                self._exchange(self.memory, place, old)
                self._withdraw_drafts(place)
        return self._step()

    def _withdraw_drafts(self, unit: Unit) -> None:
        """Those that may have learnt from a unit which was taken back."""

        def learners(numbers: Iterable[int]) -> list[int]:
            found = self._numbered(numbers)
            return [s.number for s in found if s.state == DRAFT and s.number not in undone]

        undone = {new.number for _, new in self._record.segments}
        places = self.document.places
        for number in [n for n in undone if places[n].passage.source.markup == unit.source][:1]:
            for old in self._numbered(self.document.similar(number, learners)):
                put(self.file, replace(old, is_stale=True))

    def keep_drafts(self, drafts: Mapping[int, tuple[Translation, int]]) -> None:
        """Each with its match rate. The user may have been quicker than the model."""
        for old in self._numbered(drafts):
            translation, match = drafts[old.number]
            is_open = old.is_untouched and old.translation.origin.kind != "repetition"
            new = replace(self._having(old, translation), state=DRAFT, match=match)
            if is_open and (new.target or not old.target):
                put(self.file, replace(new, is_stale=False))
            elif old.is_stale:
                put(self.file, replace(old, is_stale=False))

    def check_again(self, numbers: Iterable[int]) -> None:
        """With today's terms. A machine's draft that breaks a new one will be made again."""
        for old in self._numbered(numbers):
            if old.state in (WAITING, LOCKED) or not old.target:
                continue
            new = self._checked(old, old.target)
            if new != old and (old.state == KEPT or _demands(new) != _demands(old)):
                is_worse = not set(new.translation.findings) <= set(old.translation.findings)
                put(self.file, replace(new, is_stale=old.is_machine_draft and is_worse))


def _is_adapted_draft(segment: JobSegment) -> bool:
    return segment.state == DRAFT and segment.translation.origin.kind == "adapted"


def _stored(memory: ConfirmedMemory, place: Unit) -> Unit | None:
    found = memory.same_but_for_numbers(tagged.parse(place.source))
    return next((u for u in found if (u.source, u.context) == (place.source, place.context)), None)


def _demands(segment: JobSegment) -> list[object]:
    terms = segment.translation.terms
    banned = [f for f in segment.translation.findings + segment.dismissed if "term" in f.id]
    return [*(term.pairs for term in terms if term.status != "hint"), *banned]
