"""OPUS-CAT's API, for its Trados, memoQ and Wordfast clients. A model tag is a profile."""

from dataclasses import asdict, replace
from itertools import count
from typing import Any

import regex
from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.api.http.texts import offered_languages
from termwise.base.errors import InputError
from termwise.service.detection import detect
from termwise.service.requests import Options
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


def _options(call: Call, fields: Fields) -> Options:
    caller = call.site.access.caller(fields.text("tokenCode"))
    return replace(
        call.options(caller, fields.text("modelTag").strip('"')),
        source_language=_language(fields.text("srcLangCode")),
        target_language=_language(fields.text("trgLangCode")),
    )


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
    options, text = _options(call, fields), fields.text("input")
    if not options.source_language:
        known = call.service.jobs.resolved(options)
        source, _ = detect(_WORD.sub(" ", text), known.source_language, known.target_language)
        options = replace(options, source_language=source)
    result = await call.service.translate(options, Item(tagged := with_tags(text)))
    target = with_words(result.target) if tagged != text else result.target
    findings = list(map(asdict, result.findings))
    return {"translation": target, "Translation": target, "findings": findings}


@dialect.route("POST", *_paths("PreOrderBatch"))
async def prefetch(call: Call) -> Response:
    options, texts = _options(call, call.query()), await call.json()
    if not isinstance(texts, list):
        raise InputError("the body must be a list of texts")
    call.service.languages(options)
    items = [Item(with_tags(text)) for text in Fields({"input": texts}).texts("input")]
    call.service.prefetch(options, items)
    return Response()


@dialect.route("GET", *_paths("ListSupportedLanguagePairs"))
async def language_pairs(call: Call) -> list[str]:
    call.site.access.caller(call.query().text("tokenCode"))
    tags = offered_languages()
    return [f"{source}-{target}" for source in tags for target in tags if source != target]


@dialect.route("GET", *_paths("GetLanguagePairModelTags"))
async def model_tags(call: Call) -> list[str]:
    fields = call.query()
    caller = call.site.access.caller(fields.text("tokenCode"))
    asked = [languages.parse(_language(fields.required(f"{s}LangCode"))) for s in ("src", "trg")]
    return [
        profile.name
        for profile in call.service.store.profiles()
        if caller.sees(profile.name)
        and all(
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
    call.site.access.caller(fields.text("tokenCode"))
    try:
        job = await call.service.job(_options(call, fields))
    except InputError as error:
        return f"Termwise cannot translate this: {error}."
    state = "is ready" if call.service.admission.live_engine else "is loading its model"
    return f"Termwise {state}, with {sum(len(t.pairs) for t in job.termbases):,} term pairs."
