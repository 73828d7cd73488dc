"""Profiles, with their files and terms."""

from dataclasses import asdict
from typing import Any

from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.api.web.asking import asking, download
from termwise.base.errors import InputError
from termwise.formats.registry import SUFFIXES
from termwise.service.service import Service
from termwise.store.edits import EditKind
from termwise.store.profile import Profile
from termwise.text import languages
from termwise.text.concept import Status, TermPair

dialect = Dialect("error")

_PAGE = 100


@dialect.route("GET", "/api/start")
async def start(call: Call) -> dict[str, Any]:
    service = call.service()
    return {
        "profiles": list(map(asdict, await service.list_profiles())),
        "is_limited": service.is_limited,
        "demands_token": call.site.access.demands_token,
        "grpc_port": call.site.grpc_address.rpartition(":")[2],
        "languages": {tag: languages.english_name(tag) for tag in service.offered_languages()},
        "checks": service.offered_checks(),
        "suffixes": list(SUFFIXES),
        "defaults": {
            key: getattr(service.defaults, key)
            for key in ("profile", "source_language", "target_language")
        },
    }


@dialect.route("POST PUT", "/api/profile")
async def save(call: Call) -> dict[str, Any]:
    """POST creates, and PUT changes."""
    service, fields = call.service(), await call.fields()
    old = Profile(fields.required("name").strip())
    if call.request.method == "PUT":
        old = await service.get_profile(fields.text("name"))
    elif any(profile.name == old.name for profile in await service.list_profiles()):
        raise InputError(f"there is a profile named {old.name!r} already")
    source, target = map(fields.required, ("source_language", "target_language"))
    settings: dict[str, Any] = {
        "formality": fields.text("formality"),
        "style": fields.text("style"),
        "ignore": tuple(fields.texts("ignore")),
        "meaning": fields.values.get("meaning") is True,
    }
    named = [key for key in settings if key in fields.values]
    return asdict(
        await service.change_profile(Profile(old.name, source, target, **settings), named)
    )


@dialect.route("DELETE", "/api/profile")
async def delete(call: Call) -> None:
    await call.service().delete_profile(call.query().text("profile"))


@dialect.route("GET", "/api/files")
async def files(call: Call) -> list[dict[str, Any]]:
    return list(map(asdict, await Service.describe_files(*asking(call))))


@dialect.route("POST", "/api/files")
async def add_file(call: Call) -> None:
    (service, options), query = asking(call), call.query()
    await service.add_file(
        options, query.required("name"), query.text("role"), call.request.stream()
    )


@dialect.route("DELETE", "/api/files")
async def remove_file(call: Call) -> None:
    await call.service().remove_file(call.query().text("profile"), call.query().required("sha256"))


@dialect.route("GET", "/api/confirmed.tmx")
async def confirmed(call: Call) -> Response:
    return download(await Service.export_memory(*asking(call)))


def _pair(fields: Fields) -> TermPair:
    if (status := fields.text("status") or Status.ADMITTED) not in tuple(Status):
        raise InputError(f"unknown status {status!r}")
    details = fields.text("part_of_speech"), fields.text("definition")
    return TermPair(fields.text("source"), fields.text("target"), Status(status), *details)


@dialect.route("GET", "/api/terms")
async def search_terms(call: Call) -> dict[str, Any]:
    found = await Service.search_terms(*asking(call), call.query().text("q").strip(), _PAGE + 1)
    rows = [asdict(pair) | {"file": name} for pair, name in found[:_PAGE]]
    return {"terms": rows, "has_more": len(found) > _PAGE}


@dialect.route("POST", "/api/terms")
async def change_terms(call: Call) -> None:
    (service, options), fields = asking(call), await call.fields()
    await service.change_terms(options, *(list(map(_pair, fields.objects(k))) for k in EditKind))


@dialect.route("GET", "/api/edits")
async def list_edits(call: Call) -> list[dict[str, Any]]:
    edits = await Service.list_edits(*asking(call))
    return [{"id": id_, "kind": kind, **asdict(pair)} for id_, kind, pair in edits]


@dialect.route("DELETE", "/api/edits")
async def undo_edit(call: Call) -> None:
    (service, options), number = asking(call), call.query().required("id")
    if not number.isdecimal():
        raise InputError("id must be a number")
    await service.undo_edits(options, [int(number[:20])])


@dialect.route("GET", "/api/terms.tbx")
async def export_terms(call: Call) -> Response:
    return download(await Service.export_terms(*asking(call)))


@dialect.route("GET", "/api/mined")
async def mined(call: Call) -> dict[str, Any]:
    pairs, is_mining = await Service.list_candidates(*asking(call), _PAGE)
    return {"pairs": [pair._asdict() for pair in pairs], "is_mining": is_mining}
