"""DeepL's API: translate, languages and usage. The key picks the profile."""

from dataclasses import asdict, replace
from typing import Any

from termwise.api.http.calls import Call, Dialect, Fields, in_languages, listed_languages
from termwise.api.http.deepl_glossaries import STATUSES, asking
from termwise.base.errors import InputError
from termwise.text import languages

dialect = Dialect("message", STATUSES)

_VARIANTS = ("en-GB", "en-US", "es-419", "pt-BR", "pt-PT", "zh-Hans", "zh-Hant")
_FORMALITY = {"": "", "default": "", "more": "formal", "less": "informal"}
_HONOURED = """
auth_key text source_lang target_lang formality context tag_handling ignore_tags glossary_id
glossary_ids custom_instructions
"""
_WITHOUT_EFFECT = """
show_billed_characters model_type enable_beta_languages tag_handling_version outline_detection
preserve_formatting translation_memory_threshold
"""


@dialect.route("GET POST", "/v2/translate")
async def translate(call: Call) -> dict[str, Any]:
    fields = _flattened(await call.fields())
    (service, options), texts = await asking(call, fields), fields.texts("text")
    formality = _FORMALITY.get(fields.text("formality").removeprefix("prefer_"))
    markup = fields.text("tag_handling")
    if not texts:
        raise InputError("text is missing")
    if formality is None or markup not in ("", "xml", "html"):
        raise InputError(f"unknown {'formality' if formality is None else 'tag_handling'}")
    _check_options(fields, texts, markup)
    options = replace(
        in_languages(service, options, fields.text("source_lang"), fields.required("target_lang")),
        formality=formality,
        style=" ".join(fields.texts("custom_instructions")),
        glossaries=(*_listed(fields, "glossary_id"), *_listed(fields, "glossary_ids")),
    )
    ignored = frozenset(map(str.lower, _listed(fields, "ignore_tags")))
    answers = await service.translate_texts(options, texts, markup, ignored, fields.text("context"))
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


def _listed(fields: Fields, name: str) -> list[str]:
    return list(filter(None, map(str.strip, ",".join(fields.texts(name)).split(","))))


def _flattened(fields: Fields) -> Fields:
    """Newer clients gather some options in one object."""
    if not isinstance(inner := fields.values.pop("customizations", None) or {}, dict):
        raise InputError("customizations must be an object")
    return Fields(fields.values | inner)


def _check_options(fields: Fields, texts: list[str], markup: str) -> None:
    """The client would take the result for one that follows the option."""
    has_breaks = not markup and any("\n" in text.strip() for text in texts)
    is_followed = {
        "split_sentences": not has_breaks or str(fields.values.get("split_sentences")) == "1",
        "non_splitting_tags": markup != "html",
        "splitting_tags": not markup,
        "on_no_match": fields.values.get("on_no_match") == "fail",
    } | dict.fromkeys((_HONOURED + _WITHOUT_EFFECT).split(), True)
    for name, value in fields.values.items():
        if value and not is_followed.get(name):
            raise InputError(f"Termwise cannot follow the option {name[:50]} here; leave it out")


@dialect.route("GET POST", "/v2/languages")
async def languages_v2(call: Call) -> list[dict[str, Any]]:
    service, _ = await asking(call, fields := await call.fields())
    is_target = fields.text("type") == "target"
    more = {"supports_formality": True} if is_target else {}
    return [
        {"language": tag.upper(), "name": languages.english_name(tag), **more}
        for tag in listed_languages(service, _VARIANTS * is_target)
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
        for tag in listed_languages(service, _VARIANTS)
    ]


@dialect.route("GET", "/v2/glossary-language-pairs")
async def glossary_languages(call: Call) -> dict[str, Any]:
    service, _ = await asking(call, call.query())
    tags = service.model_languages()
    pairs = [{"source_lang": a, "target_lang": b} for a in tags for b in tags if a != b]
    return {"supported_languages": pairs}


@dialect.route("GET POST", "/v2/usage")
async def usage(call: Call) -> dict[str, int]:
    """Nothing is billed."""
    await asking(call, await call.fields())
    return {"character_count": 0, "character_limit": 10**12}
