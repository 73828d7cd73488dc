"""The review view in real Chromium."""

import pytest
from playwright.sync_api import expect

from browser_support import MARKUP, downloaded, press
from jobs_support import echo_server, settled, targets
from support import ScriptedEngine, eventually, free_port, tmx
from termwise import Client

pytestmark = pytest.mark.browser
PAGE = """<p>Close the <b>valve</b>.</p><p>Wait 5 minutes.</p><p>Clean the pump.</p>
<p>Close the <i>valve</i>.</p>"""


@pytest.fixture
def engine():
    return ScriptedEngine(
        {
            "Close the <g1>valve</g1>.": "Das <g1>Ventil</g1> schließen.",
            "Wait 5 minutes.": "Minuten warten.",
            "Clean the pump.": "Die Pumpe putzen.",
            "Acme <g1>valve</g1> here.": "Acme <g1>صمام</g1> هنا.",
        }
    )


@pytest.fixture
def start(page, client, write):
    def start(text=PAGE, language="de", name="a.html", **files):
        client.save_profile("a", "en", language, **files)
        job = settled(client, client.start_job(write(name, text), profile="a"))
        page.goto(f"/#review/{job.id}")
        expect(editor(page)).to_be_focused()
        return job

    return start


def editor(page):
    return page.get_by_role("textbox", name="Target", exact=True)


def line(page, number):
    return page.locator(f'.line[data-number="{number}"]')


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def test_a_job_is_reviewed_with_the_keyboard_alone(page, client, start, write):
    job = start(termbases=write("t.csv", f"en,de,definition\nvalve,Ventil,{MARKUP}\n"))
    keys(page, "Control+A", "Delete", "Enter")
    expect(page.get_by_role("status")).to_contain_text("empty")
    page.keyboard.type("Das ")
    keys(page, "Control+1", "Enter")
    expect(page.get_by_role("status")).to_contain_text("A tag is missing")
    keys(page, *["Shift+ArrowLeft"] * 6, "F9")
    page.keyboard.type(" zudrehen.\n")
    expect(line(page, 1)).to_have_attribute("data-state", "confirmed")
    expect(line(page, 4).locator(".target")).to_have_text("Das <g1>Ventil</g1> zudrehen.")
    keys(page, "ArrowDown")
    expect(editor(page)).to_have_text("Die Pumpe putzen.")
    keys(page, "F8")
    expect(page.locator("aside")).to_contain_text("error: numbers")
    keys(page, "Home", "5", " ")
    expect(page.locator("aside")).not_to_contain_text("error: numbers")
    keys(page, "Enter", "End", "Backspace", "!")
    with page.expect_download() as download:
        keys(page, "Control+S")
    assert download.value.path().read_text("utf-8") == (
        "<p>Das <b>Ventil</b> zudrehen.</p><p>5 Minuten warten.</p><p>Die Pumpe putzen!</p>\n"
        "<p>Das <i>Ventil</i> zudrehen.</p>"
    )
    assert client.job(job.id).confirmed == 2 and b"zudrehen" in client.export_memory(profile="a")


def test_a_tag_is_deleted_cut_and_pasted_only_as_a_whole(page, start):
    start()
    keys(page, "Home", *["ArrowRight"] * 5, "Backspace")
    expect(editor(page)).to_have_text("Das Ventil</g1> schließen.")
    keys(page, "F9", "x")
    expect(editor(page)).to_have_text("Das <g1>xVentil</g1> schließen.")
    keys(page, "Backspace", "Shift+Home", "Control+X", "End", "Control+V", "Control+B", "y")
    expect(editor(page)).to_have_text("Ventil</g1> schließen.Das <g1>y")
    expect(editor(page).locator("> *")).to_have_class(["tag closing", "tag opening"])
    expect(page.locator("aside")).to_contain_text("error: tags")


def test_filter_replace_dismiss_and_undo(page, client, start):
    job = start()
    page.get_by_label("Show").select_option("With findings")
    expect(page.get_by_role("row")).to_have_count(1)
    press(page, "Dismiss")
    expect(page.get_by_text("Dismissed")).to_be_visible()
    page.get_by_label("Show").select_option("All segments")
    keys(page, "Control+F")
    page.keyboard.type("ventil")
    expect(page.locator("mark.found")).to_have_text(["Ventil"])
    keys(page, "Control+H")
    page.keyboard.type("Rohr\n")
    expect(page.get_by_role("status")).to_have_text("Replaced in 2 segments.")
    expect(editor(page)).to_have_text("Das <g1>Rohr</g1> schließen.")
    keys(page, "Escape", "Control+Z")
    expect(editor(page)).to_have_text("Das <g1>Ventil</g1> schließen.")
    page.reload()
    expect(editor(page)).to_be_focused()
    keys(page, "Control+Z")
    expect(page.locator("aside")).to_contain_text("error: numbers")
    keys(page, "Control+Y", "Control+Y")
    assert eventually(lambda: page.title() and "Rohr" in targets(client, job)[3])


