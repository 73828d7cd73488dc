"""Steps on the web page."""

import uuid

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
MARKUP = "<img src=x onerror=alert(1)>"


def open_profile(page, client, view, languages=("es", "en"), **files):
    name = f"{MARKUP} {uuid.uuid4().hex[:6]}"
    client.save_profile(name, *languages, **files)
    page.goto(f"/#{view}")
    page.get_by_label("Profile", exact=True).select_option(name)
    expect(page.get_by_label("Profile", exact=True)).to_be_focused()
    return name


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.suggested_filename, download.value.path().read_bytes()


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)
