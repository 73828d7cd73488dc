"""Whether both sides say no, or neither."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import regex

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.rules import rules

# An accelerator's mark, code, and a command's option.
_NO_WORDS = regex.compile(r"(?<=\w)&(?=\w)|`[^`\s]+`|(?<!\w)--\w[\w-]*")


@cache
def _patterns(language: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    own = rules(language)
    edge = r"\b" if own.spaces_words else ""
    plain, implied = (f"{edge}(?:{'|'.join(p.split())}){edge}" for p in own.negations)
    return regex.compile(plain, regex.I), regex.compile(f"{plain}|{implied}", regex.I)


def _count(pattern: regex.Pattern[str], text: str) -> int:
    """Up to two: in a longer text, the counts say nothing."""
    return len(list(islice(pattern.finditer(text), 2)))


@Check("negation", Severity.WARNING, 'Only one side has a negation, such as "not"')
def negation(subject: Subject) -> Iterator[str]:
    if not all(rules(language).negations for language in subject.languages):
        return
    source, target = (_NO_WORDS.sub("", text) for text in subject.prose)
    (own, own_implied), (theirs, theirs_implied) = map(_patterns, subject.languages)
    # A word that may imply a negation makes up for one, unless it stands for another such word.
    here, there = own.search(source), theirs.search(target)
    if here and not there and _count(theirs_implied, target) < _count(own_implied, source):
        yield f'the source has "{here[0]}", and the translation seems to have no negation'
    elif there and not here and not own_implied.search(source):
        yield f'the translation has "{there[0]}", and the source seems to have no negation'
