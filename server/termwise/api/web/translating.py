"""The model's state, trying and confirming a segment, and document jobs."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from starlette.responses import Response, StreamingResponse

from termwise.api.http.calls import Call, Dialect
from termwise.api.web.asking import asking
from termwise.base.concurrency import with_updates
from termwise.base.errors import told
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.translation.item import Item
from termwise.translation.result import Translation

dialect = Dialect("error")

_LEAST_MATCH = 50


@dialect.route("GET", "/api/status")
async def status(call: Call) -> dict[str, Any]:
    return call.service().model_state()._asdict()


@dialect.route("POST", "/api/status")
async def load_again(call: Call) -> None:
    await call.service().get_model()


@dialect.route("POST", "/api/translate")
async def translate(call: Call) -> Response:
    """JSON Lines: the memory's match, the answer as it grows, the result, and one without hints."""
    (service, options), item = asking(call), Item((await call.fields()).required("text"))
    await service.look_up_terms(options, item)

    async def lines() -> AsyncIterator[str]:
        try:
            async for event in _events(service, options, item):
                yield json.dumps(event) + "\n"
        except Exception as error:
            yield json.dumps({"error": told(error, names_flags=False)}) + "\n"

    return StreamingResponse(lines(), media_type="application/jsonl")


async def _events(service: Service, options: Options, item: Item) -> AsyncIterator[dict[str, Any]]:
    for score, unit in await service.search_memory(options, item.text, 1):
        if score >= _LEAST_MATCH:
            yield {
                "match": {"score": int(score), **unit._asdict(), "context": asdict(unit.context)}
            }
    updates: AsyncGenerator[str | Translation] = with_updates(
        partial(service.translate, options, item)
    )
    async with aclosing(updates):
        async for update in updates:
            yield {"preview": update} if isinstance(update, str) else {"result": update.as_json()}
    yield {"plain": (await service.translate(replace(options, is_bare=True), item)).target}


@dialect.route("POST", "/api/confirm")
async def confirm(call: Call) -> None:
    (service, options), fields = asking(call), await call.fields()
    await service.confirm(options, fields.text("source"), fields.text("target"))
