"""A stored job's document: its sentences as numbered segments, and those back in the file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from termwise.alignment.codes import place_codes
from termwise.base.errors import InputError
from termwise.checks.finding import NO_TRANSLATION, TOO_LONG
from termwise.checks.literals import tags
from termwise.documents.learning import lasting, numbered
from termwise.documents.plan import Sentence, fill_slot, plan_sentences
from termwise.documents.result import Row
from termwise.documents.run import MADE, broken, too_long
from termwise.documents.segments import CONFIRMED, EDITED, KEPT, LOCKED, WAITING, JobSegment
from termwise.formats.content import Content, Limit, Made, Note, Slot
from termwise.formats.plurals import with_number
from termwise.memory.memory import plain
from termwise.store.units import NOWHERE, Unit
from termwise.text import tagged
from termwise.text.segment import Segment
from termwise.translation import pipeline
from termwise.translation.item import Passage
from termwise.translation.result import Origin, Translation
from termwise.translation.setup import Setup

_LEAST_SIMILARITY, _MOST_SIMILAR = 0.6, 20


class Place(NamedTuple):
    slot: Slot
    sentence: Sentence
    passage: Passage

    @property
    def source(self) -> Segment:
        return self.sentence.coded.segment

    def parsed(self, target: str) -> Segment:
        return tagged.parse_translation(target, self.source)

    def fits(self, target: str) -> bool:
        """Its tags will not damage the file."""
        return self.sentence.coded.restore(self.parsed(target)) is not None

    @property
    def existing(self) -> str:
        """The file's own target, without the tags that its source lacks."""
        if not self.slot.target:
            return ""
        whole = numbered(self.slot.target, self.slot.source, self.sentence.coded).markup
        own, natives = tagged.parse(whole), self.sentence.coded.natives
        foreign = {
            c
            for c in own.codes
            if c.markup not in natives and c.markup not in self.slot.target.text
        }
        return Segment.of(*(part for part in own.parts if part not in foreign)).markup.strip()

    def unit(self, target: str) -> Unit:
        """As the memory will be asked for it."""
        shown = self.parsed(target)
        for count in self.slot.counts:
            shown = with_number(shown, *count)
        place = lasting(self.passage.place, self.slot)
        return Unit(self.passage.source.markup, shown.markup, context=place)

    def checked(self, setup: Setup, target: str, origin: Origin) -> Translation:
        result = pipeline.check(setup, self.source, self.parsed(target), self.slot.terms)
        if not target.strip():
            result = replace(result, findings=(NO_TRANSLATION.finding("the target is empty"),))
        elif target != self.existing and not self.fits(target):
            has_been_told = any(finding.id == tags.id for finding in result.findings)
            disorder = (tags.finding("the tags are out of order"),) * (not has_been_told)
            result = replace(result, findings=result.findings + disorder)
        return replace(result, origin=origin).as_text()


