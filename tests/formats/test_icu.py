import json
import re
from xml.sax.saxutils import escape

import polib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents_support import marked, read, translated
from support import ScriptedEngine, asked_text, json_lines, termwise, tmx
from termwise import Translator
from termwise.formats.icu_syntax import BrokenMessage, parse
from termwise.formats.source import SourceFile
from termwise.text.segment import Segment

FILES = "{n, plural, one {# file} other {# files}}"
POLISH = {
    "{n} file": "{n} plik",
    "2 files": "2 pliki",
    "5 files": "5 plików",
    "1.5 files": "1,5 pliku",
}
IN_POLISH = "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}"


def po(source, target=""):
    entry = polib.POEntry(msgid=source, msgstr=target)
    return f'msgid ""\nmsgstr "Language: pl\\n"\n\n{entry}'


def message(text, translate=marked, **more):
    done = translated("a.po", po(text, more.pop("existing", "")), translate, **more)
    return polib.pofile(done.data.decode())[0].msgstr


def test_the_target_gets_its_own_plural_forms():
    assert message(FILES, POLISH, target="pl") == IN_POLISH
    assert message(FILES, target="ja") == "{n, plural, other {# filesǂ}}"
    assert re.findall(r"(\w+) \{", message(FILES, target="ar")) == [
        *("zero", "one", "two", "few", "many", "other")
    ]
    back = {"{n} plik": "{n} file", "{n} pliki": "{n} files"}
    assert message(IN_POLISH, back, source="pl", target="en") == FILES


def test_an_exact_branch_stays_and_cannot_serve_for_twenty_one():
    source = "{n, plural, =1{One vote} other{{n} votes}}"
    assert message(source) == "{n, plural, =1{Oneǂ voteǂ} other{{n} votesǂ}}"
    answers = {"One vote": "Один голос", "21 votes": "21 голос", "2 votes": "2 голоса"}
    answers |= {"5 votes": "5 голосов", "1.5 votes": "1,5 голоса"}
    assert message(source, answers, target="ru") == (
        "{n, plural, =1{Один голос} one{{n} голос} few{{n} голоса} many{{n} голосов} "
        "other{{n} голоса}}"
    )


@pytest.mark.parametrize(
    ("source", "answers", "target"),
    [
        (
            "You came {p, selectordinal, one {#st} two {#nd} few {#rd} other {#th}} today.",
            {"You came 24th today.": "Heute wurdest du 24."},
            "{p, selectordinal, other {Heute wurdest du #.}}",
        ),
        (
            "{n, plural, one {# key} other {# keys}} for {g, select, female {her} other {them}}",
            None,
            "{g, select, female {{n, plural, one {# keyǂ forǂ herǂ} other {# keysǂ forǂ herǂ}}} "
            "other {{n, plural, one {# keyǂ forǂ themǂ} other {# keysǂ forǂ themǂ}}}}",
        ),
        (
            "{a, plural, other {# in}} {b, plural, other {# out}}",
            None,
            "{a, plural, one {@} other {@}}".replace(
                "@", "{b, plural, one {{a, number} inǂ # outǂ} other {{a, number} inǂ # outǂ}}"
            ),
        ),
        (
            "{n, plural, one {File} other {Files}} {n, plural, one {is} other {are}} #1",
            None,
            "{n, plural, one {Fileǂ isǂ '#'1} other {Filesǂ areǂ '#'1}}",
        ),
        (
            "{n, plural, offset:1 =1 {You} one {You and # of {n}} other {You and # of {n}}}",
            None,
            "{n, plural, offset:1 =1 {Youǂ} one {Youǂ andǂ # ofǂ {n}} other {Youǂ andǂ # ofǂ {n}}}",
        ),
        (
            "{g, select, other {Ask {who} in {n, spellout} '{days}'}}",
            {"Ask {who} in <x1/> <x2/>": "l'{who} { <x1/> <x2/> d'"},
            "{g, select, other {l’{who} '{' {n, spellout} '{days}' d’}}",
        ),
        (
            "Found {0,choice,0#no file|1<{0} files}.",
            None,
            "{0,choice,0#Foundǂ noǂ fileǂ.|1<Foundǂ {0} filesǂ.}",
        ),
    ],
)
def test_each_way_through_a_message_is_a_whole_sentence(source, answers, target):
    assert message(source, answers or marked) == target


