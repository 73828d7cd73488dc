"""Takes off a term what a glossary writes beside it: gender, endings, an article, a status."""

from dataclasses import dataclass, field
from functools import cache

import regex

from termwise.formats.terms import statuses
from termwise.formats.terms.vocabulary import lexicon, listed, section, tokens
from termwise.text.concept import Status
from termwise.text.languages import primary

_BRACKET = regex.compile(r"(?r)(?<=\S)( ?)[(\[{<（【]([^()\[\]{}<>（）【】]+)[)\]}>）】]$")
_AFTER_COMMA = regex.compile(r"(?r)(?<=\S)(, ?| [-–—] )([^,()]{1,30})$")
_BARE_GENDER = regex.compile(r"(?<=\p{L}{3}) (n\. ?[mf]\.?|[mfn]\.?|n[mft]|[mfn] ?pl\.?)$")
_ENDING = regex.compile(r"(?<=\p{L}{2}\p{Ll})(?:\(-?| \(-|, -|/-)(\p{Ll}{1,5})\)?(?![\p{L})-])")
_STAR = regex.compile(r"(?<=\p{L}{2}\p{Ll})\*(?= |$)")
_NAMED_WORD = regex.compile(r"(.+?)(?:: ?| (?=[\p{Lu}\"“„«]))[\"“„«]?([^\"“”»]+)[\"“”»]?")
_PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")


@dataclass(frozen=True, slots=True)
class Beside:
    """The cell that a cell translates, or is translated by. It shows what belongs to a term."""

    text: str
    language: str


@dataclass(slots=True)
class Marked:
    text: str
    status: Status | None = None
    part_of_speech: str = ""
    others: list[tuple[str, Status | None]] = field(default_factory=list)
    """Terms that its brackets name."""


@cache
def articles(language: str) -> tuple[str, ...]:
    """Each as it stands before a noun."""
    own = section("grammar")["articles"].get(primary(language), [])
    return tuple(article if article[-1] in "'’" else f"{article} " for article in own)


@cache
def openers(language: str) -> tuple[str, ...]:
    """What a marked term may start with."""
    word = section("grammar")["infinitive_words"].get(primary(language))
    return (*articles(language), *([f"{word} ", f"{word.title()} ", f"({word}) "] if word else []))


def take_off(text: str, language: str, beside: Beside, has_articles: bool = False) -> Marked:
    """`has_articles`: most terms in the column stand after an article."""
    marked = Marked(text)
    while _take_last(marked, language, beside):
        pass
    marked.text = _STAR.sub("", _ENDING.sub(_unless_ending, marked.text))
    _take_first(marked, language, beside, has_articles)
    return marked


def _unless_ending(found: regex.Match[str]) -> str:
    is_closed = ("(" in found[0]) == (")" in found[0])
    return "" if is_closed and found[1] in listed("cell", "endings") else found[0]


def _grammar(mark: str, language: str) -> str | None:
    """The part of speech that a mark shows, perhaps an empty one. None if it is no such mark."""
    if mark in (article.strip() for article in articles(language)):
        return "noun"
    parts = [part for part in tokens(regex.sub(r"[,;] ?-\p{Ll}*", "", mark)) if part]
    kinds = {lexicon("mark").kind(part) for part in parts} or {""}
    if whole := lexicon("mark").kind(mark):
        kinds = {whole}
    if "" in kinds or any(part.isupper() for part in parts):
        return None
    if "gender" in kinds:
        return None if primary(language) in section("grammar")["without_gender"] else "noun"
    return next((kind for kind in _PARTS_OF_SPEECH if kind in kinds), "")


def _own_bracket(beside: Beside) -> str:
    """What the other side has in brackets as a part of its term."""
    found = _BRACKET.search(beside.text)
    if not found or _grammar(found[2], beside.language) is not None:
        return ""
    return "" if not found[1] and found[2] in listed("cell", "endings") else found[2]


