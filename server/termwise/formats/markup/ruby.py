"""Ruby: small readings above a word. They spell the source, so a translation has none."""

import regex

from termwise.formats.markup.splice import WIDE, Token, text_token

_NEXT_PART = r"(?=</?r(?:uby|[btp]|[bt]c)\b)"
_PART = regex.compile(
    r"</ruby\s*+>|(?:</?r(?:uby|bc?)\b(?![^<>]*translate)[^<>]*+>|</r(?:tc?|p)\s*+>"
    # A reading's end tag may be left out.
    r"|<r(?:tc?|p)\b[^<>]*+>(?:[^<]++|<(?!/?(?:r(?:uby|[btp]|[bt]c)|p|div|li|t[dh]|h\d)\b))*+)"
    rf"(?:(?:\s*+(?<base>{WIDE}++))?\s*+{_NEXT_PART})?",
    regex.I,
)
# The ways to write it without tags: {漢字|かんじ}, [漢字]{かんじ} and ｜漢字《かんじ》.
_KANA = r"[\p{Hiragana}\p{Katakana}\p{Bopomofo}ー・]{1,40}+"
SHORT_RUBY = (
    rf"\{{(?<base>{WIDE}{{1,40}}+)\|[^{{}}\n]{{1,80}}+\}}|\[(?<base>{WIDE}{{1,40}}+)\]\{{{_KANA}\}}"
    rf"|｜(?<base>[^｜《\n]{{1,40}}+)《{_KANA}》|《(?<=\p{{Han}}《)(?<base>){_KANA}》"
)


def ruby_token(written: str, start: int) -> tuple[Token, int] | None:
    """The tag at `start`, as text that reads as no more than its word; and where it ends."""
    found = _PART.match(written, start)
    return (text_token(found[0], found["base"] or ""), found.end()) if found else None
