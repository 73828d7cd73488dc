"""Keeps a model from thinking aloud, and its thoughts out of the answer."""

import regex

OPEN, CLOSE = "<think>", "</think>"
SWITCHES = {"enable_thinking": False, "thinking": False}
"""For chat templates. Each family reads one and ignores the other."""
ALLOWANCE = 2048
"""More tokens for a model that thinks all the same."""

# A chat template may hold the opening tag, so thoughts can also begin with the answer.
_THOUGHTS = regex.compile(rf"(?s)(?:{OPEN}|\A(?:(?!{OPEN}).)*?(?={CLOSE})).*?(?:{CLOSE}\s*|\Z)")


def closed(templated: str) -> str:
    """A filled-in chat template, without its invitation to think."""
    return f"{templated}\n{CLOSE}\n\n" if templated.rstrip().endswith(OPEN) else templated


def is_unfinished(text: str) -> bool:
    return text.rfind(OPEN) > text.rfind(CLOSE)


def removed(text: str) -> str:
    return _THOUGHTS.sub("", text) if OPEN in text or CLOSE in text else text


def preview(text: str) -> str:
    """Of an answer that still grows, and may end in half a tag."""
    before, bracket, rest = (text := removed(text)).rpartition("<")
    return before if bracket and OPEN.startswith(bracket + rest) else text
