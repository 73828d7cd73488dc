"""What one cell of a header says about its column."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from termwise.formats.terms.fields import Role, role_of
from termwise.formats.terms.statuses import meaning
from termwise.formats.terms.vocabulary import Word, lexicon
from termwise.text import languages
from termwise.text.concept import Status
from termwise.text.languages import Pair

_LONGEST = 80
_MOST_WORDS_IN_A_NAME = 4
_UNSPACED = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー]) (?=[\p{Han}\p{Katakana}ー])")
_TAG = regex.compile(
    r"(?<![^\W_])([a-z]{2,3})((?:[-_](?:han[st]|latn|cyrl|[a-z]{2}|\d{3})){1,2})(?![^\W_])", regex.I
)
_NOT_TERMS = {"other", "concept", "language", "level", "class"}


@dataclass(frozen=True)
class Label:
    text: str
    language: str | None
    kinds: frozenset[str]
    """Of its other words. An unknown word has the empty kind."""

    @property
    def role(self) -> Role | None:
        """An unknown word does not hide a field or a ban, as in "Forbidden wordings"."""
        if self.kinds - {"term"} == {"class"}:
            return Role.COMMENT
        is_ban = meaning(self.kinds - {"old"}) is Status.FORBIDDEN
        return role_of(self.kinds - {""} if self.is_field or is_ban else self.kinds)

    @property
    def is_field(self) -> bool:
        return any(role in self.kinds for role in Role)

    @property
    def side(self) -> str | None:
        return next((side for side in ("source", "target") if side in self.kinds), None)

    @property
    def may_hold_terms(self) -> bool:
        excluded = _NOT_TERMS - {"language"} if self.language else _NOT_TERMS
        return not self.is_field and self.kinds.isdisjoint(excluded)

    @property
    def is_known(self) -> bool:
        return "" not in self.kinds and bool(self.language or self.kinds)


@lru_cache(maxsize=1024)
def label(cell: str, pair: Pair) -> Label:
    if len(cell) > _LONGEST:
        return Label(cell, None, frozenset([""]))
    language, rest = None, cell
    if (tag := _TAG.search(cell)) and (language := _regional(tag[0], pair)):
        rest = cell.replace(tag[0], " ")
    words = [w for w in lexicon("header", "status").scan(rest) if not w.text.isdigit()]
    if named := _by_name(words, pair):
        language, words = language or named[0], named[1]
    for word in words:
        code = _by_code(word, cell, len(words), pair)
        if code and languages.primary(code) == languages.primary(language or code):
            language, words = language or code, [w for w in words if w is not word]
            break
    kinds = {word.kind for word in words} - {"filler", "since", "where"}
    if kinds - {"term", "target"} == {"not"} and len(cell) > 2 and not cell.endswith("."):
        kinds.add("use")  # "Not", but not "No."
    for side in ("source", "target"):
        if f"{side}_language" in kinds:
            kinds = kinds - {f"{side}_language"} | {side, "language"}
    return Label(cell, language, frozenset(kinds))


def _is_asked(tag: str, pair: Pair) -> bool:
    return languages.primary(tag) in map(languages.primary, pair)


def _if_likely(tag: str | None, pair: Pair) -> str | None:
    """Nearly every short word is some language's code or name, so rare ones count only if asked."""
    return tag if tag and (len(languages.primary(tag)) == 2 or _is_asked(tag, pair)) else None


def _regional(text: str, pair: Pair) -> str | None:
    return _if_likely(languages.standardize(text), pair) if text[:2].lower() != "id" else None


def _by_code(word: Word, cell: str, count: int, pair: Pair) -> str | None:
    text = word.text
    if not (text.isascii() and text.isalpha() and len(text) in (2, 3)):
        return None
    tag = languages.standardize(text)
    if tag is None or (f" {text} " in cell and word.kind and text.islower()):  # "Date de création"
        return None
    if _is_asked(tag, pair):
        return tag if count == 1 or word.kind != "not" or f"{text} " not in cell else None
    is_set_apart = count == 1 or not word.kind or f"[{text}]" in cell or f"({text})" in cell
    return tag if len(text) == 2 and is_set_apart and word.kind != "other" else None


def _by_name(words: list[Word], pair: Pair) -> tuple[str, list[Word]] | None:
    """The longest run of words that names a language, and the words beside it."""
    for length in range(min(len(words), _MOST_WORDS_IN_A_NAME + 2), 0, -1):
        for start in range(len(words) - length + 1):
            run = words[start : start + length]
            if any(not word.kind for word in run) and (tag := _named(run, len(words), pair)):
                return tag, words[:start] + words[start + length :]
    return None


def _named(run: list[Word], count: int, pair: Pair) -> str | None:
    texts = [word.text for word in run]
    name = _UNSPACED.sub("", " ".join(texts))
    if own := lexicon("language").kind(name):
        return own
    if len(run) == 1 and count > 1:  # an adjective may be inflected: "Deutscher Begriff"
        forms = [name, *(name[:-cut] for cut in (1, 2) if len(name) - cut > 4)]
    else:
        forms = [name]
    for form in forms:
        if (len(form) > 3 or not form.isascii()) and (tag := languages.from_name(form)):
            return _if_likely(tag, pair)
    for language, variety in ((texts[0], texts[1:]), (texts[-1], texts[:-1])):
        is_variety = variety and all(not w.kind or w.text.isupper() for w in run)
        if is_variety and (general := _general(language, pair)):
            english = languages.english_name(general)
            tag = languages.from_name(f"{english} ({' '.join(variety)})")
            is_place = len(variety[0]) > 3 or variety[0].isupper()
            if tag and tag != general and is_place and variety[0].lower() != general:
                return tag
    return None


def _general(name: str, pair: Pair) -> str | None:
    return _if_likely((languages.from_name if len(name) > 3 else languages.standardize)(name), pair)
