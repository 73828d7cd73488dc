"""DeepL's glossaries, versions 2 and 3. Their entries are admitted terms."""

import csv
import io
import uuid
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from starlette.responses import JSONResponse, Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.base.errors import InputError, NotFoundError
from termwise.service import limits
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.glossaries import Glossary
from termwise.text.languages import Pair

STATUSES = {401: 403}
dialect = Dialect("message", STATUSES)

_ALL = ("/v2/glossaries", "/v3/glossaries")
_ONE = ("/v2/glossaries/{id}", "/v3/glossaries/{id}")


async def asking(call: Call, fields: Fields) -> tuple[Service, Options]:
    header = call.request.headers.get("authorization", "").partition(" ")[2]
    return await call.asking_by_key(unquote(header) or fields.text("auth_key"))


class _Asked:
    """A request, with the glossaries that its key opens."""

    def __init__(self, call: Call, fields: Fields, service: Service, options: Options) -> None:
        self.fields, self._call = fields, call
        self.glossaries = service.glossaries(options)
        self.is_v2 = call.request.url.path.startswith("/v2")

    @staticmethod
    async def of(call: Call) -> _Asked:
        fields = await call.fields()
        return _Asked(call, fields, *await asking(call, fields))

    def glossary(self) -> Glossary:
        return self.glossaries.get(self._call.request.path_params["id"])

    def named_pair(self, glossary: Glossary) -> Pair:
        if (pair := _pair(self.fields)) not in glossary.entries:
            raise NotFoundError("the glossary has no dictionary for these languages")
        return pair

    def described(self, glossary: Glossary) -> dict[str, Any]:
        dictionaries = [_described(pair, entries) for pair, entries in glossary.entries.items()]
        own = {"glossary_id": glossary.id, "name": glossary.name, "creation_time": glossary.created}
        if self.is_v2:
            return own | {"ready": True} | (dictionaries[0] if dictionaries else {})
        return own | {"dictionaries": dictionaries}


def _pair(fields: Fields) -> Pair:
    return Pair.parse(fields.required("source_lang"), fields.required("target_lang"))


def _described(pair: Pair, entries: dict[str, str]) -> dict[str, Any]:
    return {"source_lang": pair.source, "target_lang": pair.target, "entry_count": len(entries)}


def _entries(fields: Fields) -> dict[str, str]:
    text = fields.required("entries").removeprefix("\ufeff")
    rows = [line.split("\t") for line in text.splitlines()]
    if fields.text("entries_format") == "csv":
        try:
            rows = list(csv.reader(io.StringIO(text, newline="")))
        except csv.Error:
            raise InputError("the entries are not valid CSV") from None
    entries = {}
    for number, row in enumerate(rows, start=1):
        terms = [" ".join(cell.split()) for cell in row[:2]]
        if any(terms) and (len(terms) < 2 or not all(terms)):
            raise InputError(f"entry {number} needs a source and a target")
        if any(terms):
            limits.check_length("a term", max(terms, key=len), limits.LONGEST_TERM)
            entries[terms[0]] = terms[1]
    return entries


def _tsv(entries: dict[str, str]) -> str:
    return "\n".join(f"{source}\t{target}" for source, target in entries.items())


@dialect.route("POST", *_ALL)
async def create(call: Call) -> Response:
    asked = await _Asked.of(call)
    dictionaries = [asked.fields] if asked.is_v2 else asked.fields.objects("dictionaries")
    if not dictionaries:
        raise InputError("dictionaries is missing")
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    entries = {_pair(dictionary): _entries(dictionary) for dictionary in dictionaries}
    glossary = Glossary(str(uuid.uuid4()), asked.fields.required("name"), now, entries)
    asked.glossaries.save(glossary)
    return JSONResponse(asked.described(glossary), 201)


@dialect.route("GET", *_ALL)
async def list_all(call: Call) -> dict[str, Any]:
    asked = await _Asked.of(call)
    shown = [g for g in asked.glossaries.all() if len(g.entries) == 1 or not asked.is_v2]
    return {"glossaries": list(map(asked.described, shown))}


@dialect.route("GET", *_ONE)
async def get(call: Call) -> dict[str, Any]:
    asked = await _Asked.of(call)
    return asked.described(asked.glossary())


@dialect.route("DELETE", *_ONE)
async def delete(call: Call) -> Response:
    asked = await _Asked.of(call)
    asked.glossaries.delete(asked.glossary().id)
    return Response(status_code=204)


@dialect.route("GET", "/v2/glossaries/{id}/entries")
async def entries_v2(call: Call) -> Response:
    first = next(iter((await _Asked.of(call)).glossary().entries.values()), {})
    return Response(_tsv(first), media_type="text/tab-separated-values")


@dialect.route("GET", "/v3/glossaries/{id}/entries")
async def entries_v3(call: Call) -> dict[str, Any]:
    asked = await _Asked.of(call)
    entries = (glossary := asked.glossary()).entries[pair := asked.named_pair(glossary)]
    written = {"entries": _tsv(entries), "entries_format": "tsv"}
    return {"dictionaries": [_described(pair, entries) | written]}


@dialect.route("PATCH", "/v3/glossaries/{id}")
async def update(call: Call) -> dict[str, Any]:
    asked = await _Asked.of(call)
    glossary = asked.glossary()
    glossary.name = asked.fields.text("name") or glossary.name
    for dictionary in asked.fields.objects("dictionaries"):
        glossary.entries.setdefault(_pair(dictionary), {}).update(_entries(dictionary))
    asked.glossaries.save(glossary)
    return asked.described(glossary)


@dialect.route("PUT", "/v3/glossaries/{id}/dictionaries")
async def replace_dictionary(call: Call) -> dict[str, Any]:
    asked = await _Asked.of(call)
    glossary, pair = asked.glossary(), _pair(asked.fields)
    glossary.entries[pair] = _entries(asked.fields)
    asked.glossaries.save(glossary)
    return _described(pair, glossary.entries[pair])


@dialect.route("DELETE", "/v3/glossaries/{id}/dictionaries")
async def delete_dictionary(call: Call) -> Response:
    asked = await _Asked.of(call)
    glossary = asked.glossary()
    del glossary.entries[asked.named_pair(glossary)]
    asked.glossaries.save(glossary)
    return Response(status_code=204)
