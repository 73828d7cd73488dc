"""gettext PO and POT. Only the entries that get a translation are written anew."""

import gettext
from collections.abc import Iterator, Sequence
from functools import partial

import regex
from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from termwise.formats.bilingual.po_syntax import Entry, decode, entries
from termwise.formats.content import MAKER, ChooseLanguages, Content, Made, Note, Slot
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair, primary
from termwise.text.literals import PLACEHOLDER
from termwise.text.segment import Segment

_PLURALS = regex.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=\s*([^;\n]{1,400})")
_COUNT = regex.compile(r"%(?:\d\$|\(\w+\))?'?l{0,2}[diu]|%n\b|\{(?:n|num|count|number|0|)\}")
_ANY_VALUE = regex.compile(r"%(?:\(\w+\))?s|@count")
_WEBLATE_NAMES = {
    "same": "untranslated leftover",
    "duplicate": "doubled-word",
    "double-space": "spaces",
    "inconsistent": "two-targets",
    "reused": "two-sources",
    "check-glossary": "term-missing term-forbidden keep-changed",
    "xml-tags": "tags",
    "url": "urls",
    "max-length": "too-long",
}


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text, encoding = decode(file)
    found = entries(file, text)
    if not (header := next((entry for entry in found if entry.is_header), None)):
        header = Entry.new_header("\r\n" if "\r\n" in text else "\n")
        found.insert(0, header)
    stated = header.header_field("Language").partition("@")[0]
    languages = choose(header.header_field("X-Source-Language"), stated)
    rule = _plural_rule(header, stated, languages, found)
    examples = _examples(file, rule) if any(entry.plural for entry in found) else []
    slots = [slot for entry in found if entry.source for slot in _slots(entry, examples)]

    def render() -> bytes:
        if not any(entry.is_changed for entry in found):
            return text.encode(encoding)
        if primary(stated.replace("_", "-")) != primary(languages.target):
            header.set_header_field("Language", languages.target.replace("-", "_"))
        if any(entry.plural for entry in found):
            header.set_header_field("Plural-Forms", rule)
        header.set_header_field("Content-Type", "text/plain; charset=UTF-8")
        return "".join(map(str, found)).encode()

    return Content(languages, slots, render, is_bilingual=True)


def _plural_rule(header: Entry, stated: str, languages: Pair, found: Sequence[Entry]) -> str:
    """A template's rule is that of its source language, or a blank to fill in."""
    own = header.header_field("Plural-Forms")
    is_translation = primary(stated.replace("_", "-")) == primary(languages.target) or any(
        entry.plural and any(entry.targets) for entry in found
    )
    if is_translation and _PLURALS.search(own):
        return own
    for tag in (languages.target.replace("-", "_"), primary(languages.target)):
        try:
            return str(get_plural(tag).plural_forms)
        except UnknownLocaleError, ValueError:
            continue
    return "nplurals=2; plural=(n != 1);"


def _examples(file: SourceFile, rule: str) -> list[list[int]]:
    """The numbers that take each plural form."""
    count, expression = _PLURALS.findall(rule)[0]
    try:
        form = gettext.c2py(expression)
        numbers = (*range(1, 130), 0, 1_000_000)
        return [[n for n in numbers if form(n) == index] for index in range(int(count))]
    except ValueError, ArithmeticError, SyntaxError:
        raise file.error("the header's Plural-Forms is not a valid rule") from None


def _slots(entry: Entry, examples: list[list[int]]) -> Iterator[Slot]:
    forms = examples if entry.plural else [[1]]
    confirmed: list[bool] = []

    def mark(made: Made, _: bool) -> None:
        confirmed.append(made is Made.CONFIRMED)
        if sum(confirmed) == len(forms):
            entry.clear_fuzzy()

    for index, numbers in enumerate(forms):
        source = entry.source if set(numbers) <= {0, 1} and 1 in numbers else entry.plural
        existing = "".join(entry.targets[index : index + 1])
        counts = _COUNT.findall(source) or _ANY_VALUE.findall(source)
        example = next((str(n) for n in numbers if n != 1 and str(n) not in source), "")
        has_example = len(forms) > 2 and len(counts) == 1 and source is entry.plural and example
        yield Slot(
            Segment.of(source),
            partial(_fill, entry, index, len(forms)),
            is_draft=entry.is_fuzzy,
            label=f"line {entry.line}",
            target=Segment.of(existing) if existing else None,
            context=entry.context,
            ignored=_switched_off(entry) | _plural_excuses(entry, source, existing, numbers),
            counts=((counts[0], example),) if has_example else (),
            mark=mark,
        )


def _switched_off(entry: Entry) -> frozenset[str]:
    lines = (line[2:] for line in entry.comments if line.startswith("#,"))
    flags = {flag.strip() for line in lines for flag in line.split(",")}
    if "ignore-all-checks" in flags:
        return frozenset(["all"])
    names = {flag.removeprefix("ignore-") for flag in flags if flag.startswith("ignore-")}
    formats = {flag for flag in flags - {f"ignore-{n}" for n in names} if flag.endswith("-format")}
    is_plain = formats and all(flag.startswith("no-") for flag in formats)
    if is_plain or any(name.endswith("-format") for name in names):
        names.add("placeholders")
    return frozenset(id_ for name in names for id_ in _WEBLATE_NAMES.get(name, name).split())


def _plural_excuses(entry: Entry, source: str, target: str, numbers: list[int]) -> frozenset[str]:
    """A form for one or two numbers may say them in words, or count where its source does not."""
    if not entry.plural:
        return frozenset()
    own, theirs = (PLACEHOLDER.findall(text) for text in (source, target))
    counts = (_COUNT.findall(entry.plural) or _ANY_VALUE.findall(entry.plural))[:1]
    longer, shorter = sorted((own, theirs), key=len, reverse=True)
    is_count_optional = target and len(numbers) <= 2 and sorted(longer) == sorted(shorter + counts)
    # The forms of one entry share their sources, and often their targets.
    return frozenset(
        [
            "two-targets",
            "two-sources",
            *(["placeholders", "numbers", "negation"] if is_count_optional and counts else []),
        ]
    )


def _fill(entry: Entry, index: int, forms: int, target: Segment, notes: Sequence[Note]) -> None:
    if target.text:
        entry.set_target(index, forms, target.text)
    entry.add_comments([f"{MAKER}: {note}" for note in notes], replacing=f"{MAKER}: ")
