"""The files and routes of the page."""

import mimetypes
from pathlib import Path

from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from termwise.api.http.calls import Site
from termwise.api.web import jobs, profiles, translating


def routes(site: Site) -> list[BaseRoute]:
    # Python takes these from Windows' registry, where programs often set them wrongly.
    for suffix, kind in ((".js", "javascript"), (".css", "css"), (".html", "html")):
        mimetypes.add_type(f"text/{kind}", suffix)
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    own = (route for part in (profiles, translating, jobs) for route in part.dialect.routes(site))
    return [*own, Mount("/", files)]
