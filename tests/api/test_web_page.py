"""The web page in real Chromium, against `termwise serve` with the 135M model."""

import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from support import EXAMPLES, serving, tmx
from termwise import Client

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def client(real_server):
    with Client(real_server.address) as client:
        yield client


@pytest.fixture
def page(browser, real_server):
    context = browser.new_context(
        base_url=real_server.url, permissions=["clipboard-read", "clipboard-write"]
    )
    page, errors, urls = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    assert page.locator("main img").count() == 0
    context.close()
    assert not errors and all(url.startswith("http://127.0.0.1:") for url in urls)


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


def test_a_profile_is_made_filled_corrected_exported_and_deleted(page, client, write):
    page.goto("/#profile")
    page.get_by_label("Profile", exact=True).select_option("")
    expect(page.get_by_label("Profile", exact=True)).to_be_focused()
    page.get_by_label("Name").fill("Acme")
    page.keyboard.press("Tab")
    page.keyboard.type("en")
    page.keyboard.press("Tab")
    page.keyboard.type("es\n")
    expect(page.get_by_text("No terms yet")).to_be_visible()
    sheet = write("more.csv", f"en,es,definition\nshaft,eje,{MARKUP}\nlonely,,\n")
    files = [EXAMPLES / "pumps.tbx", EXAMPLES / "pumps.tmx", sheet, write("bad.tbx", "<martif><")]
    page.get_by_label("Add termbases and memories").set_input_files(files)
    expect(page.get_by_text("bad.tbx, line 1: malformed XML")).to_be_visible()
    expect(row(page, "pumps.tmx")).to_contain_text("Memory")
    expect(row(page, "1 term pair")).to_contain_text("1 left out")
    expect(row(page, "1 term pair")).to_contain_text('Column B ("es") holds the Spanish terms.')
    expect(row(page, "eje")).to_contain_text(MARKUP)
    page.get_by_label("Search terms").fill("RODETE")
    expect(row(page, "eje")).to_have_count(0)
    press(page, "Edit")
    page.get_by_label("Target term").fill("rotor")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No term matches")).to_be_visible()
    (term,) = client.look_up_terms("the impellers", profile="Acme")
    assert [(p.target, p.status) for p in term.pairs] == [
        ("rotor", "preferred"),
        ("impulsor", "forbidden"),
    ]
    exported = write("out.tbx", downloaded(page, "Export TBX")[1])
    asked = ("a FlowGuard impeller and shaft", "en", "es")
    found = client.look_up_terms(*asked, termbases=exported)
    assert found == client.look_up_terms(*asked, profile="Acme") and len(found) == 3
    press(page, "Delete")
    expect(page.get_by_role("heading", name="Acme")).to_have_count(0)
    assert "Acme" not in [profile.name for profile in client.profiles()]


def test_a_segment_is_tried_corrected_and_confirmed(page, client, write):
    terms = write("t.csv", f"es,en,definition\ncasa,home,{MARKUP}\n")
    name = open_profile(page, client, "translate", termbases=terms)
    page.get_by_label("Source").fill("😀 La casa es grande.")
    with page.expect_response("**/api/translate*"):
        page.keyboard.press("Control+Enter")
    expect(page.locator("mark")).to_have_text(["casa", "home"])
    expect(row(page, "home")).to_contain_text(MARKUP)
    expect(page.locator("section", has_text="without hints")).to_contain_text("house")
    page.get_by_label("Your translation").fill("😀 The home is vast.")
    press(page, "Confirm into the memory")
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    assert b"vast" in client.export_memory(profile=name)
    press(page, "Translate")
    expect(page.get_by_text("Memory match, 100%")).to_be_visible()
    expect(page.locator("#target")).to_have_text("😀 The home is vast.")


def test_a_match_shows_its_origin_and_its_findings_severity(page, client, write):
    unit = ("Wait 5 minutes.", "5 Minuten warten.", ' creationid="anna">')
    memory = write("m.tmx", tmx(unit, (unit[0], "5 Minuten ruhen.", unit[2])))
    open_profile(page, client, "translate", ("en", "de"), memories=memory)
    page.get_by_label("Source").fill("Wait 7 minutes.")
    press(page, "Translate")
    expect(page.get_by_text("adapted from the memory")).to_contain_text("anna")
    expect(page.locator(".badge.warning")).to_have_text("warning: memory-ambiguous")


def test_checks_are_switched_and_an_edit_is_undone(page, client, write):
    terms = write("t.csv", "es,en,status\neje,shaft,\n,thingy,forbidden\n")
    name = open_profile(page, client, "profile", termbases=terms, style="Be brief.")
    page.get_by_text("Checks", exact=True).click()
    page.get_by_label("A URL or an e-mail").uncheck()
    page.get_by_label("Also check the meaning").check()
    press(page, "Save")
    expect(page.get_by_text("Checks (1 switched off)")).to_be_visible()
    saved = client.profile(name)
    assert (saved.ignore, saved.meaning, saved.style) == (("urls",), True, "Be brief.")
    row(page, "thingy").get_by_role("button", name="Edit").click()
    press(page, "Remove term")
    page.get_by_text("Your edits (1)").click()
    assert client.search_terms("thingy", profile=name) == []
    press(page, "Undo")
    expect(row(page, "thingy").get_by_role("button", name="Edit")).to_be_visible()


