"""The web page in real Chromium."""

import shlex
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from browser_support import MARKUP, downloaded, open_profile, press, row
from jobs_support import settled
from support import EXAMPLES, ROOT, ScriptedEngine, eventually, tmx

pytestmark = pytest.mark.browser


@pytest.fixture
def engine():
    def answer(prompt):
        if "valve" in prompt.question.rpartition("Translate")[2]:
            return "أغلق <g1>الصمام</g1> الآن"
        return "😀 The home is big." if '"home"' in prompt.question else "The house is big."

    return ScriptedEngine(answer)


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
    expect(row(page, "pumps.tmx")).to_contain_text("has en")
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


def test_the_translation_streams_in(page, client, real_server):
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


def test_tags_keep_their_shape_in_right_to_left_text(page, client):
    open_profile(page, client, "translate", ("en", "ar"))
    page.get_by_label("Source").fill("Close the <b>valve</b> now")
    press(page, "Translate")
    for place in (page.locator("#target"), page.get_by_label("Your translation")):
        expect(place).to_have_css("direction", "rtl")
        expect(place.locator(".tag")).to_have_text(["<b>", "</b>"])
        expect(place.locator(".tag").last).to_have_css("direction", "ltr")


def test_a_correction_stays_until_it_is_confirmed_or_discarded(page, client):
    open_profile(page, client, "translate")
    mine = page.get_by_label("Your translation")
    page.get_by_label("Source").fill("La casa.")
    press(page, "Translate")
    mine.fill("Mine.")
    page.get_by_label("Source").fill("Otra casa.")
    press(page, "Translate")
    expect(mine).to_have_text(["The house is big.", "Mine."])
    page.get_by_role("link", name="Documents").click()
    expect(mine).to_have_count(0)
    page.get_by_role("link", name="Translate").click()
    expect(mine).to_have_text(["Mine."])
    press(page, "Discard")
    expect(mine).to_have_count(0)


def test_documents_outlive_a_reload_and_can_be_stopped(page, client, engine, write):
    engine.gate = threading.Event()
    open_profile(page, client, "documents")
    assert ".sdlxliff" in page.get_by_label("Add documents").get_attribute("accept")
    page.get_by_label("Add documents").set_input_files(
        [write("a.md", "# La casa\n\nLa casa\n"), write("b.pdf", "")]
    )
    expect(page.get_by_text(".pdf files are not supported")).to_be_visible()
    page.reload()
    expect(page.get_by_text("0 of 2 segments")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("stopped")).to_be_visible()
    engine.gate.set()
    press(page, "Go on")
    expect(page.locator(".badge.done")).to_be_visible()
    name, data = downloaded(page, "Download")
    assert name == "a.en.md" and data.startswith(b"# The house")
    assert b"La casa" in downloaded(page, "Report")[1] and b"MT!" in downloaded(page, "TMX")[1]


def test_a_removed_job_keeps_its_place_and_can_be_brought_back(page, client, write):
    file = write("a.txt", "La casa")
    older, _ = (settled(client, client.start_job(file, "es", "en")) for _ in range(2))
    page.goto("/#documents")
    remove = page.get_by_role("button", name="Remove")
    place = remove.last.bounding_box()
    remove.first.dblclick(delay=300)
    assert remove.last.bounding_box() == place and remove.count() == 1
    press(page, "Undo")
    press(page, "Remove")
    assert len(client.jobs()) == 2
    page.get_by_role("link", name="Translate").click()
    assert eventually(lambda: page.title() and client.jobs() == [older])


