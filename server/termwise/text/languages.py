"""BCP 47 tags and their matching."""

from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import langcodes

from termwise.base.errors import InputError

if TYPE_CHECKING:
    from babel import Locale

_SAME_LANGUAGE = {"no": "nb", "fil": "tl"}


class Formality(StrEnum):
    FORMAL = "formal"
    INFORMAL = "informal"


class Pair(NamedTuple):
    source: str
    target: str

    @staticmethod
    def parse(source: str, target: str) -> Pair:
        pair = Pair(parse(source), parse(target))
        if pair.source == pair.target:
            raise InputError(f"source and target language are both {pair.source}")
        return pair


@lru_cache(maxsize=1024)
def standardize(tag: str) -> str | None:
    """The standard spelling of a tag, or None. A bad subtag, as in DGT's `DA-01`, is dropped."""
    subtags = tag.strip().replace("_", "-").split("-")
    while subtags:
        try:
            language = langcodes.Language.get(langcodes.standardize_tag("-".join(subtags)))
            if language.language and language.is_valid():
                return language.to_tag()
        except ValueError:
            pass
        subtags.pop()
    return None


@lru_cache(maxsize=1024)
def from_name(name: str) -> str | None:
    """The tag for a language's name in any language: "German", "Deutsch", "English (UK)"."""
    from language_data.names import get_trie_value, load_trie, normalize_name  # noqa: PLC0415
    from language_data.util import data_filename  # noqa: PLC0415

    def exactly(kind: str, text: str) -> str | None:
        trie, key = (
            load_trie(data_filename(f"trie/und/name_to_{kind}.marisa")),
            normalize_name(text),
        )
        return str(get_trie_value(trie, key)) if key in trie else None

    language, _, variety = name.rstrip(") ").partition("(")
    tag = exactly("language", language.strip())
    if tag and variety:
        subtag = exactly("territory", variety) or exactly("script", variety) or variety
        tag = f"{tag}-{subtag}"
    return standardize(tag) if tag else None


def parse(text: str) -> str:
    """The tag that a user means by a tag or a name."""
    tag = standardize(text) or (from_name(text) if len(text) > 3 else None)
    if tag is None:
        raise InputError(f"unknown language {text!r}: use a tag such as en, de or pt-BR")
    return tag


def primary(tag: str) -> str:
    language = tag.partition("-")[0]
    return _SAME_LANGUAGE.get(language, language)


@lru_cache(maxsize=1024)
def script(tag: str) -> str | None:
    return langcodes.Language.get(tag).maximize().script


@lru_cache(maxsize=256)
def locale(tag: str) -> Locale:
    """CLDR's data for the tag, else for its language, else for no language."""
    from babel import Locale, UnknownLocaleError  # noqa: PLC0415

    for name in (tag, primary(tag)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name, sep="-")
    return Locale("root")


def is_right_to_left(tag: str) -> bool:
    return script(tag) in ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm")


def with_region(tag: str) -> str:
    """As Office wants it: de-DE for de."""
    return (
        f"{tag.partition('-')[0]}-{langcodes.Language.get(tag).maximize().territory or ''}".strip(
            "-"
        )
    )


@lru_cache(maxsize=1024)
def english_name(tag: str) -> str:
    return langcodes.Language.get(tag).display_name()


@lru_cache(maxsize=4096)
def _distance(wanted: str, offered: str) -> int | None:
    if primary(wanted) != primary(offered) or script(wanted) != script(offered):
        return None
    if wanted == offered:
        return 0
    regions = [langcodes.Language.get(tag).territory for tag in (wanted, offered)]
    if regions[0] == regions[1]:
        return 1
    return 2 if regions[1] is None else 3 + langcodes.tag_distance(wanted, offered)


def best_match(wanted: str, offered: Iterable[str]) -> str | None:
    """The exact region, else none, else the nearest. Never another language or script."""
    ranked = [(d, tag) for tag in offered if (d := _distance(wanted, tag)) is not None]
    return min(ranked)[1] if ranked else None


def match_pair(pair: Pair, offered: Iterable[str]) -> tuple[str | None, str | None]:
    """The offered tags for both sides. One tag never serves both, as in en-US to en-GB."""
    return _match_pair(pair, frozenset(offered))


@lru_cache(maxsize=1024)
def _match_pair(pair: Pair, tags: frozenset[str]) -> tuple[str | None, str | None]:
    source = best_match(pair.source, tags - {pair.target})
    return source, best_match(pair.target, tags - {source or pair.source})
