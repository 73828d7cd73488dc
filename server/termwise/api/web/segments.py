"""Trying one segment, and confirming it."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from starlette.responses import Response, StreamingResponse

from termwise.api.failures import described
from termwise.api.http.calls import Call, Dialect
from termwise.api.web.asking import options_of
from termwise.base.concurrency import with_updates
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.store.units import Unit
from termwise.translation.item import Item
from termwise.translation.masking import blank_tags
from termwise.translation.result import Translation

dialect = Dialect("error")

_LEAST_MATCH = 50


@dialect.route("POST", "/api/translate")
async def translate(call: Call) -> Response:
    """JSON Lines: the memory's match, the answer as it grows, the result, and one without hints."""
    options, item = options_of(call), Item((await call.fields()).required("text"))
    await call.service.look_up_terms(options, item)

    async def lines() -> AsyncIterator[str]:
        try:
            async for event in _events(call.service, options, item):
                yield json.dumps(event) + "\n"
        except Exception as error:
            yield json.dumps({"error": described(error).message}) + "\n"

    return StreamingResponse(lines(), media_type="application/jsonl")


async def _events(service: Service, options: Options, item: Item) -> AsyncIterator[dict[str, Any]]:
    memories = (await service.job(options)).memories
    matches = (match for memory in memories for match in memory.search(item.text)[:1])
    best = max(matches, key=lambda match: match.score, default=None)
    if best and best.score >= _LEAST_MATCH:
        yield {"match": {"score": int(best.score), **best.unit._asdict()}}
    work = partial(service.translate, options, item)
    updates: AsyncGenerator[str | Translation, None] = with_updates(work)
    async with aclosing(updates):
        async for update in updates:
            if isinstance(update, str):
                yield {"preview": " ".join(blank_tags(update).split())}
            else:
                yield {"result": asdict(update)}
    yield {"plain": (await service.translate(replace(options, is_bare=True), item)).target}


@dialect.route("POST", "/api/confirm")
async def confirm(call: Call) -> None:
    fields = await call.fields()
    await call.service.confirm(options_of(call), Unit(fields.text("source"), fields.text("target")))
