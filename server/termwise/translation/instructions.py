"""The sentences that every prompt style has for style, context and a second attempt."""

from collections.abc import Sequence

from termwise.text.languages import Formality
from termwise.text.rules import rules
from termwise.translation.brief import Brief


def _address(brief: Brief) -> list[str]:
    pronouns = dict(zip(Formality, rules(brief.languages.target).pronouns, strict=False))
    if brief.formality in pronouns:
        return [f'Address the reader as "{pronouns[brief.formality]}" ({brief.formality}).']
    return [f"Use {brief.formality} language."] if brief.formality else []


def style_sentences(brief: Brief) -> list[str]:
    return [*_address(brief), *filter(None, [brief.style])]


def demands(brief: Brief) -> list[str]:
    """What an earlier answer got wrong."""
    terms = [f"The translation must contain {quoted(brief.insisted)}."] * bool(brief.insisted)
    return terms + _address(brief) * brief.insists_on_register


def quoted(words: Sequence[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)


def context_lines(brief: Brief) -> list[str]:
    texts = {"Context": brief.note, "Previous sentence": brief.before, "Next sentence": brief.after}
    return [f"{label}: {text}" for label, text in texts.items() if text]
