"""The templates that Hy-MT was trained on, whose wording is therefore fixed."""

from termwise.engines.base import Prompt
from termwise.text.languages import english_name, primary, script
from termwise.translation.brief import Brief
from termwise.translation.instructions import context_lines, demands, style_sentences

# Its makers' names, where they are not the usual ones. The script goes before the language.
_NAMES = {
    ("zh", "Hant"): "Traditional Chinese",
    ("kk", "Arab"): "Arabic Kazakh",
    ("kk", "Cyrl"): "Cyrillic Kazakh",
    ("mn", "Mong"): "Traditional Mongolian",
    ("mn", "Cyrl"): "Cyrillic Mongolian",
    ("nb", "Latn"): "Norwegian",
    ("tl", "Latn"): "Filipino",
    ("bn", "Beng"): "Bengali",
}
_KEEP_TAGS = (
    "You must retain the exact same number of delimiters in the translation. Strictly do not omit, "
    "escape, or translate these symbols, and pay close attention to their placement."
)


def hy_mt(brief: Brief) -> Prompt:
    """A line of terminology has one term and one translation. A memory's match is background."""
    terms = [f"{hint.source} translates to {hint.targets[0]}" for hint in brief.hints]
    matches = [f"Earlier translation: {one.source} => {one.target}" for one in brief.similar]
    background = [*matches, *context_lines(brief)]
    headed = (
        ("[Background Information]", background),
        ("Reference the following translations:", terms),
    )
    blocks = ["\n".join([heading, *lines]) for heading, lines in headed if lines]
    return Prompt("\n\n".join([*blocks, _task(brief, bool(terms), bool(background))]), is_chat=True)


def _task(brief: Brief, has_terms: bool, has_background: bool) -> str:
    tag, text = brief.languages.target, brief.text
    name = _NAMES.get((primary(tag), script(tag) or "")) or english_name(primary(tag))
    # It knows a language by one name, so a region or another script is a matter of style.
    is_variety = "-" in tag and (primary(tag), script(tag) or "") not in _NAMES
    style = [f"Write {english_name(tag)}."] * is_variety + style_sentences(brief)
    wishes = list(dict.fromkeys([*style, *demands(brief), *[_KEEP_TAGS] * brief.has_tags]))
    if demands(brief) or bool(style) + brief.has_tags + has_background > 1:
        tasks = enumerate([*wishes, f"Translate the [Source Text] into {name}."], start=1)
        lines = "\n".join(f"{number}. {task}" for number, task in tasks)
        return f"[Source Text]\n{text}\n\n[Translation Tasks]\n{lines}"
    if has_background:
        return (
            f"Please translate the following text into {name}, taking the provided background "
            f"information into consideration.\n\n[Source Text]\n{text}"
        )
    if brief.has_tags:
        return (
            f"Please accurately translate the following text into {name}.\n{_KEEP_TAGS}\n\n{text}"
        )
    if style:
        return (
            f"Please translate the following text into {name}. Note that the translation style "
            f"must strictly conform to [{' '.join(style)}]:\n\n{text}"
        )
    return (
        f"Translate the following text into {name}. Note that you "
        f"{'must ONLY' if has_terms else 'should only'} output the translated result without any "
        f"additional explanation:\n\n{text}"
    )