def _take_last(marked: Marked, language: str, beside: Beside) -> bool:
    text = marked.text
    if found := _BRACKET.search(text):
        is_taken = _take_bracket(marked, text[: found.start()], found, language, beside)
    elif (found := _AFTER_COMMA.search(text)) and _take_tail(marked, found, language, beside):
        is_taken = True
    elif found := _BARE_GENDER.search(text):
        has_gender = primary(language) not in section("grammar")["without_gender"]
        is_unit = found[1].rstrip(".") in tokens(beside.text) and not _BARE_GENDER.search(
            beside.text
        )
        is_same = beside.text.endswith(found[0]) and _grammar("m", beside.language) is None
        is_lower = text[: found.start()].split()[-1].islower()
        is_noun = not is_lower or primary(language) not in section("grammar")["capital_nouns"]
        is_taken = has_gender and is_noun and not is_unit and not is_same and " in " not in text
        marked.part_of_speech = "noun" if is_taken else marked.part_of_speech
    if found and is_taken:
        marked.text = text[: found.start()]
    return marked.text != text


def _take_tail(marked: Marked, found: regex.Match[str], language: str, beside: Beside) -> bool:
    """ "Lager, das", "tighten, to" and "Klappe - do not use"."""
    mark = found[2].strip()
    if mark == section("grammar")["infinitive_words"].get(primary(language)):
        marked.part_of_speech = "verb"
    elif (part := _grammar(mark, language)) is not None:
        marked.part_of_speech = part or marked.part_of_speech
    elif "," not in found[1] and not _AFTER_COMMA.search(beside.text):
        status = statuses.of_remark(mark, "")
        marked.status = status or marked.status
        return status is not None
    else:
        return False
    return True


def _take_bracket(
    marked: Marked, term: str, found: regex.Match[str], language: str, beside: Beside
) -> bool:
    mark, theirs = found[2].strip(), _own_bracket(beside)
    is_apart = bool(found[1]) or not found[0].isascii()
    if mark == theirs and not statuses.of_remark(mark, ""):
        return False  # as the unit in "Länge (m)" for "length (m)"
    if not is_apart and (mark in listed("cell", "endings") or len(term) < 3):
        return False
    if (part := _grammar(mark, language)) is not None:
        marked.part_of_speech = part or marked.part_of_speech
        return True
    if (theirs and mark != theirs) or not is_apart or mark.lower() in beside.text.lower().split():
        return False  # as in "Standard (empfohlen)" for "Default (recommended)"
    status = statuses.of_remark(mark, term) or statuses.plain(mark)
    is_translated = len(beside.text.split()) > len(term.split()) and statuses.of_status(
        beside.text, ""
    )
    if (
        status
        and not is_translated
        and (status is not Status.ADMITTED or statuses.answer(mark) is None)
    ):
        if status is Status.KEEP and not statuses.of_remark(mark, term):
            return False  # "File (read-only)"
        marked.status = status
    elif (named := _NAMED_WORD.fullmatch(mark)) and _forbids(named[1]):
        marked.others.append((named[2], Status.FORBIDDEN))
    elif not theirs and _abbreviates(mark, term):
        marked.others.append((mark, None))
    else:
        return False
    return True


def _forbids(words: str) -> bool:
    return lexicon("status").kind(words) == "not" or statuses.plain(words) is Status.FORBIDDEN


def _abbreviates(short: str, term: str) -> bool:
    letters = iter(term.upper())
    is_short = short.isalpha() and short.isupper() and 2 < len(short) < len(term) / 2
    return is_short and short[0] == term[0].upper() and all(one in letters for one in short)


def _take_first(marked: Marked, language: str, beside: Beside, has_articles: bool) -> None:
    opener = next((one for one in openers(language) if marked.text.startswith(one)), "")
    rest = marked.text.removeprefix(opener)
    if not opener or not rest:
        return
    if opener in articles(language):
        is_noun = primary(language) in section("grammar")["capital_nouns"] and rest.istitle()
        is_one_sided = not beside.text.lower().startswith(articles(beside.language))
        if has_articles or (is_noun and " " not in rest and is_one_sided):
            marked.text, marked.part_of_speech = rest, marked.part_of_speech or "noun"
    elif opener[0] == "(" or marked.part_of_speech == "verb" or _is_verb(rest, beside):
        marked.text, marked.part_of_speech = rest, "verb"


def _is_verb(text: str, beside: Beside) -> bool:
    """ "To tighten" is one, by its translation; "to do list" and "to date" are not."""
    grammar = section("grammar")
    if regex.match(rf"({grammar['no_infinitive']}) ", text):
        return False
    if pattern := grammar["infinitives"].get(primary(beside.language)):
        return bool(regex.search(pattern, regex.split(r" ?[;,/|(\[]", beside.text)[0]))
    return len(text.split()) <= 2 and text not in [*grammar["seldom_verbs"], "do"]
