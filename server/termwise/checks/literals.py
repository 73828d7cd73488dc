"""What must come through unchanged: tags, placeholders and URLs."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from termwise.checks.finding import Finding, FindingId
from termwise.text.segment import Code, Segment

URL = regex.compile(
    r"(?:\b(?:https?|ftp)://|\bwww\.)(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w\-.%]*\))++(?<![.,;:!?])"
    r"|(?:\b(?:https?|ftp)://|\bwww\.)[\w\-.~:/?#@!$&*+,;=%]*[\w/=#]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)+",
    regex.ASCII,
)
PLACEHOLDER = regex.compile(
    # printf, but not the "%ige" of "5%ige Lösung"
    r"(?<![\d%])%(?:\d+\$|\(\w+\))?[-+0#]*(?:\d+|\*)?(?:\.\d+)?(?:hh?|ll?|z)?[diuxXfFeEgGcsp@](?!\p{Ll})"
    r"|(?<!\d)%\d\b|\{\{\s*[\w.]+\s*\}\}|\$?\{[\w.]*(?:[:!][^{}\s]*|,\s*(?:number|date|time)[^{}]*)?\}"
)
_ICU_CHOICE = regex.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,")
# The brace that opens one message of an ICU choice, as in `one {file}`, is not a placeholder's.
_ICU_BRANCH = regex.compile(r"(?<=(?:\}|plural,|select,|selectordinal,|offset:\d+)\s*)(=?\w+)\s*\{")


def without_literals(text: str) -> str:
    return PLACEHOLDER.sub(" ", URL.sub(" ", text))


def _placeholders(text: str) -> list[str]:
    text = URL.sub(" ", text)
    choices = [f"{{{name}, {kind}}}" for name, kind in _ICU_CHOICE.findall(text)]
    if not choices:
        # A translation may number printf arguments to reorder them.
        return [regex.sub(r"^%\d+\$", "%", found) for found in PLACEHOLDER.findall(text)]
    # Languages differ in their plural forms, so these are compared without counting.
    plural_forms = {"zero", "one", "two", "few", "many"}
    branches = {f"{key} {{…}}" for key in _ICU_BRANCH.findall(text) if key not in plural_forms}
    inner = set(PLACEHOLDER.findall(_ICU_BRANCH.sub(" (", text))) | (set(text) & {"#"})
    unbalanced = ["a matching brace"] * (text.count("{") == text.count("}"))
    return [*choices, *sorted(branches | inner), *unbalanced]


def _differences(id_: FindingId, source: Iterable[str], target: Iterable[str]) -> Iterator[Finding]:
    wanted, got = Counter(source), Counter(target)
    yield from (Finding(id_, f"{item} is missing") for item in wanted - got)
    yield from (Finding(id_, f"{item} is not in the source") for item in got - wanted)


def _label(code: Code) -> str:
    return code.markup.strip() or f"{code.kind.value} tag {code.id}"


def check(source: Segment, target: Segment) -> Iterator[Finding]:
    yield from _differences(FindingId.TAGS, map(_label, source.codes), map(_label, target.codes))
    if source.is_well_nested() and not target.is_well_nested():
        yield Finding(FindingId.TAGS, "the tags are not well nested")
    yield from _differences(FindingId.URLS, URL.findall(source.flat), URL.findall(target.flat))
    yield from _differences(
        FindingId.PLACEHOLDERS, _placeholders(source.flat), _placeholders(target.flat)
    )
