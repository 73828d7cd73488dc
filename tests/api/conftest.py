"""Real Chromium. The server has a scripted engine, unless a test asks for `real_server`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from support import Served
from termwise import Client


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def site(request):
    if "real_server" in request.fixturenames:
        return request.getfixturevalue("real_server")
    servers = request.getfixturevalue("serve")()
    return Served(None, servers.grpc.address, servers.http.url)


@pytest.fixture
def client(site):
    with Client(site.address) as client:
        yield client


@pytest.fixture
def page(browser, site):
    context = browser.new_context(
        base_url=site.url, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors, urls = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    images = page.locator("main img").count()
    context.close()
    assert (errors, images) == ([], 0)
    assert all(url.startswith("http://127.0.0.1:") for url in urls)
