"""A file of app strings as slots. All but the translated values is written back as it was."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from termwise.formats import plurals
from termwise.formats.content import Content, Note, Slot
from termwise.formats.markup.splice import Text
from termwise.formats.strings import values
from termwise.text.languages import Pair
from termwise.text.segment import Segment, Span

_LONGEST_COMMENT = 200
_LONGEST_INDENT = 400
_BARRED = re.compile(
    r"\{Locked\}|\bNOI18N\b|^\W*(?:do not|don't) (?:translate|locali[sz]e)\W*$", re.I
)
_NAMED_COUNT = re.compile(r"\W+(?:count|Count|n|num|number|PluralCount)\b.*")
_INTEGER = re.compile(r"%(?:\d+\$)?[,\d]*l*[diu]")
# In YAML, other values may refer to a value by this.
_ANCHOR = re.compile(r"(?<=\s)&\S+ +")
_GAP, _COMMA = re.compile(r"\s*"), re.compile(r"\s*,?\s*")


@dataclass(slots=True)
class Entry:
    key: str
    value: Segment
    span: Span
    """Of the value in the file."""
    write: Callable[[Segment], str]
    comment: str = ""
    is_locked: bool = False
    faults: tuple[str, ...] = ()
    is_for_people: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_for_people = values.is_for_people(self.value.text)


@dataclass(slots=True)
class Member:
    """One form of a plural."""

    entry: Entry
    span: Span
    """With its key, in which the form's name is the last of its kind before the value."""


class _Value:
    def __init__(self, entry: Entry, has_access_keys: bool, visible: str = "") -> None:
        self.entry, self._letter, value = entry, "", entry.value
        if has_access_keys:
            text, self._letter = values.without_access_key(value.text)
            value = Segment((text,)) if self._letter else value
        self.shielded = values.Shielded(value, visible)
        self.target: Segment | None = None

    def fill(self, target: Segment, _: Sequence[Note]) -> None:
        if target.parts and target != self.shielded.segment:
            self.target = self.shielded.restore(target)
            if self._letter:
                self.target = Segment.of(values.with_access_key(self.target.text, self._letter))

    def fill_whole(self, target: Segment, _: Sequence[Note]) -> None:
        self.target = target if target.parts else None


