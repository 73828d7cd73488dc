"""OPUS-CAT's API, for its Trados, memoQ and Wordfast clients. A model tag is a profile."""

from dataclasses import asdict, replace
from itertools import count
from typing import Any

import regex
from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.base.errors import InputError
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text import languages
from termwise.text.segment import Kind
from termwise.text.tagged import short_tag
from termwise.translation.item import Item

dialect = Dialect("Message")

_WORD = regex.compile(r" ?\b(PLACEHOLDER|TAGPAIRSTART|TAGPAIREND)\b ?")
_TAG = regex.compile(r"<(x|g|/g)\d+/?>")
_WORDS = {"x": "PLACEHOLDER", "g": "TAGPAIRSTART", "/g": "TAGPAIREND"}
# memoQ's own codes, where they are not those of ISO 639-2.
_MEMOQ = {"nnb": "nb", "scr": "sr-Latn", "scc": "sr-Cyrl", "spa-em": "es-419"}


def _paths(*names: str) -> list[str]:
    bases = ("MTRestService", "MtRestService", "mtrestservice")
    return [f"/{base}/{name}" for base in bases for name in names]


def _language(code: str) -> str:
    return _MEMOQ.get(code.lower(), code)


def _asking(call: Call, fields: Fields) -> tuple[Service, Options]:
    named = (_language(fields.text(f"{side}LangCode")) for side in ("src", "trg"))
    return call.asking(fields.text("tokenCode"), fields.text("modelTag").strip('"'), *named)


def with_tags(text: str) -> str:
    """Trados writes tags as words, with a space of its own on each side."""
    numbers, opened = count(1), list[int]()

    def tag(word: "regex.Match[str]") -> str:
        if word[1] == "TAGPAIREND":
            return short_tag(Kind.CLOSE, opened.pop() if opened else next(numbers))
        if word[1] == "PLACEHOLDER":
            return short_tag(Kind.STANDALONE, next(numbers))
        opened.append(next(numbers))
        return short_tag(Kind.OPEN, opened[-1])

    return _WORD.sub(tag, text)


def with_words(text: str) -> str:
    """Trados finds them only as whole words, and keeps most spaces around them."""

    def word(tag: "regex.Match[str]") -> str:
        before = " " * bool(regex.match(r"\w", text[max(tag.start() - 1, 0) : tag.start()]))
        after = " " * bool(regex.match(rf"\w|{_TAG.pattern}", text[tag.end() : tag.end() + 9]))
        return before + _WORDS[tag[1]] + after

    return _TAG.sub(word, text)


@dialect.route("GET POST", *_paths("TranslateJson", "TranslatePost"))
async def translate(call: Call) -> dict[str, Any]:
    fields = await call.fields()
    (service, options), text = _asking(call, fields), fields.text("input")
    if not options.source_language:
        source, _ = await service.detect_language(_WORD.sub(" ", text), options)
        options = replace(options, source_language=source)
    result = await service.translate(options, Item(tagged := with_tags(text)))
    target = with_words(result.target) if tagged != text else result.target
    findings = list(map(asdict, result.findings))
    return {"translation": target, "Translation": target, "findings": findings}


@dialect.route("POST", *_paths("PreOrderBatch"))
async def prefetch(call: Call) -> Response:
    (service, options), texts = _asking(call, call.query()), await call.json()
    if not isinstance(texts, list):
        raise InputError("the body must be a list of texts")
    items = [Item(with_tags(text)) for text in Fields({"input": texts}).texts("input")]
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
