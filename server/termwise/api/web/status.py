"""The state of the model, and what the page needs to start."""

from dataclasses import asdict
from typing import Any

from termwise.api.http.calls import Call, Dialect
from termwise.api.http.texts import offered_languages
from termwise.engines.models import library
from termwise.formats.registry import SUFFIXES
from termwise.text import languages

dialect = Dialect("error")


@dialect.route("GET", "/api/start")
async def start(call: Call) -> dict[str, Any]:
    caller, service = call.bearer(), call.service
    defaults = service.jobs.defaults
    return {
        "profiles": [asdict(p) for p in service.store.profiles() if caller.sees(p.name)],
        "is_limited": bool(caller.profiles),
        "demands_token": call.site.access.demands_token,
        "grpc_port": call.site.grpc_address.rpartition(":")[2],
        "languages": {tag: languages.english_name(tag) for tag in offered_languages()},
        "suffixes": list(SUFFIXES),
        "defaults": {}
        if caller.profiles
        else {
            "profile": defaults.profile,
            "source_language": defaults.source_language,
            "target_language": defaults.target_language,
        },
    }


@dialect.route("GET", "/api/status")
async def status(call: Call) -> dict[str, Any]:
    call.bearer()
    chosen, admission = call.service.selected, call.service.admission
    engine = admission.live_engine
    waiting = "loading" if chosen else "downloading"
    return {
        "state": "ready" if engine else "failed" if admission.failure else waiting,
        "failure": admission.failure,
        "model": chosen.model.name if chosen else "",
        "notice": chosen.notice if chosen else "",
        "engine": engine.name if engine else "",
        "downloaded": 0 if chosen else library.bytes_in_download(),
    }
