"""The files and routes of the page."""

from pathlib import Path

from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from termwise.api.http.calls import Site
from termwise.api.web import documents, profiles, segments, status, terms


def routes(site: Site) -> list[BaseRoute]:
    parts = (documents, profiles, segments, status, terms)
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    return [*(route for part in parts for route in part.dialect.routes(site)), Mount("/", files)]
