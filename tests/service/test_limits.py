"""Files and requests past the limits, under a cap on memory and processor time."""

import io
import subprocess
import sys
import zipfile

import pytest

from documents_support import docx, unzipped, zipped
from support import IS_WINE, ScriptedEngine, tmx
from termwise import Client, InputError

LAUGHS = '<!DOCTYPE r [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
)
XLIFF = '<xliff version="1.2"><file><trans-unit><source>{}</source></trans-unit></file></xliff>'
TBX = "<martif><termEntry><langSet><tig><term>{}</term></tig></langSet></termEntry></martif>"
SYNONYMS = "".join(
    f'<langSet xml:lang="{language}">{"<tig><term>a</term></tig>" * 5000}</langSet>'
    for language in ("en", "de")
)
DEEP = "<g>" * 300 + "a" + "</g>" * 300


@pytest.fixture
def engine():
    return ScriptedEngine()


def capped(*arguments):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, "-m", "termwise", *map(str, arguments), "--from", "en", "--to", "de"]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=False)


def bomb(name):
    """Says that it unpacks to 2 GiB."""
    with zipfile.ZipFile(written := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, " " * 1000)
        archive.infolist()[0].file_size = (2 << 30) - 1
    return written.getvalue()


@pytest.mark.parametrize(
    ("command", "name", "content", "cause"),
    [
        ("check", "a.xlf", LAUGHS + XLIFF.format("&e12;"), "amplification"),
        ("terms", "a.tbx", LAUGHS + TBX.format("&e12;"), "amplification"),
        ("memory", "a.tmx", LAUGHS + tmx(("&e12;", "b")), "amplification"),
        (
            "check",
            "a.docx",
            zipped(**{"word/document.xml": f"{LAUGHS}<r>&e12;</r>"}),
            "amplification",
        ),
        ("check", "a.xlf", XLIFF.format(DEEP), "limit of 256"),
        ("terms", "a.tbx", f"<martif><termEntry>{SYNONYMS}</termEntry></martif>", "10,000 pairs"),
        ("memory", "a.tmx", tmx((DEEP, "b")), "depth"),
        ("check", "a.docx", bomb("word/document.xml"), "past the limit"),
        ("terms", "a.xlsx", bomb("xl/sharedStrings.xml"), "past the limit"),
    ],
    ids=range(9),
)
def test_a_file_past_a_limit_is_refused_in_one_line(write, command, name, content, cause):
    done = capped(command, write(name, content))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


@pytest.mark.parametrize(
    ("command", "name", "form"), [("check", "a.xlf", XLIFF), ("terms", "a.tbx", TBX)]
)
def test_an_external_entity_is_never_read(write, command, name, form):
    entity = f'<!DOCTYPE r [<!ENTITY x SYSTEM "{write("own.txt", "confidential").as_uri()}">]>'
    done = capped(command, write(name, entity + form.format("&x;")), "--json")
    assert done.returncode == 2 and "confidential" not in done.stdout + done.stderr


def test_a_huge_document_is_refused_before_it_is_read(write):
    with (path := write("a.po", "")).open("wb") as file:
        file.truncate(2 << 30)
    assert "limit of 1024 MiB" in capped("check", path).stderr


@pytest.mark.skipif(IS_WINE, reason="Wine sends a large message in parts, which gRPC cannot take")
def test_requests_past_the_limits(listen, http):
    with Client(listen()) as client, pytest.raises(InputError, match="limit of 4 MiB"):
        client.confirm("a" * (5 << 20), "b", "en", "de")
    assert http.post("/translate", content=iter([b"a" * (1 << 20)] * 17)).status_code == 413
    answer = http.post("/translate", json={"q": ["a"] * 501, "source": "en", "target": "de"})
    assert "the limit is 500" in answer.json()["error"]


def test_a_very_long_sentence_is_split_or_reported_but_never_cut(translator, engine, write):
    engine.answers = lambda prompt: (
        prompt.question.split(": ", 1)[1].split("\n")[0].replace("o", "ö")
    )
    split, refused = (", ".join(f"row {n} on top" for n in range(size)) for size in (300, 3000))
    paragraphs = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in (split, refused))
    done = translator.translate_document(
        write("a.docx", docx(paragraphs)), "en", "de", no_repair=True
    )
    written = unzipped(done.data)["word/document.xml"].decode()
    assert split.replace("o", "ö") in written and refused in written
    assert "the limit is 20,000" in done.rows[1].translation.findings[0].message
