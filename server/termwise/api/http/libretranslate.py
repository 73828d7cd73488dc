"""LibreTranslate's API. The key picks the profile."""

from dataclasses import asdict
from typing import Any

from termwise.api.http.calls import Call, Dialect, in_languages, listed_languages
from termwise.base.errors import InputError
from termwise.text import languages

dialect = Dialect("error", {401: 403, 404: 400, 503: 500})

_OWN_CODES = {"zt": "zh-Hant", "pb": "pt-BR", "auto": ""}
_VARIANTS = ("pt-BR", "zh-Hans", "zh-Hant")


@dialect.route("POST", "/translate")
async def translate(call: Call) -> dict[str, Any]:
    fields = await call.fields()
    service, options = await call.asking_by_key(fields.text("api_key"))
    source, target = (
        _OWN_CODES.get(c, c) for c in (fields.text("source"), fields.required("target"))
    )
    if "q" not in fields.values:
        raise InputError("q is missing")
    if (kind := fields.text("format")) not in ("", "text", "html"):
        raise InputError("format must be text or html")
    options = in_languages(service, options, source, target)
    answers = await service.translate_texts(options, fields.texts("q"), kind * (kind == "html"))

    def shaped(values: list[Any]) -> Any:
        return values if isinstance(fields.values["q"], list) else values[0]

    reply = {
        "translatedText": shaped([answer.text for answer in answers]),
        "findings": shaped([list(map(asdict, answer.findings)) for answer in answers]),
    }
    if fields.values.get("alternatives") not in (None, 0, "0", ""):
        reply["alternatives"] = shaped([[] for _ in answers])
    detected = [_detected(answer.source_language, answer.confidence) for answer in answers]
    return reply if source else reply | {"detectedLanguage": shaped(detected)}


def _detected(language: str, confidence: float) -> dict[str, Any]:
    return {"language": language, "confidence": round(100 * confidence)}


@dialect.route("POST", "/detect")
async def detect_language(call: Call) -> list[dict[str, Any]]:
    fields = await call.fields()
    service, _ = await call.asking_by_key(fields.text("api_key"))
    return [_detected(*await service.detect_language(fields.required("q")))]


@dialect.route("GET", "/languages")
async def list_languages(call: Call) -> list[dict[str, Any]]:
    tags = listed_languages(call.site.service, _VARIANTS)
    return [{"code": tag, "name": languages.english_name(tag), "targets": tags} for tag in tags]
