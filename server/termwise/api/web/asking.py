"""What the page's calls share. They are the page's own, and no API for other programs."""

from starlette.responses import Response

from termwise.api.http.calls import Call
from termwise.service.requests import Options
from termwise.service.service import Service


def asking(call: Call) -> tuple[Service, Options]:
    return call.asking(None, *map(call.query().text, ("profile", "from", "to")))


def download(data: bytes) -> Response:
    """The page names the file, so no user's text enters a header."""
    headers = {"Content-Disposition": "attachment"}
    return Response(data, media_type="application/octet-stream", headers=headers)
