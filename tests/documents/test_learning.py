"""What `learn` takes as a person's, and how it comes back."""

import pytest

from documents_support import read
from support import ScriptedEngine, termwise, tmx
from termwise import InputError
from termwise.formats.source import SourceFile
from termwise.service.requests import Options

SDL = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
NAMESPACES = 'xmlns:mq="MQXliff" xmlns:m="http://www.memsource.com/mxlf/2.0"'
UNIT = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>'
PO = 'msgid ""\nmsgstr "Language: {}\\n"\n\n'


def xliff(*units, root=""):
    body = "".join(
        unit if isinstance(unit, str) else UNIT.format(n, *unit) for n, unit in enumerate(units)
    )
    languages = 'source-language="en" target-language="de"'
    return f'<xliff version="1.2" {root}><file {languages}><body>{body}</body></file></xliff>'


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def learn(translator):
    translator.save_profile("acme", "en", "de")

    def learn(name, text, **options):
        file = SourceFile.of(text.encode(), name)
        return translator.run(translator.service.learn(Options(profile="acme", **options), file))

    return learn


@pytest.fixture
def again(translator, write):
    def again(name, text):
        done = translator.translate_document(write(name, text), profile="acme", retranslate=True)
        return [(row.translation.target, row.translation.origin.kind) for row in done.rows]

    return again


@pytest.mark.parametrize(
    ("unit", "target", "is_draft"),
    [
        ("", "", False),
        ("", 'state="final"', False),
        ("", 'state="translated" state-qualifier="mt-suggestion"', False),
        ('approved="yes"', 'state="needs-review-translation"', False),
        ('mq:status="ManuallyConfirmed"', "", False),
        ('m:confirmed="1"', "", False),
        ("", 'state="needs-review-translation"', True),
        ("", 'state="needs-translation"', True),
        ("", 'state-qualifier="mt-suggestion"', True),
        ('approved="no"', "", True),
        ('mq:status="PreTranslated"', 'state="translated"', True),
        ('m:confirmed="0"', "", True),
    ],
)
def test_the_states_of_xliff_1(unit, target, is_draft):
    own = f'<trans-unit id="1" {unit}><source>Go</source><target {target}>Los</target></trans-unit>'
    assert read("a.xlf", xliff(own, root=NAMESPACES)).slots[0].is_draft is is_draft


def test_trados_has_a_state_for_each_segment():
    levels = ["Translated", "Draft", "RejectedTranslation", "ApprovedSignOff", ""]
    marks = "".join(f'<mrk mtype="seg" mid="{n}">TEXT</mrk>' for n in range(5))
    segs = "".join(f'<sdl:seg id="{n}" conf="{level}"/>' for n, level in enumerate(levels))
    unit = (
        f'<trans-unit id="1"><source/><seg-source>{marks}</seg-source>'
        f"<target>{marks.lower()}</target><sdl:seg-defs>{segs}</sdl:seg-defs></trans-unit>"
    )
    slots = read("a.sdlxliff", xliff(unit, root=SDL)).slots
    assert [slot.is_draft for slot in slots] == [False, True, True, False, True]


@pytest.mark.parametrize(
    ("state", "is_draft"),
    [
        ("", False),
        ('state="translated"', False),
        ('state="final" subState="termwise:machine-translation"', False),
        ('state="initial"', True),
        ('state="translated" subState="termwise:machine-translation"', True),
        ('state="translated" subState="termwise:adapted-match"', True),
    ],
)
def test_the_states_of_xliff_2(state, is_draft):
    unit = f'<unit id="1"><segment {state}><source>Go</source><target>Los</target></segment></unit>'
    (slot,) = read("a.xlf", f'<xliff version="2.0"><file id="1">{unit}</file></xliff>').slots
    assert slot.is_draft is is_draft


def test_a_draft_or_a_copy_is_no_match(learn, again):
    po = PO.format("de") + 'msgid "Go"\nmsgstr "Los"\n\n#, c-format, fuzzy\nmsgid "Stop"\n'
    done = learn("a.po", po + 'msgstr "Halt"\n\nmsgid "Wait"\nmsgstr ""\n')
    assert (done.confirmed, done.unconfirmed, done.skipped) == (1, 1, 1)
    assert learn("a.xlf", xliff(("Open", "Open"))).unconfirmed == 1
    assert [kind for _, kind in again("a.md", "Go\n\nStop\n\nOpen")] == ["memory", "model", "model"]


