"""A brief as a prompt, in each style that the catalogue names."""

from collections.abc import Callable, Sequence

from termwise.engines.base import Prompt
from termwise.text.languages import Formality, english_name
from termwise.translation.brief import Brief, Example, Hint
from termwise.translation.demonstrations import demonstrations


def _style_sentences(brief: Brief) -> list[str]:
    formality = [f"Use {brief.formality} language."] if brief.formality else []
    return formality + ([brief.style] if brief.style else [])


def _context_lines(brief: Brief) -> list[str]:
    labelled = (("Previous sentence", brief.before), ("Next sentence", brief.after))
    return [f"{label}: {text}" for label, text in labelled if text]


def _dipmt_question(
    text: str, language: str, hints: Sequence[Hint], insisted: Sequence[str] = ()
) -> str:
    def quoted(words: Sequence[str]) -> str:
        return ", ".join(f'"{word}"' for word in words)

    name = english_name(language)
    lines = [f"Translate the following sentence to {name}: {text}"]
    if hints:
        meanings = (f'the word "{hint.source}" means {quoted(hint.targets)}' for hint in hints)
        lines.append(f"In this context, {'; '.join(meanings)}.")
    if insisted:
        lines.append(f"The translation must contain {quoted(insisted)}.")
    return "\n".join([*lines, f"The full translation to {name} is:"])


def dipmt(brief: Brief) -> Prompt:
    """Ghazvininejad, Gonen and Zettlemoyer (2023). Without hints, it is the paper's baseline."""

    def turn(example: Example) -> tuple[str, str]:
        hints = example.hints if brief.hints else ()
        return _dipmt_question(example.source, example.target_language, hints), example.target

    shared = demonstrations(brief.languages, brief.has_tags, brief.formality is Formality.INFORMAL)
    if brief.demonstrations and not brief.has_tags:
        shared = brief.demonstrations
    turns = [turn(example) for example in (*shared, *brief.similar)]
    if style := _style_sentences(brief):
        turns[0] = (f"Style of the translations: {' '.join(style)}\n\n{turns[0][0]}", turns[0][1])
    question = _dipmt_question(brief.text, brief.languages.target, brief.hints, brief.insisted)
    return Prompt("\n".join([*_context_lines(brief), question]), tuple(turns), len(shared))


def hy_mt(brief: Brief) -> Prompt:
    """The templates that Hy-MT was trained on, whose wording is therefore fixed."""
    references = [(example.source, example.target) for example in brief.similar]
    references += [(hint.source, " / ".join(hint.targets)) for hint in brief.hints]
    blocks = []
    if context := _context_lines(brief):
        blocks.append("\n".join(["[Background Information]", *context]))
    if references:
        lines = (f"{source} translates to {target}" for source, target in references)
        blocks.append("\n".join(["Reference the following translations:", *lines]))
    instruction = f"Translate the following text into {english_name(brief.languages.target)}."
    if style := _style_sentences(brief):
        instruction += f" The translation style must strictly conform to [{' '.join(style)}]."
    if brief.insisted:
        instruction += f" The translation must contain: {', '.join(brief.insisted)}."
    only = "must ONLY" if references else "should only"
    instruction += (
        f" Note that you {only} output the translated result without any additional explanation:"
    )
    return Prompt("\n\n".join([*blocks, instruction, brief.text]), is_chat=True)


STYLES: dict[str, Callable[[Brief], Prompt]] = {"dipmt": dipmt, "hy-mt": hy_mt}