def test_the_concordance_a_match_and_a_term_from_a_selection(page, client, start, write):
    start(memories=write("m.tmx", tmx(("Clean the pumps.", "Die Förderer reinigen."))))
    line(page, 3).locator(".source").dblclick(position={"x": 100, "y": 18})
    keys(page, "F3")
    expect(page.locator("mark.found")).to_have_text("pump")
    expect(page.locator(".offer")).to_contain_text("Förderer")
    keys(page, "Escape")
    expect(page.locator("aside")).to_contain_text("Clean the pumps.")
    keys(page, "Control+1")
    expect(editor(page)).to_have_text("Die Förderer reinigen.")
    keys(page, "Home", "Control+ArrowRight", "ArrowRight")
    keys(page, "Control+Shift+ArrowRight", "Control+E")
    expect(page.get_by_label("Target term")).to_have_value("Förderer")
    keys(page, "Enter")
    expect(line(page, 3).locator(".source mark.used")).to_have_text("pump")
    assert [term.target for term in client.look_up_terms("pump", profile="a")] == ["Förderer"]


def test_two_windows_never_overwrite_each_other_in_silence(page, client, start):
    job = start()
    other = page.context.new_page()
    other.goto(page.url)
    expect(editor(other)).to_be_focused()
    other.route("**/segments?*", lambda route: route.abort())
    other.keyboard.type(" Zwei")
    page.keyboard.type(" Eins")
    saved(page)
    other.unroute("**/segments?*")
    expect(other.locator("aside")).to_contain_text("schließen. Eins")
    assert editor(other).text_content().endswith("Zwei") and targets(client, job)[0].endswith(
        "Eins"
    )
    press(other, "Keep mine")
    expect(editor(page)).to_have_text("Das <g1>Ventil</g1> schließen. Zwei")


def test_right_to_left(page, client, start):
    job = start("<p>Acme <b>valve</b> here.</p>", "ar")
    expect(editor(page)).to_have_css("direction", "rtl")
    expect(line(page, 1).locator(".source")).to_have_css("direction", "ltr")
    page.keyboard.insert_text(" نعم")
    keys(page, "Control+Enter")
    saved(page)
    assert client.job_file(job.id).decode() == "<p>Acme <b>صمام</b> هنا. نعم</p>"
    keys(page, "Control+A")
    page.keyboard.insert_text("أغلق <g1>الصمام</g1> الآن")
    opening, closing = (tag.bounding_box()["x"] for tag in editor(page).locator(".tag").all())
    assert closing < opening


def test_the_riskiest_come_first(page, start):
    def with_risks(route):
        answer = route.fetch().json()
        for segment in answer["segments"]:
            segment["translation"]["risk"] = {2: 0.1, 3: 0.8}.get(segment["number"])
        route.fulfill(json=answer)

    page.route("**/segments?since=0", with_risks)
    start()
    page.get_by_label("Show").select_option("Riskiest first")
    expect(page.locator(".risk")).to_have_text(["risk 80%", "risk 10%"])


def test_what_is_typed_outlives_a_kill_of_the_server(page, tmp_path, write):
    home, port = tmp_path / "killed", free_port()
    with echo_server(home, port) as server, Client(server.address) as client:
        client.save_profile("a", "en", "de")
        job = settled(client, client.start_job(write("a.txt", "Open it. Shut all."), profile="a"))
        page.goto(f"{server.url}/#review/{job.id}")
        expect(editor(page)).to_be_focused()
        keys(page, "Control+A")
        page.keyboard.type("Vorher.\n")
        saved(page)
    keys(page, "Control+A")
    page.keyboard.type("Danach.\n")
    expect(page.locator("#saving")).to_contain_text("Not saved yet")
    with echo_server(home, port) as server, Client(server.address) as client:
        saved(page)
        page.reload()
        assert downloaded(page, "Download") == ("a.de.txt", b"Vorher. Danach.")
        assert b"Danach" in client.export_memory(profile="a")


def test_a_long_document_has_few_rows_on_the_page(page, client, engine, write):
    text = "\n\n".join(["Clean the pump."] * 9_999 + ["Wait 5 minutes."])
    job = settled(client, client.start_job(write("a.txt", text), "en", "de"))
    page.goto(f"/#review/{job.id}")
    expect(editor(page)).to_be_focused()
    keys(page, "F8")
    expect(line(page, 10_000)).to_be_in_viewport()
    page.locator(".segments").evaluate("list => list.scrollTop = list.scrollHeight / 2")
    expect(line(page, 5_000)).to_be_attached()
    assert page.get_by_role("row").count() < 200