def test_termwises_own_draft_never_replaces_a_persons_translation(translator, learn, again, write):
    draft = translator.translate_document(write("a.xlf", xliff(("Go on.", "")))).data.decode()
    learn("a.xlf", xliff(("Go on.", "Weiter.")))
    assert learn("a.xlf", draft).confirmed == 0
    assert again("a.txt", "Go on.") == [("Weiter.", "memory")]


def test_tags_that_changed_places_keep_their_words(learn, again):
    g = '<g id="{}">{}</g>'.format
    learn(
        "a.xlf", xliff((f"{g(8, 'Red')} or {g(5, 'blue')}?", f"{g(5, 'Blau')} oder {g(8, 'rot')}?"))
    )
    assert again("a.html", "<b>Red</b> or <i>blue</i>?") == [
        ("<g2>Blau</g2> oder <g1>rot</g1>?", "memory")
    ]


def test_each_place_keeps_its_translation_until_it_is_corrected(learn, again):
    units = [("Door", "Tür"), ("Open", "Offen"), ("Menu", "Menü"), ("Open", "Öffnen")]
    learn("a.xlf", xliff(*units))
    text = "Door\n\nOpen\n\nMenu\n\nOpen\n"
    assert [target for target, _ in again("a.md", text)] == [target for _, target in units]
    learn("a.xlf", xliff(*units[:3], ("Open", "Offen")))
    assert again("a.md", text)[3] == ("Offen", "memory")


def test_learning_twice_adds_nothing(translator, learn):
    for _ in range(2):
        learn("a.xlf", xliff(("Go", "Los"), ("Stop", "Halt"), ("Go", "Los")))
    assert translator.export_memory(profile="acme").count(b"<tu ") == 2


def test_plural_forms_come_back(translator, engine, learn, write):
    forms = ["%d plik", "%d pliki", "%d plików"]
    po = PO.format("pl") + 'msgid "%d file"\nmsgid_plural "%d files"\n'
    learn("a.po", po + "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms)))
    done = translator.translate_document(write("b.po", po + 'msgstr[0] ""\n'), profile="acme")
    assert [row.translation.target for row in done.rows] == forms and not engine.requests


def test_an_old_memory_does_not_replace_what_was_confirmed_since(translator, learn, again):
    translator.confirm("Go", "Los", profile="acme")
    old = ' changedate="20200101T000000Z">'
    done = learn(
        "a.tmx", tmx(("Go", "Geh", old), ("Stop", "Halt"), ("Up", "Auf", ' creationid="MT!">'))
    )
    assert (done.confirmed, done.unconfirmed) == (2, 1)
    assert again("a.md", "Go\n\nStop") == [("Los", "memory"), ("Halt", "memory")]


def test_another_language_is_refused(learn):
    with pytest.raises(InputError, match="its language is de, not fr"):
        learn("a.xlf", xliff(("Go", "Los")), target_language="fr")


def test_a_file_that_states_no_language_is_not_taken_for_the_profiles(learn):
    def po(target):
        return "".join(f'msgid "Close valve {n}."\nmsgstr "{target} {n}."\n\n' for n in range(9))

    french = po("Fermez la vanne avant de commencer les travaux")
    with pytest.raises(InputError, match="seems to be in fr, not de"):
        learn("a.po", french)
    assert learn("a.po", french, target_language="fr").confirmed == 9
    assert learn("a.po", po("Schließen Sie das Ventil vor der Arbeit")).target_language == "de"


def test_the_command_goes_on_after_a_bad_file(write, tmp_path):
    write("a.txt", "Go")
    write("b.xlf", xliff(("Go", "Los"), ("Stop", "")))
    asked = ("learn", "a.txt", "b.xlf", "-p", "acme")
    assert termwise(*asked, cwd=tmp_path).stderr == "termwise: unknown profile 'acme'\n"
    termwise("profiles", "save", "acme", "--from", "en", "--to", "de")
    done = termwise(*asked, cwd=tmp_path)
    assert done.returncode == 2 and "a.txt: it has one language" in done.stderr
    assert "b.xlf: 1 confirmed segments learned (en to de); 1 skipped" in done.stderr