def test_an_elision_does_not_quote_an_argument():
    assert message("Since {d, date}", lambda _: "Dès l'{d, date}") == "Dès l’{d, date}"
    assert message("Of {name}", lambda _: "D'{name}") == "D'{name}"  # nothing says that it is ICU


def test_a_message_that_comes_back_unchanged_keeps_its_layout():
    source = "Read {n, plural,\n  one{# page}\n  other{# pages}} now."
    assert message(source, str) == source


def test_each_of_two_counts_is_shown_as_a_number_of_its_own():
    shown = []
    source = "{a, plural, one {# cat} other {# cats}}, {b, plural, one {# dog} other {# dogs}}"
    message(source, lambda text: shown.append(text) or text, target="pl")
    assert len(shown) == 16 and {"2 cats, 3 dogs", "5 cats, 2 dogs", "{a} cat, 5 dogs"} < {*shown}


def test_a_lost_count_is_reported_and_a_failed_branch_leaves_the_message_empty():
    done = translated("a.po", po(FILES), POLISH | {"2 files": "dwa pliki"}, target="pl")
    assert "# Termwise: placeholders: few: {n} is missing" in done.data.decode()
    assert message(FILES, POLISH | {"2 files": ""}, target="pl") == ""


def test_a_translation_stays_unless_it_is_to_be_replaced():
    broken = "{n, plural, one {# plik}"
    assert message(FILES, POLISH, target="pl", existing=broken) == broken
    assert message(FILES, POLISH, target="pl", existing=broken, retranslates=True) == IN_POLISH


def test_a_source_that_is_broken_or_past_a_limit_is_reported():
    many = " ".join(f"{{g{n}, select, a {{x}} other {{y}}}}" for n in range(12))
    for source, cause in (
        ("{n, plural, one {# file}}", "lacks the branch other"),
        (many, "limit of 500 sentences"),
        ("{g, select, other {" * 500, "limit of 20"),
    ):
        (row,) = translated("a.po", po(source)).rows
        assert cause in row.translation.findings[0].message


def test_angulars_count_is_a_code():
    count = '<x id="INTERPOLATION" equiv-text="{{n}}"/>'
    xliff = (
        '<xliff version="1.2"><file><body><trans-unit id="1"><source>{VAR_PLURAL, plural, '
        f"=1 {{a file}} other {{{count} files}}}}</source></trans-unit></body></file></xliff>"
    )
    written = translated("a.xlf", xliff, POLISH | {"a file": "plik"}, target="pl").data.decode()
    assert (
        f'state="needs-review-translation" state-qualifier="mt-suggestion">{{VAR_PLURAL, plural, '
        f"=1 {{plik}} few {{{count} pliki}} many {{{count} plików}} other {{{count} pliku}}}}<"
    ) in written


@pytest.mark.parametrize(
    ("target", "found"),
    [
        (IN_POLISH, []),
        (IN_POLISH.replace("# plik}", "Jeden plik}"), []),
        (IN_POLISH.replace("one", "=0 {Brak plików} =1"), []),
        (IN_POLISH.replace("# pliki", "pliki"), ["{n} is missing"]),
        (IN_POLISH.replace("{# pliki}", "{}"), ["the branch few is empty"]),
        (IN_POLISH.replace(" many {# plików}", ""), ["{n, plural} lacks the branch many"]),
        (IN_POLISH.replace("few", "kilka"), ["the ICU message is broken: kilka is not a plural"]),
        (
            IN_POLISH.replace("# pliku", "pliku d'{n}"),
            ["the ICU message is broken: {n, plural} is"],
        ),
    ],
)
def test_check_compares_branch_with_branch(tmp_path, target, found):
    (tmp_path / "a.po").write_text(po(FILES, target), encoding="utf-8")
    done = termwise("check", tmp_path / "a.po", "--from", "en", "--json")
    messages = [one["message"] for line in json_lines(done.stdout) for one in line["findings"]]
    assert [one[: len(start)] for one, start in zip(messages, found, strict=True)] == found
    assert done.returncode == bool(found)