class JobDocument:
    def __init__(self, content: Content, is_translated: Callable[[Segment], bool]) -> None:
        self.content = content
        self._plan = plan_sentences(
            content, depends_on_context=lambda _: True, is_translated=is_translated
        )
        found = (Place(slot, one, one.item) for slot, own in self._plan for one in own if one.item)
        self.places = dict(enumerate(found, start=1))
        self._alike: defaultdict[Passage | Limit, list[int]] = defaultdict(list)
        for number, (slot, _, passage) in self.places.items():
            self._alike[passage._replace(place=NOWHERE)].append(number)
            if slot.limit:
                self._alike[slot.limit].append(number)

    def first_segments(self, retranslates: bool) -> Iterator[JobSegment]:
        for number, place in self.places.items():
            slot = place.slot
            is_kept = slot.target is not None and not retranslates
            state = LOCKED if slot.is_locked else KEPT if is_kept else WAITING
            target, kind = ("", "") if state == WAITING else (place.existing, "file")
            translation = Translation(place.source.markup, target, (), (), Origin(kind))
            yield JobSegment(number, slot.label, state, translation)

    def check_is_read_as_before(self, segments: Sequence[JobSegment]) -> None:
        sources = [place.source.markup for place in self.places.values()]
        if sources != [segment.translation.source for segment in segments]:
            raise InputError(
                "this version of Termwise cuts the document into other segments. Add the job's "
                "TMX to the profile, and translate the document again"
            )

    def repetitions(self, number: int) -> list[int]:
        """Another context, such as a msgctxt, makes another segment."""
        same = self._alike[self.places[number].passage._replace(place=NOWHERE)]
        return [other for other in same if other != number]

    @cached_property
    def _texts(self) -> dict[int, str]:
        return {number: plain(place.source) for number, place in self.places.items()}

    def similar(self, number: int, among: Callable[[Iterable[int]], list[int]]) -> list[int]:
        """The most similar of the segments that `among` lets pass."""
        found = process.extract(
            self._texts[number],
            self._texts,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_LEAST_SIMILARITY,
            limit=10 * _MOST_SIMILAR,
        )
        wanted = set(among(other for _, _, other in found))
        return [other for _, _, other in found if other in wanted][:_MOST_SIMILAR]

    def sharing_a_limit(self, number: int) -> list[int]:
        limit = self.places[number].slot.limit
        return [other for other in self._alike[limit] if other != number] if limit else []

    def judged(
        self, number: int, new: Translation, sharing: Iterable[JobSegment], ignored: frozenset[str]
    ) -> Translation:
        """With the findings that depend on its place in the file."""
        slot = self.places[number].slot
        findings = tuple(finding for finding in new.findings if finding.id != TOO_LONG.id)
        if (limit := slot.limit) and new.target:
            targets = new.target, *(other.target for other in sharing)
            findings += too_long(limit, sum(limit.measure(tagged.parse(t).text) for t in targets))
        if (
            slot.faults
            and not findings
            and (not slot.target or new.target == self.places[number].existing)
        ):
            findings = broken(slot)
        off = ignored | slot.ignored
        return replace(new, findings=tuple(f for f in findings if f.id not in off))

    def render(self, segments: Sequence[JobSegment]) -> bytes:
        """Only once: it fills the content's slots."""
        self.check_is_read_as_before(segments)
        remaining = iter(segments)
        for slot, own in self._plan:
            stored = [next(remaining) if sentence.item else None for sentence in own]
            known = list(filter(None, stored))
            if all(self._leaves_the_file_alone(segment) for segment in known):
                continue
            targets = [self._native(segment) if segment else None for segment in stored]
            # A note would mark the segment as unfinished, against the user's word.
            found = (f for one in known if one.state != CONFIRMED for f in one.translation.findings)
            notes = [Note(str(finding.id), finding.message) for finding in found]
            fill_slot(self.content, slot, own, targets, notes, _made(known[0]))
        return self.content.render()

    def _leaves_the_file_alone(self, segment: JobSegment) -> bool:
        if not segment.is_users:
            return segment.state in (WAITING, KEPT, LOCKED)
        place = self.places[segment.number]
        is_same = bool(segment.target) and segment.target == place.existing
        return is_same and not (segment.state == CONFIRMED and place.fits(segment.target))

    def _native(self, segment: JobSegment) -> Segment | None:
        place = self.places[segment.number]
        if not (target := place.parsed(segment.target)).markup.strip():
            return None
        restore = place.sentence.coded.restore
        # A person's words stand, with the finding on their tags, but the file needs every tag.
        return restore(target) or restore(place_codes(place.source, plain(target)))


def _made(segment: JobSegment) -> Made:
    """The user's own work must not be paid as a match."""
    if segment.state == CONFIRMED and segment.translation.origin.kind != "memory":
        return Made.CONFIRMED
    return MADE.get(exported(segment).translation.origin.kind, Made.BY_MACHINE)


def exported(segment: JobSegment) -> Row:
    """Only what the user confirmed counts as a person's work, beside an unchanged match."""
    kind = {CONFIRMED: "memory", EDITED: "model"}.get(segment.state)
    translation = segment.translation
    return Row(segment.label, replace(translation, origin=Origin(kind)) if kind else translation)
