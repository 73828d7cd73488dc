"""What must come through unchanged: tags, placeholders and URLs."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from termwise.checks.finding import Check, Doubt, Message, Severity
from termwise.checks.subject import Subject
from termwise.text.literals import NAMED, PLACEHOLDER, PRINTF, URL
from termwise.text.segment import Code, Kind, Segment

_ICU_CHOICE = regex.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,")
# The brace that opens one message of an ICU choice, as in `one {file}`, is not a placeholder's.
_ICU_BRANCH = regex.compile(r"(?<=(?:\}|plural,|select,|selectordinal,|offset:\d+)\s*)(=?\w+)\s*\{")

# As printf itself reads a text: also in "%dx%d" and "%sfile".
_GLUED = regex.compile(rf"%%(*SKIP)(*FAIL)|{PRINTF}|{NAMED}")
_ARGUMENT = regex.compile(r"%(?:(\d+)\$)?[-+0#']*\d*((?:\*|\.|[a-zA-Z@]).*)")
_DATE_FORMAT = regex.compile(r"%[-_0OE]?[YyHIMSBbAaZ](?![a-z])")
_BRACKETED = regex.compile(r"<[^<>\s][^<>]*>")
_BARE_TAG = regex.compile(r"<(?!(?:[abipqsu]|br|hr|li|td|tr|em|tt|img|wbr|div)>)[\p{L}\p{M}_.:-]+>")


def _arguments(found: list[str]) -> list[tuple[int, str]]:
    """The number and the type of each that printf takes. Its width is the translator's choice."""
    parsed = filter(None, map(_ARGUMENT.fullmatch, found))
    return [
        (int(one[1] or place), "%" + regex.sub(r"\d+\$", "", one[2]).replace("i", "d"))
        for place, one in enumerate(parsed, start=1)
    ]


def _placeholders(text: str, pattern: regex.Pattern[str]) -> list[str]:
    text = URL.sub(" ", text)
    choices = [f"{{{name}, {kind}}}" for name, kind in _ICU_CHOICE.findall(text)]
    if not choices:
        return pattern.findall(text)
    # Languages differ in their plural forms, so these are compared without counting.
    plural_forms = {"zero", "one", "two", "few", "many"}
    branches = {f"{key} {{…}}" for key in _ICU_BRANCH.findall(text) if key not in plural_forms}
    inner = set(PLACEHOLDER.findall(_ICU_BRANCH.sub(" (", text))) | (set(text) & {"#"})
    unbalanced = ["a matching brace"] * (text.count("{") == text.count("}"))
    return [*choices, *sorted(branches | inner), *unbalanced]


def _differences(source: Iterable[str], target: Iterable[str]) -> Iterator[str]:
    wanted, got = Counter(source), Counter(target)
    yield from (f"{item} is missing" for item in wanted - got)
    yield from (f"{item} is not in the source" for item in got - wanted)


def _label(code: Code) -> str:
    return code.markup.strip() or f"{code.kind.value} tag {code.id}"


def is_bracketed_word(segment: Segment) -> bool:
    return bool(_BARE_TAG.fullmatch(segment.markup.strip()))


def _tags(segment: Segment) -> list[str]:
    """Without words in angle brackets, such as <file>, which may be translated."""
    return [
        _label(code)
        for code in segment.codes
        if code.id in segment.pair_ids or not _BARE_TAG.fullmatch(code.markup)
    ]


def _emptied(segment: Segment) -> Counter[str]:
    """The pairs that enclose neither text nor another code."""
    parts = [part for part in segment.parts if isinstance(part, Code) or part.strip()]
    spans = segment.enclosed()
    return Counter(
        _label(part)
        for index, part in enumerate(parts)
        if isinstance(part, Code)
        and part.kind is Kind.OPEN
        and part.id in spans
        and not spans[part.id].of(segment.flat).strip()
        and not any(_is_lone(inner, segment) for inner in parts[index + 1 : index + 2])
    )


def _is_lone(part: Code | str, segment: Segment) -> bool:
    return isinstance(part, Code) and part.id not in segment.pair_ids


@Check(
    "tags", Severity.ERROR, "A tag is missing, added or badly nested, or a pair has lost its text"
)
def tags(subject: Subject) -> Iterator[Message]:
    source, target = subject.source, subject.target
    if not source.codes and not target.codes:
        return
    if faults := list(_differences(_tags(source), _tags(target))):
        yield from faults
    elif len(_BRACKETED.findall(source.markup)) > len(_BRACKETED.findall(target.markup)):
        lost = Counter(map(_label, source.codes)) - Counter(map(_label, target.codes))
        yield from (Doubt(f"{label} is missing") for label in lost)
    if source.is_well_nested() and not target.is_well_nested():
        yield "the tags are not well nested"
    else:
        emptied = _emptied(target) - _emptied(source)
        yield from (f"{label} has lost its text" for label in emptied if label in _tags(source))


@Check("urls", Severity.ERROR, "A URL or an e-mail address differs")
def urls(subject: Subject) -> Iterator[Message]:
    source, target = (URL.findall(side.flat) for side in (subject.source, subject.target))
    faults = _differences(source, target)
    # Translators add their own address, and bring http up to date.
    own, theirs = ({url.split("://")[-1] for url in side} for side in (source, target))
    return faults if own - theirs else map(Doubt, faults)


def _named(found: list[str], other_text: str) -> list[str]:
    """Without printf's. The shell's $HOME is also called HOME, so it only has to be there."""
    return [
        one
        for one in found
        if not _ARGUMENT.fullmatch(one)
        and not (one[0] == "$" and one.isupper() and one[1:] in other_text)
    ]


def _placeholder_faults(source: str, target: str, pattern: regex.Pattern[str]) -> list[str]:
    own, theirs = _placeholders(source, pattern), _placeholders(target, pattern)
    if own == theirs:
        return []
    faults = list(_differences(_named(own, target), _named(theirs, source)))
    wanted, got = (sorted(set(_arguments(side))) for side in (own, theirs))
    if _DATE_FORMAT.search(source) and "%s" not in source:
        return faults  # each language has its own parts of a date
    types = [[kind for _, kind in side] for side in (wanted, got)]
    faults += _differences(*types)
    if not faults and types[0] != types[1]:
        faults.append(f"the program fills in {', '.join(types[0])} in this order")
    return faults


@Check(
    "placeholders",
    Severity.ERROR,
    "A placeholder such as `%s`, `{name}` or `$count` differs or is out of order, "
    "or a final line break differs",
)
def placeholders(subject: Subject) -> Iterator[str]:
    source, target = subject.source.flat, subject.target.flat
    if (faults := _placeholder_faults(source, target, PLACEHOLDER)) and _placeholder_faults(
        source, target, _GLUED
    ):
        yield from faults
    for ending in ("\n", "\\n"):
        if source.endswith(ending) and not target.rstrip(" ").endswith(ending):
            yield "the final \\n is missing"
        elif target.endswith(ending) and not source.rstrip(" ").endswith(ending):
            yield "the final \\n is not in the source"
