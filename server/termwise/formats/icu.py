"""In any format, a slot that holds an ICU message becomes a slot for each of its sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from termwise.formats.content import Content, Made, Note, Slot
from termwise.formats.icu_sentences import Plan, Sentence, Wording, counts_in
from termwise.formats.icu_syntax import CHOICE, BrokenMessage, Node, Selector, parse
from termwise.text.segment import Part, Segment

_TYPED = re.compile(r"\{\s*\w+\s*,\s*(?:number|date|time)\b")
# The forms of one message share their sources, and often their targets.
_FORMS_DIFFER = frozenset(["two-targets", "two-sources"])
_ELISION = re.compile(r"(?<=\w)'(?=\{)")


def is_message(text: str) -> bool:
    return "{" in text and bool(CHOICE.search(text))


def unfolded(content: Content, quotes: bool = True) -> Content:
    slots: list[Slot] = []
    messages: list[_Message] = []
    has_messages = any(is_message(slot.source.text) for slot in content.slots)
    for number, slot in enumerate(content.slots, start=1):
        if slot.is_locked or not is_message(slot.source.text):
            has_arguments = quotes and "{" in slot.source.text and "'{" not in slot.source.text
            is_icu = has_arguments and (has_messages or _TYPED.search(slot.source.text))
            slots.append(_with_safe_apostrophes(slot) if is_icu else slot)
            continue
        try:
            message = _Message(slot, content, quotes and "{VAR_" not in slot.source.text)
        except BrokenMessage as error:
            fault = f"the source cannot be read as an ICU message: {error}"
            slots.append(replace(slot, faults=(fault,)))
            continue
        messages.append(message)
        slots += message.slots(number)

    def render() -> bytes:
        for message in messages:
            message.fold()
        return content.render()

    return replace(content, slots=slots, render=render if messages else content.render)


def _with_safe_apostrophes(slot: Slot) -> Slot:
    """To ICU, the apostrophe of l'{name} would make plain text of the argument."""

    def fill(target: Segment, notes: Sequence[Note]) -> None:
        slot.fill(target.with_texts(partial(_ELISION.sub, "’")), notes)

    return replace(slot, fill=fill, whole=slot.whole or (None if slot.source.codes else slot))


class _Message:
    def __init__(self, slot: Slot, content: Content, quotes: bool) -> None:
        self._slot, self._is_bilingual = slot, content.is_bilingual
        self._plan, self._is_folded = Plan(content.languages), False
        self._notes: list[Note] = []
        self._made: list[Made] = []
        self._open: dict[Sentence, Segment] = {}
        source = parse(slot.source, quotes)
        self._wording = Wording(slot.source, source, quotes)
        self._broken, existing = "", None
        try:
            existing = parse(slot.target, quotes) if slot.target else None
        except BrokenMessage as error:
            self._broken = f"the ICU message is broken: {error}"
        self._tree = self._plan.unfold(source, existing)

    def slots(self, number: int) -> Iterator[Slot]:
        slot = self._slot
        faults = tuple(dict.fromkeys(filter(None, [self._broken, *self._plan.faults])))
        if isinstance(self._tree, Sentence):  # what looked like a choice is quoted
            self._is_folded = True
            yield slot
            return
        whole = slot.whole or slot
        whole = replace(whole, fill=partial(self._fill_whole, whole), whole=None)
        for sentence in self._plan.sentences:
            source, target, counts, excused = self._sides(sentence)
            if not source.text.strip():
                continue
            self._open[sentence] = source
            way = ", ".join(form.key for _, form in sentence.way)
            yield replace(
                slot,
                source=source,
                fill=partial(self._fill, sentence, way),
                label=f"{slot.label or number} [{way}]",
                # What is broken has no sentences to compare. It is reported once, and stays.
                target=Segment() if self._broken else target,
                limit=slot.limit and replace(slot.limit),
                context="; ".join(filter(None, [slot.context, *_cases(sentence, counts)])),
                counts=tuple(counts.items()),
                ignored=slot.ignored | _FORMS_DIFFER | excused,
                keys=tuple(f"{key} [{way}]" for key in slot.keys),
                mark=lambda made, _: self._made.append(made),
                faults=faults,
                whole=None if whole.source.codes else whole,
            )
            faults = ()
        if not self._open:
            self._is_folded = True
            yield replace(slot, is_locked=True)

    def _sides(
        self, sentence: Sentence
    ) -> tuple[Segment, Segment | None, dict[str, str], set[str]]:
        """The source, the existing target, the numbers to show, and the checks to switch off."""
        existing = sentence.existing or []
        source = self._wording.shown(sentence.source, sentence.way)
        target = self._wording.shown(existing, sentence.way) if existing else []
        counts: dict[str, str] = {}
        excused: set[str] = set()
        for selector, form in sentence.way:
            if not selector.is_plural or not (target or form.needs_number):
                continue
            own, theirs = (
                _counts(selector, sentence.source, source),
                _counts(selector, existing, target),
            )
            only = form.numbers[0] if len(form.numbers) == 1 and form.is_common else ""
            if theirs and not own:  # a translator may show a count that the source does not
                target = [only if part in theirs else part for part in target]
                excused.add("numbers")
            elif target and only and own and not theirs:  # or say the only number in words
                source = [only if part in own else part for part in source]
                excused.add("numbers")
            elif own and (
                number := form.example(f"{Segment.of(*source).text} {[*counts.values()]}")
            ):
                counts[own[0]] = number
        translation = None if sentence.existing is None else Segment.of(*target)
        return Segment.of(*source), translation, counts, excused

    def _fill(self, sentence: Sentence, way: str, target: Segment, notes: Sequence[Note]) -> None:
        sentence.translation = target if target.parts else None
        self._notes += [Note(note.id, f"{way}: {note.message}") for note in notes]

    def _fill_whole(self, whole: Slot, target: Segment, notes: Sequence[Note]) -> None:
        self._is_folded = True
        whole.fill(target, notes)

    def fold(self) -> None:
        """In a bilingual file, a message is translated whole or not at all."""
        if self._is_folded:
            return
        self._is_folded = True
        if self._is_bilingual and not all(sentence.translation for sentence in self._open):
            if self._notes:
                self._slot.fill(Segment(), self._notes)
            return
        is_changed = self._plan.has_other_forms or any(
            sentence.translation not in (None, source) for sentence, source in self._open.items()
        )
        target = Segment.of(*self._wording.written(self._tree)) if is_changed else self._slot.source
        if is_changed or self._is_bilingual:
            self._slot.fill(target, self._notes)
        if self._made:
            self._slot.mark(min(self._made), bool(self._notes))


def _counts(selector: Selector, nodes: list[Node], shown: list[Part]) -> list[str]:
    wanted, pairs = counts_in(nodes, selector), zip(nodes, shown, strict=True)
    return [part for node, part in pairs if isinstance(part, str) and node in wanted]


def _cases(sentence: Sentence, counts: dict[str, str]) -> Iterator[str]:
    """What the sentence's words may not tell the model."""
    for selector, form in sentence.way:
        if selector.kind == "select":
            yield f"{selector.name}: {form.key}"
        elif form.needs_number and not any(number in form.numbers for number in counts.values()):
            yield f"the plural form for {form.numbers[0]}"