def test_the_translation_streams_in(page, client):
    open_profile(page, client, "translate")
    page.get_by_label("Source").fill("El perro come pan y bebe agua en la casa grande del pueblo.")
    page.evaluate("""() => {
        window.previews = new Set();
        new MutationObserver(() => previews.add(document.querySelector(".previewing")?.textContent))
            .observe(document.body, { subtree: true, childList: true });
    }""")
    press(page, "Translate")
    expect(page.get_by_text("by the model")).to_be_visible()
    assert page.evaluate("previews.size") > 3


def test_right_to_left_text_runs_right_to_left(page, client, write):
    open_profile(page, client, "profile", ("ar", "ja"), termbases=write("t.csv", "صمام,バルブ\n"))
    expect(page.get_by_text("صمام")).to_have_css("direction", "rtl")
    expect(page.get_by_text("バルブ")).to_have_attribute("lang", "ja")


def test_documents_outlive_a_reload_and_can_be_cancelled(page, client, write):
    open_profile(page, client, "documents")
    long = write("long.txt", "\n".join(f"El perro número {n} come pan." for n in range(5000)))
    page.get_by_label("Add documents").set_input_files(long)
    expect(page.get_by_text("of 5,000 segments")).to_be_visible()
    page.reload()
    press(page, "Cancel")
    expect(page.get_by_text("cancelled")).to_be_visible()
    press(page, "Remove")
    page.get_by_label("Add documents").set_input_files(
        [write("a.md", "# La casa\n"), write("b.pdf", "")]
    )
    expect(page.get_by_text(".pdf files are not supported")).to_be_visible()
    name, data = downloaded(page, "Download")
    assert name == "a.en.md" and data.startswith(b"# ") and b"house" in data.lower()
    assert b"La casa" in downloaded(page, "Report")[1] and b"MT!" in downloaded(page, "TMX")[1]


def test_mined_pairs_are_accepted_forbidden_and_discarded(page, client, write):
    words = {
        "pump": "Pumpe",
        "valve": "Ventil",
        "shaft": "Welle",
        "gasket": "Dichtung",
        "pipe": "Rohr",
    }
    units = [(f"{a} and {b}", f"{words[a]} und {words[b]}") for a in words for b in words if a != b]
    name = open_profile(page, client, "mining", ("en", "de"), memories=write("m.tmx", tmx(*units)))
    for word, verdict in (("pump", "Accept"), ("valve", "Forbid"), ("shaft", "Discard")):
        own = page.get_by_role("row").filter(has=page.get_by_text(word, exact=True))
        own.get_by_role("button", name=verdict).click()
        expect(own).to_have_count(0)
    found = client.look_up_terms("pump valve shaft pipe", profile=name)
    assert [(t.target, t.status) for t in found] == [
        ("Pumpe", "admitted"),
        ("Ventil", "forbidden"),
        ("Rohr", "hint"),
    ]


def test_candidates_from_monolingual_text_are_reviewed_too(page, client, write):
    hints = write("c.csv", "es,en,status,score,definition\nrodete,impeller,hint,0.7,An impeller.\n")
    name = open_profile(page, client, "mining", termbases=hints)
    expect(row(page, "rodete")).to_contain_text("An impeller.")
    press(page, "Accept")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert client.look_up_terms("rodete", profile=name)[0].status == "admitted"


def test_one_profiles_pairs_are_gone_before_anothers_have_come(page, client, write):
    client.save_profile("other", "es", "en")
    hints = write("c.csv", "es,en,status,score,definition\neje,shaft,hint,0.7,A shaft.\n")
    name = open_profile(page, client, "mining", termbases=hints)
    assert [file.name for file in client.profile(name).files.termbases] == ["c.csv"]
    expect(row(page, "eje")).to_be_visible()
    page.route("**/api/mined*", lambda _: None)
    page.get_by_label("Profile", exact=True).select_option("other")
    expect(row(page, "eje")).to_have_count(0)


def test_status_has_settings_to_copy(page, client, real_server):
    open_profile(page, client, "status")
    expect(page.locator("section", has_text="Model").first).to_contain_text("smollm2")
    row(page, "Address").first.get_by_role("button").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == real_server.address


def test_a_token_is_asked_for_and_a_lost_server_is_told(page, tmp_path, monkeypatch):
    monkeypatch.setenv("TERMWISE_TOKEN", "sesame")
    with serving(tmp_path) as server:
        page.goto(server.url)
        page.get_by_label("Token").fill("sesame")
        press(page, "Sign in")
        expect(page.get_by_label("Source")).to_be_visible()
    expect(page.locator("#state")).to_have_text("No server")
