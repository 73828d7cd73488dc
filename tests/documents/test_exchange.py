"""To XLIFF and back, and from there into the memory."""

import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from documents_support import docx, read, translated, unzipped
from support import PUBLIC_DATA, ScriptedEngine, needs_public_data, termwise
from termwise import InputError
from termwise.documents import exchange
from termwise.formats.bilingual import extracted
from termwise.formats.registry import SUFFIXES
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.translation.result import Origin, Result

EN_DE = ("--from", "en", "--to", "de")
PAGE = "<p>Close the <b>valve</b>. Open<br>it.</p><p>42</p><p>Use &lt;g1&gt; &amp; <i>go</i>.</p>"
SAMPLES = {
    "a.html": PAGE,
    "a.md": "# Pumps\n\nClose the *valve*. See [this](a.md).\n\n| Part |\n|---|\n| Seal |\n",
    "a.txt": "Close the valve. A sentence that\r\nwraps.\r\n\r\nRing \x07 the <b>bell</b>.\r\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Close it.</i> Now go.\n",
    "a.json": '{"hello": "Hello <b>{name}</b>. Go on.", '
    '"n": "{n, plural, one {# file} other {# files}}"}',
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nClose the\n\n"
    "00:02.000 --> 00:03.000\nvalve now.\n",
    "a.docx": docx(
        "<w:p><w:r><w:t>Close the </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>valve.</w:t></w:r>"
        '<w:r><w:t xml:space="preserve"> Open it.</w:t></w:r></w:p>'
    ),
}
PUBLIC = sorted(p for p in PUBLIC_DATA.glob("files/*/*") if p.suffix.lower() in SUFFIXES)


@pytest.fixture
def engine():
    return ScriptedEngine()


def file_of(name, data):
    return SourceFile.of(data if isinstance(data, bytes) else data.encode(), name)


def extract(name, data):
    return exchange.extract(read(name, data), file_of(name, data)).data


def merge(name, data, xliff):
    def no_findings(source, target):
        return Result(source, target, (), (), Origin("file"))

    returned = extracted.read(file_of("a.xlf", xliff))
    return exchange.merge(read(name, data), file_of(name, data), returned, no_findings)


def content_of(data):
    return unzipped(data) if data.startswith(b"PK") else data


def with_targets(xliff, *targets, state="translated"):
    left = iter(targets)

    def target(found):
        new = next(left, None)
        return found[0] if new is None else f'<target state="{state}">{new}</target>'

    return re.sub(r"<target .*?</target>", target, xliff.decode(), flags=re.S).encode()


def check_round_trips(name, data):
    xliff = extract(name, data)
    untouched, echoed = merge(name, data, xliff), translated(name, data, str)
    assert content_of(untouched.data) == content_of(echoed.data)
    assert [r.translation.source for r in untouched.rows] == [
        r.translation.source for r in echoed.rows
    ]
    return xliff


@pytest.mark.parametrize("name", SAMPLES)
def test_the_way_through_xliff_gives_what_translating_gives(name):
    data = SAMPLES[name]
    done = merge(name, data, translated("a.xlf", check_round_trips(name, data)).data)
    assert content_of(done.data) == content_of(translated(name, data).data) and not done.flawed


@cache
def schema():
    return etree.XMLSchema(file=PUBLIC_DATA / "schemas/xliff-1.2/xliff-core-1.2-strict.xsd")


@needs_public_data
@pytest.mark.parametrize("path", PUBLIC, ids=[path.name for path in PUBLIC])
def test_other_tools_files_come_back_and_their_xliff_is_valid(path):
    name, data = path.name, path.read_bytes()
    try:
        extract(name, data)
    except InputError as error:
        pytest.skip(str(error))
    xliff = check_round_trips(name, data)
    schema().assertValid(etree.fromstring(xliff))
    done = merge(name, data, translated("a.xlf", xliff).data)
    assert content_of(done.data) == content_of(translated(name, data).data)


@given(st.lists(st.sampled_from(["Go", " ", ". ", "\n", "\r\n", "<g1>", "<b>", "&", "\x1b", "é"])))
def test_any_text_survives(pieces):
    text = "Go " + "".join(pieces)
    confirmed = extract("a.txt", text).replace(b"needs-translation", b"final")
    done = merge("a.txt", text, confirmed)
    assert done.data.decode().split() == text.split() and not done.flawed


def test_the_units_are_sentences_with_tags():
    sources = re.findall("<source>(.*?)</source>", extract("a.html", PAGE).decode())
    assert sources == [
        'Close the <g id="1">valve</g>.',
        'Open<x id="1"/>it.',
        'Use <x id="1"/> &amp; <g id="2">go</g>.',
    ]


@pytest.mark.parametrize(
    "target",
    [
        'Das <g id="1">Ventil</g> zu.',
        '\n  Das <bpt id="1">{</bpt>Ventil<ept id="1">}</ept>\nzu.\n',
        '<mrk mtype="seg" mid="1">Das <g id="1">Ventil</g> zu.</mrk>',
        'Das <mrk mtype="x-sdl-deleted">alte </mrk><g id="1">Ventil</g><!-- ? --> zu.',
    ],
)
def test_a_target_is_read_as_tools_write_it(target):
    done = merge("a.html", PAGE, with_targets(extract("a.html", PAGE), target))
    assert done.data.startswith(b"<p>Das <b>Ventil</b> zu. Open<br>it.</p><p>42</p>")
    assert [[f.id for f in row.translation.findings] for row in done.rows] == [
        [],
        ["no-translation"],
        ["no-translation"],
    ]


