"""OPUS-CAT's API, for its Trados, memoQ and Wordfast clients. A model tag is a profile."""

from dataclasses import asdict, replace
from typing import Any

from starlette.responses import Response

from termwise.api.http import trados_tags
from termwise.api.http.calls import Call, Dialect, Fields, in_languages
from termwise.base.errors import InputError
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text import languages
from termwise.translation.item import Item

dialect = Dialect("Message")

# memoQ's own codes, where they are not those of ISO 639. A region may follow.
_MEMOQ = {
    "azf": "az-Cyrl",
    "boc": "bs-Cyrl",
    "cgl": "sr-Latn-ME",
    "cgy": "sr-Cyrl-ME",
    "kby": "ku-Cyrl",
    "mno": "mnk",
    "mol": "ro-MD",
    "nnb": "nb",
    "ocs": "oc-ES",
    "scc": "sr-Cyrl",
    "scr": "sr-Latn",
    "spa-em": "es-419",
    "uzn": "uz-Cyrl",
    "vls": "nl-BE",
}


def _paths(*names: str) -> list[str]:
    bases = ("MTRestService", "MtRestService", "mtrestservice")
    return [f"/{base}/{name}" for base in bases for name in names]


def _language(code: str) -> str:
    language, dash, region = code.lower().partition("-")
    return _MEMOQ.get(code.lower()) or _MEMOQ.get(language, language) + dash + region


def _asking(call: Call, fields: Fields) -> tuple[Service, Options]:
    named = (_language(fields.text(f"{side}LangCode")) for side in ("src", "trg"))
    service, options = call.asking(fields.text("tokenCode"), fields.text("modelTag").strip('"'))
    return service, in_languages(service, options, *named)


@dialect.route("GET POST", *_paths("TranslateJson", "TranslatePost"))
async def translate(call: Call) -> dict[str, Any]:
    fields = await call.fields()
    (service, options), text = _asking(call, fields), fields.text("input")
    if not options.source_language:
        source, _ = await service.detect_language(trados_tags.WORD.sub(" ", text), options)
        options = replace(options, source_language=source)
    if trados_tags.WORD.search(text):
        result = await trados_tags.translate(service, options, text)
    else:
        result = await service.translate(options, Item(text))
    findings = list(map(asdict, result.findings))
    return {"translation": result.target, "Translation": result.target, "findings": findings}


@dialect.route("POST", *_paths("PreOrderBatch"))
async def prefetch(call: Call) -> Response:
    (service, options), texts = _asking(call, call.query()), await call.json()
    if not isinstance(texts, list):
        raise InputError("the body must be a list of texts")
    items = [Item(trados_tags.with_tags(text)) for text in Fields({"input": texts}).texts("input")]
    await service.prefetch(options, items)
    return Response()


@dialect.route("GET", *_paths("ListSupportedLanguagePairs"))
async def language_pairs(call: Call) -> list[str]:
    tags = call.service(call.query().text("tokenCode")).offered_languages()
    return [f"{source}-{target}" for source in tags for target in tags if source != target]


@dialect.route("GET", *_paths("GetLanguagePairModelTags"))
async def model_tags(call: Call) -> list[str]:
    fields = call.query()
    service = call.service(fields.text("tokenCode"))
    asked = [languages.parse(_language(fields.required(f"{s}LangCode"))) for s in ("src", "trg")]
    return [
        profile.name
        for profile in await service.list_profiles()
        if all(
            not own or languages.primary(own) == languages.primary(wanted)
            for own, wanted in zip(
                (profile.source_language, profile.target_language), asked, strict=True
            )
        )
    ]


@dialect.route("GET", *_paths("CheckModelStatus"))
async def model_status(call: Call) -> str:
    """Trados shows this text, and nothing of an error."""
    fields = call.query()
    service = call.service(fields.text("tokenCode"))
    try:
        count = await service.count_terms(_asking(call, fields)[1])
    except InputError as error:
        return f"Termwise cannot translate this: {error}."
    state = "is ready" if service.model_state().engine else "is loading its model"
    return f"Termwise {state}, with {count:,} term pairs."
