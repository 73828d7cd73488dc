import gzip
import re
import tempfile
from pathlib import Path
from zipfile import ZipInfo

import pytest
from lxml import etree

from documents_support import read, translated, unzipped, zipped
from jobs_support import settled
from support import PUBLIC_DATA, ScriptedEngine, needs_public_data, termwise, tmx
from termwise import InputError
from termwise.documents.output import default_path
from trados_support import sdlppx, sdltm

JOB = {"a.sdlxliff": ["Close the valve."]}


@pytest.fixture
def engine():
    return ScriptedEngine(
        {"Open the tab.": "Öffnen Sie die Lasche.", "Stop now.": "Jetzt anhalten."}
    )


def targets(data):
    return [slot.target.text for slot in read("a.sdlrpx", data).slots]


def entry(name, enabled="true", penalty=0):
    item = f'<MainTranslationProviderItem Uri="sdltm.file:///C:\\Tm\\{name}" Enabled="{enabled}"/>'
    return f'<CascadeEntryItem Penalty="{penalty}">{item}</CascadeEntryItem>'


def test_the_return_package_has_one_languages_work_and_says_so():
    documents = {**JOB, "sub\\b.sdlxliff": ["Stop."], "old.sdlxliff": ["Old."]}
    more = {"Tm/a.sdltm": sdltm(), "Reports/a.xml": "<a/>"}
    data = sdlppx(documents, ("de-DE", "fr-CA"), references=["old.sdlxliff"], **more)
    done = translated("job.sdlppx", data)
    before, after = unzipped(data), unzipped(done.data)
    assert [row.label for row in done.rows] == ["a.sdlxliff: 1", "sub/b.sdlxliff: 1"]
    assert targets(done.data) == ["Closeǂ theǂ valveǂ.", "Stopǂ."]
    assert list(after) == [name for name in before if not name.startswith(("fr-ca", "Tm"))]
    changed = [name for name in before if name.startswith("de-de") and "old" not in name]
    assert [name for name in after if after[name] != before[name]] == ["job.sdlproj", *changed]
    project = etree.fromstring(after["job.sdlproj"])
    assert (project.get("PackageType"), project.get("PackageGuid")) == ("ReturnPackage", "g")
    new = project.xpath("//FileVersion[@FileTimeStamp != 'old']/@Size")
    assert new == [str(len(after[name])) for name in changed]
    assert project.xpath("//TaskFile/@LanguageFileGuid") == project.xpath("//LanguageFile/@Guid")
    assert b"fr-CA\\" not in after["job.sdlproj"]


