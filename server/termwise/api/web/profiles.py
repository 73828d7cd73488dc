"""Profiles and their files."""

import asyncio
from dataclasses import asdict, replace
from typing import Any

from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect
from termwise.api.web import documents
from termwise.api.web.asking import download, options_of
from termwise.base.errors import InputError
from termwise.formats.terms import termbases
from termwise.service.service import Service
from termwise.store.profile import File, Files, Profile
from termwise.text.languages import Pair

dialect = Dialect("error")


def _own_profile(call: Call) -> Profile:
    call.bearer().check_unlimited()
    return call.service.store.profile(call.query().text("profile"))


@dialect.route("POST PUT", "/api/profile")
async def save(call: Call) -> dict[str, Any]:
    """POST creates, and PUT changes."""
    call.bearer().check_unlimited()
    fields = await call.fields()
    name = fields.required("name")
    if call.request.method == "PUT":
        old = call.service.store.profile(name)
    elif call.service.store.has_profile(name := name.strip()):
        raise InputError(f"there is a profile named {name!r} already")
    else:
        old = Profile(name)
    new = replace(
        old,
        source_language=fields.required("source_language"),
        target_language=fields.required("target_language"),
        formality=fields.text("formality"),
        style=fields.text("style"),
    )
    return asdict(await call.service.save_profile(new))


@dialect.route("DELETE", "/api/profile")
async def delete(call: Call) -> None:
    name = _own_profile(call).name
    documents.forget_profile(call.site, name)
    call.service.delete_profile(name)


@dialect.route("GET", "/api/files")
async def files(call: Call) -> list[dict[str, Any]]:
    options = call.service.jobs.resolved(options_of(call))
    pair = call.service.languages(options)
    return [
        {"role": role, **asdict(file), **await _what_was_read(call.service, role, file, pair)}
        for role, own in options.files.by_role().items()
        for file in own
    ]


async def _what_was_read(service: Service, role: str, file: File, pair: Pair) -> dict[str, Any]:
    resources = service.jobs.resources
    try:
        if role in ("memories", "drafts"):
            memory = await resources.memory(file, pair, role == "drafts")
            return dict(memory.units.note("counts"))
        termbase = await resources.termbase(file, pair)
    except InputError as error:
        return {"error": str(error)}
    return {
        "pairs": len(termbase.pairs),
        "skipped": termbase.skipped,
        "languages": termbase.offered,
    }


@dialect.route("POST", "/api/files")
async def add_file(call: Call) -> None:
    """One with the name of an earlier file takes its place."""
    name, role = call.query().required("name"), call.query().text("role")
    service = call.service
    _own_profile(call)
    with service.store.new_file(name) as upload:
        async for chunk in call.request.stream():
            upload.write(chunk)
        file = await asyncio.to_thread(upload.commit)
    try:
        if role not in Files().by_role():
            is_memory = await asyncio.to_thread(
                termbases.is_memory, service.jobs.resources.source(file)
            )
            role = "memories" if is_memory else "termbases"
        added, pair = Files(**{role: (file,)}), service.languages(options_of(call))
        if error := (await _what_was_read(service, role, file, pair)).get("error"):
            raise InputError(error)
    except InputError:
        service.store.delete_unnamed([file.sha256])
        raise
    profile = _own_profile(call)  # it may have changed while the file was read
    kept = profile.files.without(lambda own: own.name == name or own.sha256 == file.sha256)
    service.store.save_profile(replace(profile, files=kept + added))


@dialect.route("DELETE", "/api/files")
async def remove_file(call: Call) -> None:
    profile, sha256 = _own_profile(call), call.query().required("sha256")
    kept = profile.files.without(lambda file: file.sha256 == sha256)
    call.service.store.save_profile(replace(profile, files=kept))
    call.service.jobs.resources.forget_deleted()


@dialect.route("GET", "/api/confirmed.tmx")
async def confirmed(call: Call) -> Response:
    pieces = call.service.export_memory(options_of(call))
    return download(await asyncio.to_thread(b"".join, pieces))
