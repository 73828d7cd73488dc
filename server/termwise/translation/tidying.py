"""Makes an answer follow its source in the small things that models get wrong."""

from collections.abc import Sequence

import regex

from termwise.engines.guard import CONTROL
from termwise.text.languages import Pair
from termwise.text.literals import PLACEHOLDER
from termwise.text.rules import rules
from termwise.translation.masking import blank_tags

_FIRST_WORD = regex.compile(r"^[\W_]*(\p{L}[\w]*)")
_FULL_STOP = regex.compile(r"(?<=\p{L}{4})[.。]$")
_ANY_TAG = regex.compile(r"</?[A-Za-z][^<>]*>")
_STOP_AROUND_TAGS = regex.compile(r"\.(?=(?:</?[gx]\d+/?>)+\.$)")
_BRACKETED_WORDS = regex.compile(r"<\p{L}[^<>]*>")
_BRACKETED_WORD = regex.compile(r"<\p{L}[\p{L}\p{M}'’-]+>")
_OPENS_WITH_VALUE = regex.compile(
    rf"[^\w<]*?(?:<g\d+>)*(?:{PLACEHOLDER.pattern}|<x\d+/>(?= \p{{Ll}}))"
)
_LONGEST_ACRONYM = 6


def tidy(answer: str, source: str, languages: Pair, terms: Sequence[str] = ()) -> str:
    """`terms` are target terms, whose own capitals stay."""
    has_bracketed_words = _BRACKETED_WORDS.search(blank_tags(source))
    blanked = blank_tags(answer)
    for match in reversed([*_ANY_TAG.finditer(blanked)]):  # tags that the model made up
        if match[0] not in source and not (has_bracketed_words and _is_words(match[0], blanked)):
            answer = answer[: match.start()] + answer[match.end() :]
    lines = (line.strip() for line in answer.splitlines())
    answer = " ".join(filter(None, lines))

    def is_kept(text: str) -> bool:
        is_word = has_bracketed_words and _BRACKETED_WORD.fullmatch(text)
        return bool(is_word) or not blank_tags(text).strip()

    answer = CONTROL.sub(lambda match: match[0] if is_kept(match[0]) else "", answer)
    answer = _without_added_stop(answer.strip(), source, languages.source)
    answer = _STOP_AROUND_TAGS.sub("", answer) if not _STOP_AROUND_TAGS.search(source) else answer
    if _is_in_capitals(source):
        return _in_capitals(answer, languages.target)
    return _with_source_case(answer, source, languages, terms)


def _is_words(tag: str, answer: str) -> bool:
    """As "<your name>" is, and its translation."""
    return not regex.search(r'^</|/>|="', tag) and f"</{tag[1:]}" not in answer


def _is_in_capitals(source: str) -> bool:
    """A heading or a warning. A short word may be an acronym, whose translation is none."""
    letters = "".join(filter(str.isalpha, blank_tags(source)))
    return len(letters) > _LONGEST_ACRONYM and all(map(str.isupper, letters))


def _in_capitals(answer: str, language: str) -> str:
    if rules(language).has_own_capitals:
        return answer
    return "".join(
        sign if blanked == " " else upper_first(sign, language).upper()
        for sign, blanked in zip(answer, blank_tags(answer), strict=True)
    )


def _without_added_stop(answer: str, source: str, language: str) -> str:
    """A heading or a label has no full stop. One after a short word may be an abbreviation's."""
    is_open = blank_tags(source).rstrip()[-1:].isalnum() and rules(language).has_full_stop
    return _FULL_STOP.sub("", answer) if is_open else answer


def upper_first(text: str, language: str) -> str:
    return (rules(language).capital_i if text.startswith("i") else text[:1].title()) + text[1:]


def _with_source_case(answer: str, source: str, languages: Pair, terms: Sequence[str]) -> str:
    own, theirs = (_FIRST_WORD.match(blank_tags(text)) for text in (answer, source))
    if not own or _OPENS_WITH_VALUE.match(answer):
        return answer
    if _OPENS_WITH_VALUE.match(source):  # it has no case to follow, but a sentence has a capital
        is_sentence = blank_tags(source).rstrip().endswith((".", "!", "?")) and own[1].islower()
        word = upper_first(own[1], languages.target) if is_sentence else own[1]
        return answer[: own.start(1)] + word + answer[own.end(1) :]
    if not theirs:
        return answer
    word, model = own[1], theirs[1]
    is_name = word[1:] != word[1:].lower() or (
        word != model and word in regex.findall(r"\w+", source)
    )
    if is_name or model[1:] != model[1:].lower():
        return answer
    if model[0].isupper():
        word = upper_first(word, languages.target)
    elif (
        model[0].islower()
        and not rules(languages.target).capitalizes_nouns
        and word not in rules(languages.target).own_capital_words.split()
        and not any(term.startswith(word) for term in terms)
    ):
        word = word.replace("İ", "i").lower()
    return answer[: own.start(1)] + word + answer[own.end(1) :]