def test_its_memories_translate_it_and_are_not_kept(api, write, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    memories = {
        "Tm/a.sdltm": sdltm(("Close the valve.", "Schließen Sie das Geheimventil.")),
        "Tm/my off.sdltm": sdltm(("Stop now.", "Aus.")),
        "Tm/doubted.sdltm": sdltm(("Open the tab.", "Tab auf.")),
        "Tm/french.sdltm": sdltm(("Stop now.", "Arrêt."), languages=("en-US", "fr-FR")),
    }
    cascade = entry("my%20off.sdltm", enabled="false") + entry("doubted.sdltm", penalty=5)
    sources = ["Close the valve.", "Stop now.", "Open the tab."]
    path = write("job.sdlppx", sdlppx({"a.sdlxliff": sources}, cascade=cascade, **memories))
    done = api.translate_document(path, no_cache=True)
    assert targets(done.data) == [
        "Schließen Sie das Geheimventil.", "Jetzt anhalten.", "Öffnen Sie die Lasche."
    ]  # fmt: skip
    assert [draft.name for draft in read("a.sdlppx", path.read_bytes()).brought.drafts] == [
        "a.sdlppx: Tm/doubted.sdltm"
    ]
    stored = [own for own in (tmp_path / "home").rglob("*") if own.is_file()]
    assert not [own for own in stored if b"Geheimventil" in own.read_bytes()]
    assert not list(scratch.iterdir())
    assert api.translate("Close the valve.", "en-US", "de-DE").origin.kind == "model"


def test_its_memories_count_in_a_quote_and_in_a_stored_job(api, write):
    memory = {"a.sdltm": sdltm(("Close the valve.", "Ventil zu."))}
    path = write("job.sdlppx", sdlppx({"a.sdlxliff": ["Close the valve.", "Stop now."]}, **memory))
    (quote,) = api.analyse([path])
    assert (quote.words, quote.bands.new) == (5, 2)
    job = settled(api, api.start_job(path))
    assert job.output == "job.sdlrpx"
    assert targets(api.job_file(job.id)) == ["Ventil zu.", "Jetzt anhalten."]


def test_a_memory_that_the_user_names_goes_first(translator, write):
    data = sdlppx(JOB, **{"a.sdltm": sdltm(("Close the valve.", "Ventil zu.", 1, ""))})
    own = write("own.tmx", tmx(("Close the valve.", "Ventil schließen.")))
    done = translator.translate_document(write("job.sdlppx", data), memories=[own])
    assert targets(done.data) == ["Ventil schließen."]


@needs_public_data
def test_its_termbase_counts_in_translation_and_in_checks(translator, write):
    termbase = gzip.decompress((PUBLIC_DATA / "files/trados/sample.sdltb.gz").read_bytes())
    documents, more = {"a.sdlxliff": ["Open the tab."]}, {"Termbases/a.sdltb": termbase}
    done = translator.translate_document(write("job.sdlppx", sdlppx(documents, **more)))
    assert "Reiter" in done.rows[0].translation.findings[0].message
    checked = termwise("check", write("job.sdlrpx", zipped(**unzipped(done.data), **more)))
    assert checked.returncode == 1 and "Reiter" in checked.stdout + checked.stderr
    assert not read("a.sdlppx", sdlppx(documents, ("fi-FI",), **more), "fi").brought.termbases


def test_the_command_writes_a_return_package(write, tmp_path):
    write("job.sdlppx", sdlppx(JOB, **{"a.sdltm": sdltm(("Close the valve.", "Ventil zu."))}))
    done = termwise("translate", "job.sdlppx", cwd=tmp_path)
    assert done.returncode == 0 and targets((tmp_path / "job.sdlrpx").read_bytes()) == [
        "Ventil zu."
    ]
    assert default_path(Path("job.sdlrpx"), "de") == Path("job.de.sdlrpx")


def without(data, name):
    return zipped(**{own: content for own, content in unzipped(data).items() if own != name})


@pytest.mark.parametrize(
    ("data", "target", "cause"),
    [
        (sdlppx(JOB, ("de-DE", "fr-CA")), "", "from en-US into de-DE, fr-CA; choose .* --to"),
        (sdlppx(JOB), "fr", "from en-US into de-DE, not from en-US into fr"),
        (sdlppx({}), "", "no files to translate"),
        (sdlppx(JOB)[:-30], "", "damaged"),
        (without(sdlppx(JOB), "job.sdlproj"), "", "not a .sdlppx file"),
        (
            without(sdlppx({**JOB, "b.sdlxliff": []}), ZipInfo("de-de\\b.sdlxliff").filename),
            "",
            "lacks de-DE.b",
        ),
        (sdlppx({"a.sdlxliff": ["<"]}), "", r"a\.sdlxliff\), line 1: malformed XML"),
        (sdlppx(JOB, **{"Tm/a.sdltm": "x"}), "", r"job\.sdlppx: Tm/a\.sdltm: encrypted, or not"),
    ],
    ids=range(8),
)
def test_what_cannot_be_translated_says_why(translator, write, data, target, cause):
    with pytest.raises(InputError, match=cause):
        translator.translate_document(write("job.sdlppx", data), "", target)


@needs_public_data
@pytest.mark.parametrize(
    ("name", "target", "count"),
    [("okapi-2017", "fr", 4), ("okapi-2017", "pl", 4), ("groupshare-2015", "en-GB", 1)],
)
def test_packages_that_trados_made(name, target, count):
    data = (PUBLIC_DATA / f"files/trados/{name}.sdlppx").read_bytes()
    done = translated("a.sdlppx", data, str, target=target, retranslates=True).data
    slots = [slot for slot in read("a.sdlrpx", done, target).slots if not slot.is_locked]
    assert len(slots) == count and all(slot.target.text == slot.source.text for slot in slots)
    members = {re.sub(r"\\", "/", name): own for name, own in unzipped(done).items()}
    project = etree.fromstring(next(iter(members.values())))
    for version in project.iter("FileVersion"):
        assert len(members[version.get("PhysicalPath").replace("\\", "/")]) == int(
            version.get("Size")
        )
    assert len(project.xpath("//LanguageFile")) == 2
    assert set(project.xpath("//@LanguageFileGuid")) <= set(project.xpath("//LanguageFile/@Guid"))
