"""Stored jobs and their review."""

from io import BytesIO

import msgspec
from starlette.responses import Response

from termwise.api.http.calls import Call, Dialect, Fields
from termwise.api.web.asking import asking, download
from termwise.checks.finding import Finding
from termwise.documents.segments import SegmentEdit
from termwise.formats.source import LARGEST_WHOLE_FILE, SourceFile
from termwise.service.service import Service

dialect = Dialect("error")


_UNITS = 50


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def _job(call: Call) -> tuple[Service, str]:
    return call.service(), call.request.path_params["job_id"]


@dialect.route("POST", "/api/documents")
async def start(call: Call) -> Response:
    (service, options), afresh = asking(call), bool(call.query().text("retranslate"))
    file = SourceFile.of(await call.body(LARGEST_WHOLE_FILE), call.query().required("name"))
    return _json(await service.start_job(options, file, afresh))


@dialect.route("POST", "/api/analysis")
async def analyse(call: Call) -> Response:
    """The body is the files, one after the other."""
    (service, options), query = asking(call), call.query()
    body = BytesIO(await call.body(LARGEST_WHOLE_FILE))
    sizes = Fields({"sizes": query.texts("sizes")}).decoded("sizes", list[int])
    named = zip(query.texts("names"), sizes, strict=False)
    files = [SourceFile.of(body.read(min(size, LARGEST_WHOLE_FILE)), name) for name, size in named]
    return _json(await service.analyse(options, files))


@dialect.route("GET", "/api/documents")
async def listed(call: Call) -> Response:
    return _json(await call.service().list_jobs())


@dialect.route("DELETE", "/api/documents/{job_id}")
async def remove(call: Call) -> None:
    await Service.remove_job(*_job(call))


@dialect.route("POST", "/api/documents/{job_id}/stop")
async def stop(call: Call) -> None:
    await Service.stop_job(*_job(call))


@dialect.route("POST", "/api/documents/{job_id}/resume")
async def resume(call: Call) -> None:
    await Service.resume_job(*_job(call))


@dialect.route("POST", "/api/documents/{job_id}/recheck")
async def recheck(call: Call) -> None:
    await Service.recheck_job(*_job(call))


@dialect.route("GET", "/api/documents/{job_id}/segments")
async def segments(call: Call) -> Response:
    """The job first: if it is done, the segments that follow are all there."""
    job, since = await Service.get_job(*_job(call)), call.query().decoded("since", int)
    return _json({"job": job, "segments": await Service.list_segments(*_job(call), since)})


@dialect.route("POST", "/api/documents/{job_id}/segments")
async def edit(call: Call) -> Response:
    job = _job(call)
    edits = (await call.fields()).decoded("edits", list[SegmentEdit])
    return _json((await Service.edit_segments(*job, edits))._asdict())


@dialect.route("POST", "/api/documents/{job_id}/replace")
async def replace_text(call: Call) -> Response:
    job = _job(call)
    fields = await call.fields()
    texts = fields.text("find"), fields.text("replacement")
    where = fields.decoded("match_case", bool), fields.decoded("numbers", list[int])
    return _json((await Service.replace_text(*job, *texts, *where))._asdict())


@dialect.route("POST", "/api/documents/{job_id}/dismiss")
async def dismiss(call: Call) -> Response:
    job = _job(call)
    fields = await call.fields()
    which = fields.decoded("number", int), fields.decoded("finding", Finding)
    return _json((await Service.dismiss_finding(*job, *which))._asdict())


@dialect.route("POST", "/api/documents/{job_id}/undo")
async def undo(call: Call) -> Response:
    job = _job(call)
    step = (await call.fields()).decoded("step", int)
    return _json((await Service.undo_step(*job, step))._asdict())


@dialect.route("GET", "/api/documents/{job_id}/{part}")
async def job_file(call: Call) -> Response:
    return download(await Service.get_job_file(*_job(call), call.request.path_params["part"]))


@dialect.route("GET", "/api/matches")
async def matches(call: Call) -> Response:
    found = await Service.search_memory(*asking(call), call.query().text("q"), _UNITS)
    return _json([{"score": int(score), **unit._asdict()} for score, unit in found])


@dialect.route("GET", "/api/concordance")
async def concordance(call: Call) -> Response:
    found = await Service.search_concordance(*asking(call), call.query().text("q"), _UNITS)
    return _json([unit._asdict() for unit in found])
