"""Built-in examples for any language pair."""

import tomllib
from functools import cache
from importlib import resources

import regex

from termwise.text.languages import Pair, best_match
from termwise.translation.brief import Example, Hint

_TERM = regex.compile(r"\{(\w):([^=}]+)(?:=([^}]+))?\}")
_REGISTERS = regex.compile(r"\[([^|\]]*)\|([^\]]*)\]")
_TAG = regex.compile(r"<[^>]+>")


@cache
def segments() -> dict[str, list[str]]:
    file = resources.files(__package__).joinpath("demonstrations.toml")
    return tomllib.loads(file.read_text("utf-8"))


@cache
def demonstrations(pair: Pair, with_tags: bool, informal: bool) -> tuple[Example, ...]:
    """For a language that has none, another stands in, and the examples teach the form alone."""
    source, target = (best_match(language, segments()) for language in pair)
    shown_target = pair.target
    if target is None:
        shown_target = target = "es" if source in ("en", None) else "en"
    source = source or ("es" if target == "en" else "en")

    def written(text: str) -> str:
        text = _REGISTERS.sub(r"\2" if informal else r"\1", text)
        return text if with_tags else _TAG.sub("", text)

    return tuple(
        _example(written(one), written(other), shown_target)
        for one, other in zip(segments()[source], segments()[target], strict=True)
    )


def _example(source: str, target: str, target_language: str) -> Example:
    base_forms = {key: base or form for key, form, base in _TERM.findall(target)}
    hints = tuple(Hint(form, (base_forms[key],)) for key, form, _ in _TERM.findall(source))
    return Example(_TERM.sub(r"\2", source), _TERM.sub(r"\2", target), target_language, hints)
