"""Document jobs. They belong to the server, so they outlive a reload, and never touch the disk."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from starlette.responses import Response

from termwise.api.failures import described
from termwise.api.http.calls import Call, Dialect, Site
from termwise.api.web.asking import download, options_of
from termwise.base.errors import NotFoundError, OverloadError
from termwise.documents import output, report
from termwise.documents.result import Progress, TranslatedDocument, as_tmx
from termwise.engines.base import Priority
from termwise.formats.source import LARGEST_WHOLE_FILE, SourceFile
from termwise.service import documents

dialect = Dialect("error")

_MOST_JOBS = 100


@dataclass
class _Job:
    name: str
    profile: str
    task: asyncio.Task[None] = field(init=False)
    started: float = field(default_factory=time.monotonic)
    done: int = 0
    total: int = 0
    result: TranslatedDocument | None = None
    error: str = ""

    def on_progress(self, progress: Progress) -> None:
        self.done, self.total = progress.done, progress.total

    def described(self) -> dict[str, Any]:
        own = {"name": self.name, "profile": self.profile, "done": self.done, "total": self.total}
        if result := self.result:
            name = output.default_path(Path(self.name), result.languages.target).name
            counts = {"segments": len(result.rows), "flawed": result.flawed, "kept": result.kept}
            return own | counts | {"state": "done", "output": name}
        if self.task.done():
            return own | {"state": "failed" if self.error else "cancelled", "error": self.error}
        pace = (time.monotonic() - self.started) / self.done if self.done else 0
        return own | {"state": "running", "seconds_left": pace * (self.total - self.done)}


_jobs: WeakKeyDictionary[Site, dict[str, _Job]] = WeakKeyDictionary()


def forget_profile(site: Site, profile: str) -> None:
    jobs = _jobs.get(site, {})
    for id_ in [id_ for id_, job in jobs.items() if job.profile == profile]:
        jobs.pop(id_).task.cancel()


def _visible(call: Call) -> dict[str, _Job]:
    caller, jobs = call.bearer(), _jobs.setdefault(call.site, {})
    for profile in {job.profile for job in jobs.values()} - {""}:
        if not call.service.store.has_profile(profile):
            forget_profile(call.site, profile)
    return {id_: job for id_, job in jobs.items() if caller.sees(job.profile)}


def _job(call: Call) -> _Job:
    if job := _visible(call).get(call.request.path_params["id"]):
        return job
    raise NotFoundError("the server no longer has this job")


@dialect.route("POST", "/api/documents")
async def start(call: Call) -> None:
    options = replace(options_of(call), priority=Priority.DOCUMENT)
    name, jobs = call.query().required("name"), _jobs.setdefault(call.site, {})
    if len(jobs) >= _MOST_JOBS:
        raise OverloadError(f"the server holds {_MOST_JOBS} documents; remove some that are done")
    file = SourceFile.of(await call.body(LARGEST_WHOLE_FILE), name)
    job = _Job(name, call.service.jobs.resolved(options).profile)

    async def run() -> None:
        try:
            job.result = await documents.translate_file(
                call.service, options, file, on_progress=job.on_progress
            )
        except Exception as error:
            job.error = described(error).message

    job.task = asyncio.create_task(run())
    jobs[secrets.token_hex(8)] = job


@dialect.route("GET", "/api/documents")
async def list_jobs(call: Call) -> list[dict[str, Any]]:
    return [{"id": id_, **job.described()} for id_, job in reversed(_visible(call).items())]


@dialect.route("DELETE", "/api/documents/{id}")
async def cancel_or_remove(call: Call) -> None:
    if (job := _job(call)).task.cancel():
        await asyncio.wait([job.task])
    else:
        del _jobs[call.site][call.request.path_params["id"]]


@dialect.route("GET", "/api/documents/{id}/{part}")
async def fetch(call: Call) -> Response:
    job, part = _job(call), call.request.path_params["part"]
    if not (result := job.result):
        raise NotFoundError("this job has no result")
    if part == "report":
        section = report.Section(job.name, result.languages, result.rows)
        return download(await asyncio.to_thread(report.render, [section]))
    if part == "tmx":
        return download(await asyncio.to_thread(as_tmx, result.rows, result.languages))
    return download(result.data)
