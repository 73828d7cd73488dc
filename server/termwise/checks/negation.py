"""Whether both sides say no, or neither."""

from collections.abc import Iterator
from functools import cache

import regex

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.text.rules import rules

# An accelerator's mark, code, and a command's option.
_NO_WORDS = regex.compile(r"(?<=\w)&(?=\w)|`[^`\s]+`|(?<!\w)--\w[\w-]*")


@cache
def _patterns(language: str) -> tuple["regex.Pattern[str]", "regex.Pattern[str]"]:
    own = rules(language)
    edge = r"\b" if own.spaces_words else ""
    plain, implied = (f"{edge}(?:{'|'.join(p.split())}){edge}" for p in own.negations)
    return regex.compile(plain, regex.I), regex.compile(f"{plain}|{implied}", regex.I)


@Check("negation", Severity.WARNING, 'Only one side has a negation, such as "not"')
def negation(subject: Subject) -> Iterator[str]:
    if not all(rules(language).negations for language in subject.languages):
        return
    source, target = (_NO_WORDS.sub("", text) for text in subject.prose)
    (own, own_implied), (theirs, theirs_implied) = map(_patterns, subject.languages)
    if (found := own.search(source)) and not theirs_implied.search(target):
        yield f'the source has "{found[0]}", and the translation seems to have no negation'
    elif (found := theirs.search(target)) and not own_implied.search(source):
        yield f'the translation has "{found[0]}", and the source seems to have no negation'