def test_check_lets_a_translator_show_a_count_and_names_the_line(tmp_path):
    source = "{n, plural, one {File} other {Files}} too large"
    targets = "{n, plural, one {Datei} other {# Dateien}} zu groß", "{n, plural, other {Zu groß}}"
    lines = (json.dumps({"source": source, "target": target}) for target in targets)
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    done = termwise("check", "a.jsonl", "--from", "en", "--to", "de", cwd=tmp_path)
    (line,) = done.stdout.splitlines()
    assert "2 [one]" in line and line.endswith("{n, plural} lacks the branch one")


def test_a_single_segment_is_a_message_too_and_a_persons_translation_of_it_stands(tmp_path):
    engine = ScriptedEngine(POLISH | {"5 files": "5 plików {x}"})
    own = "{n, plural, one {# Akte} other {# Akten}}"
    (tmp_path / "a.tmx").write_text(tmx((FILES, own)), encoding="utf-8")
    with Translator(model=engine.selection(), home=tmp_path) as translator:
        done = translator.translate(FILES, "en", "pl")
        assert done.target == IN_POLISH.replace("plików", "plików '{'x'}'")
        assert [(one.id, one.message[:6]) for one in done.findings] == [("placeholders", "many: ")]
        wordless = "{n, select, a {#} other {{n}}}"
        assert translator.translate(wordless, "en", "pl").target == wordless
        assert {asked_text(request.prompt) for request in engine.requests} >= {*POLISH}
        engine.requests.clear()
        done = translator.translate(FILES, "en", "de", memories=[tmp_path / "a.tmx"])
    assert (done.target, done.origin.kind, engine.requests) == (own, "memory", [])


def test_a_memorys_message_is_not_cut_at_its_sentences_or_tags(tmp_path):
    source = "{n, plural, one {<b>#</b> file. Go.} other {<b>#</b> files. Go.}}"
    own = "{n, plural, one {<b>#</b> Akte. Los.} other {<b>#</b> Akten. Los.}}"
    (tmp_path / "a.tmx").write_text(tmx((escape(source), escape(own))), encoding="utf-8")
    file = SourceFile.of(f'{{"a": "{source}"}}'.encode(), "a.arb")
    with Translator(model=ScriptedEngine().selection(), home=tmp_path) as translator:
        done = translator.translate_document(file, "en", "de", memories=[tmp_path / "a.tmx"])
    assert done.data.decode() == f'{{"a": "{own}"}}'


SYNTAX = st.lists(
    st.sampled_from(
        [*"{}#'| a<", "{n, plural,", "{g, select,", " other {", " one {", "{x}", "}}", "=1{", "''"]
    )
).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(SYNTAX, SYNTAX)
def test_whatever_is_answered_the_message_stays_valid(noise, answer):
    content = read("a.po", po(f"{noise} {FILES}"), target="pl")
    if content.slots[0].faults:
        with pytest.raises(BrokenMessage):
            parse(Segment.of(f"{noise} {FILES}"), True)
        return
    for slot in content.slots:
        slot.fill(Segment.of(f"b{answer}", *slot.source.parts, answer), ())
    if len(content.slots) > 1:  # else the noise has quoted the plural
        (choice,) = parse(Segment.of(polib.pofile(content.render().decode())[0].msgstr), True)
        assert "other" in choice.branches
