"""Searching, correcting and exporting a profile's terms, and reviewing mined ones."""

import asyncio
from dataclasses import asdict
from typing import Any

from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.api.web.asking import download, options_of
from termwise.base.errors import InputError
from termwise.service.terminology import Terminology
from termwise.text.concept import Status, TermPair

dialect = Dialect("error")

_PAGE = 100


async def _terminology(call: Call) -> Terminology:
    return await Terminology.of(call.service, options_of(call))


def _pair(fields: Fields) -> TermPair:
    if (status := fields.text("status") or Status.ADMITTED) not in tuple(Status):
        raise InputError(f"unknown status {status!r}")
    details = map(fields.text, ("part_of_speech", "definition"))
    return TermPair(fields.text("source"), fields.text("target"), Status(status), *details)


@dialect.route("GET", "/api/terms")
async def search(call: Call) -> dict[str, Any]:
    terminology = await _terminology(call)
    found = await asyncio.to_thread(terminology.search, call.query().text("q").strip(), _PAGE + 1)
    rows = [asdict(pair) | {"file": name} for pair, name in found[:_PAGE]]
    return {"terms": rows, "has_more": len(found) > _PAGE}


@dialect.route("POST", "/api/terms")
async def change(call: Call) -> None:
    call.bearer().check_unlimited()
    fields = await call.fields()
    added, removed = (list(map(_pair, fields.objects(name))) for name in ("added", "removed"))
    (await _terminology(call)).change(added, removed)


@dialect.route("GET", "/api/terms.tbx")
async def export(call: Call) -> Response:
    return download(await asyncio.to_thread((await _terminology(call)).as_tbx))


@dialect.route("GET", "/api/mined")
async def mined(call: Call) -> dict[str, Any]:
    terminology = await _terminology(call)
    found = await asyncio.to_thread(terminology.to_review, _PAGE)
    return {"pairs": list(map(asdict, found)), "is_mining": terminology.is_mining}
