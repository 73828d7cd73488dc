"""What the page's calls share. They are the page's own, and no API for other programs."""

from dataclasses import replace

from starlette.responses import Response

from termwise.api.http.calls import Call
from termwise.service.requests import Options


def options_of(call: Call) -> Options:
    query = call.query()
    options = call.options(call.bearer(), query.text("profile"))
    return replace(options, source_language=query.text("from"), target_language=query.text("to"))


def download(data: bytes) -> Response:
    """The page names the file, so no user's text enters a header."""
    headers = {"Content-Disposition": "attachment"}
    return Response(data, media_type="application/octet-stream", headers=headers)
