"""Chat templates, filled in so that a model answers at once and alike on every day."""

from collections.abc import Callable
from datetime import date
from typing import Any

import regex
from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from termwise.engines import thinking

TEMPLATE_VALUES: dict[str, Any] = {**thinking.SWITCHES, "strftime_now": date(2025, 7, 1).strftime}
_WITHOUT_TEMPLATE = "{% for message in messages %}{{ message.content }}\n\n{% endfor %}"
# These only mark the answers for training.
_GENERATION_TAG = regex.compile(r"(?<=\{%-?\s*)(end)?generation(?=\s*-?%\})")


def _refuse(message: str) -> None:
    raise TemplateError(message)


def renderer(template: str, names: dict[str, str]) -> Callable[[list[dict[str, str]]], str]:
    """From the turns of a chat to the text that the answer follows."""
    templates = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    compiled = templates.from_string(
        _GENERATION_TAG.sub(
            lambda tag: "endif" if tag[1] else "if true", template or _WITHOUT_TEMPLATE
        ),
        {**names, **TEMPLATE_VALUES, "add_generation_prompt": True, "raise_exception": _refuse},
    )
    return lambda messages: thinking.closed(compiled.render(messages=messages))
