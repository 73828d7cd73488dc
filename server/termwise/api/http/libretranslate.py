"""LibreTranslate's API. The key picks the profile."""

import asyncio
from dataclasses import replace
from typing import Any

from termwise.api.http.calls import Call, Dialect
from termwise.api.http.texts import Answer, Texts, offered_languages
from termwise.base.errors import InputError
from termwise.service.detection import detect
from termwise.text import languages

dialect = Dialect("error", {401: 403, 404: 400, 503: 500})

_OWN_CODES = {"zt": "zh-Hant", "pb": "pt-BR", "auto": ""}
_VARIANTS = ("pt-BR", "zh-Hans", "zh-Hant")


@dialect.route("POST", "/translate")
async def translate(call: Call) -> dict[str, Any]:
    fields = await call.fields()
    options = call.options_for_key(fields.text("api_key"))
    source, target = (
        _OWN_CODES.get(c, c) for c in (fields.text("source"), fields.required("target"))
    )
    if "q" not in fields.values:
        raise InputError("q is missing")
    if (kind := fields.text("format")) not in ("", "text", "html"):
        raise InputError("format must be text or html")
    options = replace(options, source_language=source, target_language=target)
    answers = await Texts(call.service, options, kind * (kind == "html")).translate(
        fields.texts("q")
    )

    def shaped(values: list[Any]) -> Any:
        return values if isinstance(fields.values["q"], list) else values[0]

    reply = {
        "translatedText": shaped([answer.text for answer in answers]),
        "findings": shaped([answer.findings for answer in answers]),
    }
    return reply if source else reply | {"detectedLanguage": shaped(list(map(_detected, answers)))}


def _detected(answer: Answer) -> dict[str, Any]:
    return {"language": answer.source_language, "confidence": round(100 * answer.confidence)}


@dialect.route("POST", "/detect")
async def detect_language(call: Call) -> list[dict[str, Any]]:
    fields = await call.fields()
    call.options_for_key(fields.text("api_key"))
    return [_detected(Answer("", *await asyncio.to_thread(detect, fields.required("q")), []))]


@dialect.route("GET", "/languages")
async def list_languages(_: Call) -> list[dict[str, Any]]:
    tags = sorted([*offered_languages(), *_VARIANTS])
    return [{"code": tag, "name": languages.english_name(tag), "targets": tags} for tag in tags]
