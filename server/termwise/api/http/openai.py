"""OpenAI's chat API, for CAT tools whose prompts can be edited. A model is a profile."""

import secrets
import time
from dataclasses import asdict
from typing import Any

from termwise.api.http.calls import Call, Dialect, Fields, in_languages
from termwise.base.errors import InputError
from termwise.checks.finding import NO_TRANSLATION
from termwise.translation.item import Item

dialect = Dialect("error.message")

_DEFAULT = "@"
_LONGEST_LANGUAGES = 100
_FORM = (
    'Termwise follows no prompt: the system prompt must be two languages, as in "English -> '
    'German", and the user prompt must be the segment alone'
)


def _content(message: Fields) -> str:
    if isinstance(message.values.get("content"), list):
        return "".join(part.required("text") for part in message.objects("content"))
    return message.text("content")


@dialect.route("POST", "/v1/chat/completions")
async def complete(call: Call) -> dict[str, Any]:
    service, fields = call.service(), await call.fields()
    model, messages = fields.required("model"), fields.objects("messages")
    if [one.text("role") for one in messages] not in (["system", "user"], ["developer", "user"]):
        raise InputError(_FORM)
    languages, text = map(_content, messages)
    source, arrow, target = map(str.strip, languages.partition("->"))
    if not (arrow and source and target) or len(languages) > _LONGEST_LANGUAGES:
        raise InputError(_FORM)
    if fields.values.get("stream") or fields.values.get("response_format"):
        raise InputError("switch off streaming and batch translation")
    _, options = call.asking(None, "" if model == _DEFAULT else model)
    result = await service.translate(in_languages(service, options, source, target), Item(text))
    if any(finding.id == NO_TRANSLATION.id for finding in result.findings):
        raise InputError("the segment could not be translated")
    message = {"role": "assistant", "content": result.target}
    return {
        "id": f"chatcmpl-{secrets.token_hex(8)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "findings": list(map(asdict, result.findings)),
    }


@dialect.route("GET", "/v1/models")
async def models(call: Call) -> dict[str, Any]:
    service = call.service()
    names = [profile.name for profile in await service.list_profiles()]
    listed = [*names, *[_DEFAULT] * (not service.is_limited)]
    described = {"object": "model", "created": 0, "owned_by": "termwise"}
    return {"object": "list", "data": [{"id": name, **described} for name in listed]}