class Strings:
    def __init__(self, text: Text, languages: Pair, has_access_keys: bool = False) -> None:
        self._text, self._languages, self._has_access_keys = text, languages, has_access_keys
        self._newline = "\r\n" if "\r\n" in text.text else "\n"
        self._slots: list[Slot] = []
        self._edits: list[tuple[Span, Callable[[], str]]] = []

    def set(self, span: Span, new: str) -> None:
        self._edits.append((span, lambda: new))

    def add(self, entry: Entry) -> None:
        if entry.is_for_people:
            value = _Value(entry, self._has_access_keys)
            slot = self._slot(value)
            if not entry.value.codes and not slot.is_locked:
                slot.whole = Slot(entry.value, value.fill_whole, entry.key, keys=slot.keys)
            self._edits.append((entry.span, partial(self._written, value, entry)))

    def _slot(self, value: _Value) -> Slot:
        entry = value.entry
        comment = " ".join(entry.comment.split())
        self._slots.append(
            Slot(
                value.shielded.segment,
                value.fill,
                entry.key,
                is_locked=entry.is_locked or bool(comment and _BARRED.search(comment)),
                context=f"{entry.key}: {comment[:_LONGEST_COMMENT]}" if comment else entry.key,
                keys=(entry.key,),
                faults=entry.faults,
            )
        )
        return self._slots[-1]

    def _written(self, value: _Value, place: Entry) -> str:
        if value.target is None and value.entry.value == place.value:
            return place.span.of(self._text.text)
        # Only the entry that the codes came from can write them.
        write = value.entry.write if value.entry.value.codes else place.write
        return write(value.target or value.entry.value)

    def add_plural(
        self, name: str, members: Mapping[str, Member], separator: str, is_ordinal: bool = False
    ) -> None:
        """`separator` is what must stand between two members: a comma, a line break or nothing."""
        texts = {key: member.entry.value.text for key, member in members.items()}
        count = count_in(texts)
        counted = frozenset(key for key, text in texts.items() if count and count in text)
        forms = plurals.forms(self._languages, frozenset(members), counted, is_ordinal=is_ordinal)
        other = members["other"]
        for index, form in enumerate(forms):
            entry = members[form.source_key].entry
            # In `%d of %d` the number would stand for both.
            number = (
                form.example(entry.value.text)
                if count and texts[form.source_key].count(count) == 1
                else ""
            )
            value = _Value(entry, self._has_access_keys, count if number else "")
            if entry.is_for_people:
                slot = self._slot(value)
                slot.label = f"{name} [{form.key}]"
                slot.context = slot.context.replace(entry.key, name, 1)
                slot.keys, slot.counts = (slot.label,), ((count, number),) * bool(number)
                if form.needs_number and not number and form.numbers:
                    slot.context += f" (the plural form for {form.numbers[0]})"
            if form.key in members:
                place = members[form.key].entry
                self._edits.append((place.span, partial(self._written, value, place)))
            else:
                start = next(members[f.key] for f in forms[index:] if f.key in members).span.start
                new = partial(self._new_member, form.key, value, other, self._gap(start, separator))
                self._edits.append((Span(start, start), new))
        for key in members.keys() - {form.key for form in forms}:
            gone = members[key]
            if not _ANCHOR.search(self._text.text, gone.span.start, gone.entry.span.start):
                self.set(self._with_gap(gone.span, other.span, separator), "")

    def _new_member(self, key: str, value: _Value, other: Member, gap: str) -> str:
        text, own = self._text.text, other.entry.span
        before, _, after = text[other.span.start : own.start].rpartition("other")
        after, written = _ANCHOR.sub("", after), self._written(value, other.entry)
        return f"{before}{key}{after}{written}{text[own.end : other.span.end]}{gap}"

    def _gap(self, start: int, separator: str) -> str:
        indent = self._text.text[max(start - _LONGEST_INDENT, 0) : start].rpartition("\n")[2]
        if indent.strip() and separator != "\n":
            return f"{separator} "
        return separator.strip() + self._newline + re.sub(r"\S", " ", indent)

    def _with_gap(self, gone: Span, kept: Span, separator: str) -> Span:
        """A member, and what parts it from its neighbour on the side of one that stays."""
        text, gap = self._text.text, _COMMA if separator == "," else _GAP
        if gone.start < kept.start:
            return Span(
                gone.start, found.end() if (found := gap.match(text, gone.end)) else gone.end
            )
        found = gap.match(text[max(gone.start - _LONGEST_INDENT, 0) : gone.start][::-1])
        return Span(gone.start - (found.end() if found else 0), gone.end)

    def content(self) -> Content:
        def render() -> bytes:
            text, pieces, done = self._text.text, [], 0
            for span, new in sorted(self._edits, key=lambda edit: edit[0]):
                pieces += [text[done : span.start], new()]
                done = span.end
            return self._text.content(self._languages, [*pieces, text[done:]]).render()

        return Content(self._languages, self._slots, render)


def count_in(texts: Mapping[str, str]) -> str:
    """The placeholder that a plural depends on, if its forms show one."""
    text = texts["other"]
    found = [one for one in values.SYNTAX.finditer(text) if one[0][0] in "%{$" and one[0] != "%%"]
    if named := [one for one in found if _NAMED_COUNT.fullmatch(one[0])]:
        return named[0][0]
    numbers = [one for one in found if _INTEGER.fullmatch(one[0])] or found * (len(found) == 1)
    # Of several, the last before the word that differs between the forms.
    pairs = zip(text, texts.get("one", text), strict=False)
    differs = next((at for at, (a, b) in enumerate(pairs) if a != b), len(text))
    return next(
        (one[0] for one in [*(n for n in numbers[::-1] if n.start() <= differs), *numbers]), ""
    )
