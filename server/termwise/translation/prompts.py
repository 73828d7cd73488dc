"""A brief as a prompt, in each style that the catalogue names."""

from collections.abc import Callable, Sequence

from termwise.engines.base import Prompt
from termwise.text.languages import Formality, english_name
from termwise.translation.brief import Brief, Example, Hint
from termwise.translation.demonstrations import demonstrations
from termwise.translation.hy_mt import hy_mt
from termwise.translation.instructions import context_lines, demands, quoted, style_sentences


def _dipmt_question(
    text: str, language: str, hints: Sequence[Hint], more: Sequence[str] = ()
) -> str:
    name = english_name(language)
    lines = [f"Translate the following sentence to {name}: {text}"]
    if hints:
        meanings = (f'the word "{hint.source}" means {quoted(hint.targets)}' for hint in hints)
        lines.append(f"In this context, {'; '.join(meanings)}.")
    return "\n".join([*lines, *more, f"The full translation to {name} is:"])


def dipmt(brief: Brief) -> Prompt:
    """Ghazvininejad, Gonen and Zettlemoyer (2023). Without hints, it is the paper's baseline."""

    def turn(example: Example) -> tuple[str, str]:
        hints = example.hints if brief.hints else ()
        return _dipmt_question(example.source, example.target_language, hints), example.target

    shared = demonstrations(brief.languages, brief.has_tags, brief.formality is Formality.INFORMAL)
    if brief.demonstrations and not brief.has_tags:
        shared = brief.demonstrations
    turns = [turn(example) for example in (*shared, *brief.similar)]
    if style := " ".join(style_sentences(brief)):
        turns[0] = (f"Style of the translations: {style}\n\n{turns[0][0]}", turns[0][1])
    question = _dipmt_question(brief.text, brief.languages.target, brief.hints, demands(brief))
    return Prompt("\n".join([*context_lines(brief), question]), tuple(turns), len(shared))


STYLES: dict[str, Callable[[Brief], Prompt]] = {"dipmt": dipmt, "hy-mt": hy_mt}
