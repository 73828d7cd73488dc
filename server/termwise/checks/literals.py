"""What must come through unchanged: tags, placeholders and URLs."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.literals import PLACEHOLDER, URL
from termwise.text.segment import Code

_ICU_CHOICE = regex.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,")
# The brace that opens one message of an ICU choice, as in `one {file}`, is not a placeholder's.
_ICU_BRANCH = regex.compile(r"(?<=(?:\}|plural,|select,|selectordinal,|offset:\d+)\s*)(=?\w+)\s*\{")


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


def _differences(source: Iterable[str], target: Iterable[str]) -> Iterator[str]:
    wanted, got = Counter(source), Counter(target)
    yield from (f"{item} is missing" for item in wanted - got)
    yield from (f"{item} is not in the source" for item in got - wanted)


def _label(code: Code) -> str:
    return code.markup.strip() or f"{code.kind.value} tag {code.id}"


@Check("tags", Severity.ERROR, "A tag is missing, added or badly nested")
def tags(subject: Subject) -> Iterator[str]:
    source, target = subject.source, subject.target
    yield from _differences(map(_label, source.codes), map(_label, target.codes))
    if source.is_well_nested() and not target.is_well_nested():
        yield "the tags are not well nested"


@Check("urls", Severity.ERROR, "A URL or an e-mail address differs")
def urls(subject: Subject) -> Iterator[str]:
    return _differences(URL.findall(subject.source.flat), URL.findall(subject.target.flat))


@Check("placeholders", Severity.ERROR, "A printf, `{name}` or ICU placeholder differs")
def placeholders(subject: Subject) -> Iterator[str]:
    return _differences(_placeholders(subject.source.flat), _placeholders(subject.target.flat))