@pytest.mark.parametrize(
    "target",
    [
        "Das Ventil zu.",
        'Das <g id="7">Ventil</g> zu.',
        '<g id="1">Das</g> <g id="1">Ventil</g> zu.',
        'Das <ex id="1"/>Ventil<bx id="1"/> zu.',
    ],
)
def test_words_stand_where_their_tags_do_not_fit(target):
    done = merge("a.html", PAGE, with_targets(extract("a.html", PAGE), target))
    first = done.data.decode().partition(" Open")[0]
    assert re.fullmatch("<p>[^<]*<b>[^<]+</b>[^<]*", first)
    assert re.sub("<.*?>", "", first) == "Das Ventil zu."
    assert [finding.id for finding in done.rows[0].translation.findings] == ["tags"]


def test_a_unit_that_is_translated_in_part_keeps_its_source():
    seg = '<mrk mtype="seg" mid="{}">{}</mrk>'.format
    xliff = with_targets(extract("a.txt", "Stop; go."), seg(1, "Halt;") + seg(2, ""))
    split = f"</source><seg-source>{seg(1, 'Stop;')} {seg(2, 'go.')}</seg-source>"
    done = merge("a.txt", "Stop; go.", xliff.replace(b"</source>", split.encode()))
    assert (done.data, done.flawed) == (b"Stop; go.", 1)


def test_a_changed_source_is_reported_or_without_the_hash_refused():
    xliff = with_targets(extract("a.txt", "Stop. Go."), "Halt.", "Los.").replace(b"Stop", b"End")
    done = merge("a.txt", "Stop. Go.", xliff)
    assert (done.data, done.flawed) == (b"Stop. Los.", 1)
    with pytest.raises(InputError, match="another original"):
        merge("a.txt", "Stop. Go.", re.sub(rb' build-num="\S+"(?=[ >])', b"", xliff, count=1))


def test_a_plural_form_and_a_context_travel_with_their_unit():
    content = read("a.txt", "%d files", target="pl")
    content.slots[0].counts, content.slots[0].context = (("%d", "5"),), "status bar"
    xliff = exchange.extract(content, file_of("a.txt", "%d files")).data
    assert b"<note>Use the plural form for %d = 5.</note>" in xliff
    (slot,) = read("a.xlf", xliff).slots
    assert (slot.counts, slot.context) == ((("%d", "5"),), "status bar")
    assert b">%d plik\xc3\xb3w<" in translated("a.xlf", xliff, {"5 files": "5 plików"}).data


def test_the_commands(write, tmp_path):
    def run(*arguments):
        return termwise(*arguments, cwd=tmp_path)

    write("a.html", "<p>Close the <b>valve</b>. Hello {name}. Stay.</p>")
    assert run("extract", "a.html", *EN_DE).stderr == "a.html.de.xlf: 3 segments\n"
    assert "--force" in run("extract", "a.html", *EN_DE).stderr
    assert "cannot write it as .pdf" in run("extract", "a.html", *EN_DE, "-o", "a.pdf").stderr
    assert "bilingual file already" in run("extract", "a.html.de.xlf").stderr
    write("b.xlf", with_targets((tmp_path / "a.html.de.xlf").read_bytes(), "Ventil zu.", "Hallo."))
    done = run("merge", "b.xlf", "--original", "a.html")
    assert "b.xlf segment 1: tags: <g1> is missing" in done.stderr
    assert "b.xlf segment 2: placeholders: {name} is missing" in done.stderr
    assert done.stderr.endswith("a.de.html: 3 segments, 1 untranslated, 2 with findings\n")
    assert (tmp_path / "a.de.html").read_text("utf-8").endswith(" Hallo. Stay.</p>")
    write("c.html", "<p>Close the <i>valve</i>. Hello {name}. Stay.</p>")
    done = run("merge", "b.xlf", "--original", "c.html")
    assert done.returncode == 2 and "another original" in done.stderr
    assert not (tmp_path / "c.de.html").exists()
    write("d.xlf", '<xliff version="1.2"><file original="a.html"/></xliff>')
    assert "`termwise extract` wrote" in run("merge", "d.xlf", "--original", "a.html").stderr


@pytest.mark.parametrize("name", SAMPLES)
def test_a_learned_document_comes_back_without_the_model(translator, engine, write, name):
    path, service = (
        write(name, SAMPLES[name].replace("\x07", "") if name == "a.txt" else SAMPLES[name]),
        translator.service,
    )
    translator.save_profile("acme", "en", "de")
    options = Options(profile="acme")
    draft = translated("a.xlf", translator.run(service.extract(options, SourceFile.at(path))).data)
    reviewed = file_of("a.xlf", draft.data.replace(b"needs-review-translation", b"translated"))
    learned = translator.run(service.learn(options, reviewed))
    merged = translator.run(service.merge(reviewed, SourceFile.at(path)))
    again = translator.translate_document(path, profile="acme")
    assert [row.translation.origin.kind for row in again.rows] == ["memory"] * learned.confirmed
    assert content_of(again.data) == content_of(merged.data) and not engine.requests
    (counted,) = translator.run(service.analyse(options, [SourceFile.at(path)]))
    assert counted.bands.context + counted.bands.exact == counted.words > 0
