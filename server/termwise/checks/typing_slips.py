"""What a slip of the hand leaves in a target."""

from collections.abc import Iterator

import regex

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.rules import rules

_DOUBLED = regex.compile(r"(?<![\w'’&-])(\p{L}[\p{L}\p{M}]*+)(?: +|\n\s*)(?i:\1)(?![\w'’-])")
_SPACES = regex.compile(r"\S  +\S")
_LAYOUT = regex.compile(r"\s\s|[\t\n]")
_BRACKETS = ("(（", ")）"), ("[［", "]］"), ("{｛", "}｝"), ("「『【《", "」』】》")
_LIST_MARK = regex.compile(r"(?<=^|\s)\w{1,3}\)|[:;]-?\)")


@Check("doubled-word", Severity.WARNING, "A word stands twice in a row")
def doubled_word(subject: Subject) -> Iterator[str]:
    target, allowed = subject.target.flat, rules(subject.languages.target).right_doubles
    for found in _DOUBLED.finditer(target):
        first, second = found[0].split()
        is_slip = first == second or (found.start() == 0 and first == second.capitalize())
        is_right = allowed and regex.compile(allowed, regex.I).match(target, found.start())
        is_value = first.isupper() or (len(first) == 1 and not first.islower())
        if is_slip and not (is_right or is_value or _DOUBLED.search(subject.source.flat)):
            yield f'"{first}" stands twice'


@Check("spaces", Severity.WARNING, "There are two spaces in a row, and none in the source")
def spaces(subject: Subject) -> Iterator[str]:
    texts = (part for part in subject.target.parts if isinstance(part, str))
    if any(map(_SPACES.search, texts)) and not _LAYOUT.search(subject.source.text):
        yield "there are two spaces in a row"


def _surplus(text: str, opening: str, closing: str) -> int:
    return sum(map(text.count, opening)) - sum(map(text.count, closing))


@Check("brackets", Severity.WARNING, "A bracket is not closed, or not opened")
def brackets(subject: Subject) -> Iterator[str]:
    source, target = subject.source.text, subject.target.text
    for opening, closing in _BRACKETS:
        surplus = _surplus(target, opening, closing)
        if not surplus or _surplus(source, opening, closing):
            continue
        if surplus > 0:
            yield f"{next(filter(target.count, opening))} is not closed"
        elif ")" not in closing or len(_LIST_MARK.findall(target)) < -surplus:
            yield f"{next(filter(target.count, closing))} is not opened"