def test_an_upload_names_its_profile_and_stays_with_it(page, client, write):
    client.save_profile("other", "es", "en")
    name, held = open_profile(page, client, "documents"), []
    page.route("**/api/documents?*name=a.txt*", lambda route, _: held.append(route))
    files = [write("a.txt", "La casa"), write("b.txt", "La casa")]
    page.get_by_label("Add documents").set_input_files(files)
    page.get_by_label("Profile", exact=True).select_option("other")
    expect(page.get_by_role("heading", name="Translate with other")).to_be_visible()
    expect(page.locator("#uploads")).to_contain_text(f"b.txt for {name}")
    expect(page.get_by_label("Upload of a.txt")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#uploads")).to_be_empty()
    assert [job.profile for job in client.jobs()] == [name, name]


def test_a_bilingual_file_is_translated_afresh_and_no_error_names_a_flag(page, client, write):
    head = 'msgid ""\nmsgstr "Language: fr\\n"\n\n'
    file = write("a.po", head + 'msgid "La casa"\nmsgstr "La maison"\n')
    page.goto("/#documents")
    add = page.get_by_label("Add documents")
    add.set_input_files(write("a.txt", "La casa"))
    expect(page.get_by_role("alert")).to_contain_text("choose both languages")
    page.get_by_label("From").fill("es")
    page.get_by_label("To", exact=True).fill("en")
    add.set_input_files(file)
    expect(page.get_by_role("alert").last).to_contain_text("translations into fr")
    expect(page.locator("#uploads")).not_to_contain_text("--")
    page.get_by_label("Replace the translations").check()
    add.set_input_files(file)
    expect(page.locator(".badge.done")).to_be_visible()
    assert b"The house" in client.job_file(client.jobs()[0].id)


def test_terms_are_found_without_accents_and_edited_in_a_narrow_window(page, client, write):
    terms = write(
        "t.csv", "en,de,definition\nhousing,Gehäuse,The outer shell of a pump\nhose,Schlauch,\n"
    )
    page.set_viewport_size({"width": 420, "height": 800})
    open_profile(page, client, "profile", ("en", "de"), termbases=terms)
    page.get_by_label("Search terms").fill("gehause")
    expect(row(page, "Schlauch")).to_have_count(0)
    box = row(page, "Gehäuse").get_by_role("button", name="Edit").bounding_box()
    assert box["x"] + box["width"] < 400
    assert page.evaluate("document.documentElement.scrollWidth") == 420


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
        expect(own.get_by_role("button")).to_have_text(["Undo"])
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
    place = page.get_by_role("button", name="Discard").bounding_box()
    page.get_by_role("button", name="Discard").dblclick(delay=300)
    press(page, "Undo")
    assert page.get_by_role("button", name="Discard").bounding_box() == place
    assert client.edits(profile=name) == []
    press(page, "Accept")
    expect(row(page, "rodete")).to_contain_text("accepted")
    press(page, "Show the next pairs")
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


def test_status_has_settings_to_copy(page, client, site):
    name = open_profile(page, client, "status")
    row(page, "Address").first.get_by_role("button").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == site.address
    command = shlex.split(row(page, "termwise serve").locator("code").text_content())
    assert command[2:] == ["-p", name, "--http", site.url.removeprefix("http://")]


def test_a_token_is_asked_for_and_a_lost_server_is_told(page, serve, translator):
    servers = serve(token="sesame")
    page.goto(f"{servers.http.url}/#status")
    page.get_by_label("Token").fill("sesame")
    press(page, "Sign in")
    row(page, "API key").get_by_role("button").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "sesame"
    expect(page.locator("main")).not_to_contain_text("sesame")
    translator.run(servers.http.stop(0))
    expect(page.locator("#state")).to_have_text("No server")


FAILING_ONCE = """
from support import ScriptedEngine
from termwise import EngineError
from termwise.cli.main import main
from termwise.engines import selection
failures = [EngineError("the download broke off")]
async def select(*_):
    if failures:
        raise failures.pop()
    return ScriptedEngine().selection()
selection.select = select
main()
"""


def test_a_model_that_fails_to_load_is_told_and_tried_again(page):
    command = [sys.executable, "-c", FAILING_ONCE, "serve", "--grpc", "127.0.0.1:0"]
    command += ["--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT / "tests") as server:
        try:
            url = next(line for line in server.stderr if "the web page" in line).split()[-1]
            page.goto(f"{url}/#status")
            expect(page.get_by_text("the download broke off")).to_be_visible()
            press(page, "Try again")
            expect(page.locator("#state")).to_have_text("Ready")
            assert any(line.startswith("serving scripted") for line in server.stderr)
        finally:
            server.kill()


def test_words_are_counted_across_files(page, client, write):
    memory = write("m.tmx", tmx(("Open the lid.", "Deckel auf.")))
    open_profile(page, client, "analyse", ("en", "de"), memories=memory)
    files = [
        write("a.txt", "Open the lid. Wait here."),
        write("b.md", "Wait here."),
        write("c.pdf", ""),
    ]
    page.get_by_label("Add files to analyse").set_input_files(files)
    expect(row(page, "Total").get_by_role("cell")).to_have_text(["Total", *"370230002"])
    expect(page.get_by_role("alert")).to_contain_text("c.pdf")
