"""DeepL's API: translate, languages and usage. The key picks the profile."""

from dataclasses import asdict, replace
from typing import Any

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.api.http.deepl_glossaries import STATUSES, asking
from termwise.base.errors import InputError
from termwise.text import languages

dialect = Dialect("message", STATUSES)

_VARIANTS = ("en-GB", "en-US", "es-419", "pt-BR", "pt-PT", "zh-Hans", "zh-Hant")
_FORMALITY = {"": "", "default": "", "more": "formal", "less": "informal"}


@dialect.route("GET POST", "/v2/translate")
async def translate(call: Call) -> dict[str, Any]:
    fields = await call.fields()
    (service, options), texts = await asking(call, fields), fields.texts("text")
    formality = _FORMALITY.get(fields.text("formality").removeprefix("prefer_"))
    markup = fields.text("tag_handling")
    if not texts:
        raise InputError("text is missing")
    if formality is None or markup not in ("", "xml", "html"):
        raise InputError(f"unknown {'formality' if formality is None else 'tag_handling'}")
    options = replace(
        options,
        source_language=fields.text("source_lang"),
        target_language=fields.required("target_lang"),
        formality=formality,
        style=" ".join(fields.texts("custom_instructions")),
        glossary=fields.text("glossary_id"),
    )
    if options.glossary:
        fields.required("source_lang")
    answers = await service.translate_texts(
        options, texts, markup, _ignored(fields), fields.text("context")
    )
    translations = [
        {
            "text": answer.text,
            "detected_source_language": answer.source_language.partition("-")[0].upper(),
            "billed_characters": len(text),
            "findings": list(map(asdict, answer.findings)),
        }
        for text, answer in zip(texts, answers, strict=True)
    ]
    return {"translations": translations}


def _ignored(fields: Fields) -> frozenset[str]:
    return frozenset(
        name.strip().lower() for name in ",".join(fields.texts("ignore_tags")).split(",")
    )


@dialect.route("GET POST", "/v2/languages")
async def languages_v2(call: Call) -> list[dict[str, Any]]:
    service, _ = await asking(call, fields := await call.fields())
    is_target = fields.text("type") == "target"
    more = {"supports_formality": True} if is_target else {}
    return [
        {"language": tag.upper(), "name": languages.english_name(tag), **more}
        for tag in sorted([*service.offered_languages(), *_VARIANTS * is_target])
    ]


@dialect.route("GET", "/v3/languages")
async def languages_v3(call: Call) -> list[dict[str, Any]]:
    service, _ = await asking(call, call.query())
    features = {name: {"status": "stable"} for name in ("formality", "glossary", "tag_handling")}
    return [
        {
            "lang": tag,
            "name": languages.english_name(tag),
            "status": "stable",
            "usable_as_source": tag not in _VARIANTS,
            "usable_as_target": True,
            "features": features,
        }
        for tag in sorted([*service.offered_languages(), *_VARIANTS])
    ]


@dialect.route("GET", "/v2/glossary-language-pairs")
async def glossary_languages(call: Call) -> dict[str, Any]:
    service, _ = await asking(call, call.query())
    tags = service.offered_languages()
    pairs = [{"source_lang": a, "target_lang": b} for a in tags for b in tags if a != b]
    return {"supported_languages": pairs}


@dialect.route("GET POST", "/v2/usage")
async def usage(call: Call) -> dict[str, int]:
    """Nothing is billed."""
    await asking(call, await call.fields())
    return {"character_count": 0, "character_limit": 10**12}
