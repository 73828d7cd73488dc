"""Keeps users' text from ending or steering a prompt, for every engine."""

import regex

# Tokenizers read these shapes as control tokens even in plain text: <|im_end|>, </s>, [INST].
CONTROL = regex.compile(
    r"<[|｜][^<>\n]{0,60}[|｜]>|<[^\s<>]{1,60}>|\[(?:/?INST|/[A-Z_]+|[A-Z]+_[A-Z_]+|g?MASK)\]"
    r"| *[\n\r\v\f\x85\u2028\u2029]\s*|[\x00-\x08\x0e-\x1f]"
)


def defuse(text: str) -> str:
    """One line without control tokens, for text that is shown to the model but not translated."""
    while CONTROL.search(text):
        text = CONTROL.sub(" ", text)
    return " ".join(text.split())
