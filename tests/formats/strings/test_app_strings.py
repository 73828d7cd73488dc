import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from documents_support import marked, read, translated
from support import ScriptedEngine, tmx
from termwise import Translator
from termwise.base.errors import InputError
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.formats.strings.values import is_for_people
from termwise.text.segment import Segment


def written(name, text, translate=marked, **languages):
    return translated(name, text, translate, **languages).data.decode()


def android(body):
    return f'<resources xmlns:xliff="x">\n  {body}\n</resources>\n'


def polish(text):
    count, _, rest = text.partition(" ")
    word = {"2": "pliki", "5": "plików", "1.5": "pliku"}.get(count, "plik")
    return f"{count.replace('.', ',')} {word}" if rest else text


# Each is what comes back; without its marks it is what was sent.
TRANSLATED = {
    "en.json": '\ufeff{ // Top\r\n "a" :"Sayǂ \\"hiǂ\\"\\nnowǂ",\r\n "b": ["Onǂ", 1, null],}',
    "app_en.json": r'{"a": "Goǂ\u00a0\/", "é": "Hiǂ {{name}}", "url": "https://a.org/Go"}',
    "en/a.json": '{"a": "Seeǂ $t(common.name), <0>{{n, number}}</0> orǂ @:linked.key"}',
    "messages.json": """{"a": {"message": "Hiǂ $USER$", "description": "A greeting",
        "placeholders": {"user": {"content": "$1", "example": "Ann Lee"}}}}""",
    "a.json": '[{"id": "a", "defaultMessage": "Saveǂ", "description": "A button"}]',
    "a.arb": """{"a": "lǂ'{x}, okǂ", "@a": {"description": "A text"}}""",
    "en.yml": "# Top\na: &x Openǂ itǂ # Beside\nb: *x\nc: 'Itǂ''sǂ'\nd: |\n  Oneǂ.\n\n  Twoǂ.\n\n"
    "e: >-\n  Foldedǂ\nf: yes\ng: [Upǂ, \"Downǂ\"]\nh: '%B %d, %Y'\ni: !ruby Code\n",
    "a.xml": android(r"""<!-- Top -->
        <string name="a">Itǂ\'sǂ <b>%1$s</b> &amp; moreǂ\n</string>
        <string name="b" translatable="false">Acme</string><string name="c">@string/a</string>
        <string name="d">Hiǂ <xliff:g id="n">%s</xliff:g> atǂ <xliff:g>Acme</xliff:g></string>
        <string name="e"><![CDATA[<i>Goǂ</i> & seeǂ]]></string>
        <string-array name="f"><item>Marsǂ</item></string-array><color name="g">red</color>"""),
    "a.strings": '/* Top */\n"Open it" = "Openǂ \\"%@\\"\\n";\nkey="Goǂ"; // Beside\n"alone";\n',
    "messages.properties": "# Tôp\na\\ b = Openǂ {0}''sǂ\\n\r\nc:&Saveǂ\nd\nurl=https\\://a.org\n",
    "a.resx": """<root>
        <data name="a.Text"><value>Rǂ&amp;Dǂ &lt; 2</value><comment>Note</comment></data>
        <data name="b" type="System.Drawing.Color"><value>Blue</value></data>
        <data name="&gt;&gt;a.Name"><value>Button</value></data>
        <data name="a.ImageKey"><value>Open</value></data>
        <data name="c"><value>Acme</value><comment>{Locked}</comment></data></root>""",
}


@pytest.mark.parametrize("name", TRANSLATED)
def test_only_the_words_of_values_change(name):
    source = TRANSLATED[name].replace("ǂ", "")
    assert written(name, source) == TRANSLATED[name]
    assert written(name, source, str) == source


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "en.json",
            '{\n  "f_other": "{{count}} files",\n  "f_one": "{{count}} file"\n}',
            '{\n  "f_few": "{{count}} pliki",\n  "f_many": "{{count}} plików",\n'
            '  "f_other": "{{count}} pliku",\n  "f_one": "{{count}} plik"\n}',
        ),
        (
            "a.yml",
            "en:\r\n  f:\r\n    zero: None\r\n"
            "    one: '%{count} file'\r\n    other: '%{count} files'\r\n",
            "pl:\r\n  f:\r\n    zero: None\r\n"
            "    one: '%{count} plik'\r\n    few: '%{count} pliki'\r\n"
            "    many: '%{count} plików'\r\n    other: '%{count} pliku'\r\n",
        ),
        (
            "a.xml",
            android(
                '<plurals name="other"><item quantity="one">%d file</item> '
                '<item quantity="other"><xliff:g>%d</xliff:g> files</item></plurals>'
            ),
            android(
                '<plurals name="other"><item quantity="one">%d plik</item> '
                '<item quantity="few"><xliff:g>%d</xliff:g> pliki</item> '
                '<item quantity="many"><xliff:g>%d</xliff:g> plików</item> '
                '<item quantity="other"><xliff:g>%d</xliff:g> pliku</item></plurals>'
            ),
        ),
        (
            "a.arb",
            '{"@@locale": "en", "f": "{n, plural, =1{1 file} other{{n} files}}"}',
            '{"@@locale": "pl", "f": "{n, plural, =1{1 plik} few{{n} pliki} many{{n} plików} '
            'other{{n} pliku}}"}',
        ),
    ],
)
def test_plurals_follow_the_target_language(name, source, expected):
    assert written(name, source, polish, target="pl") == expected


def test_forms_that_the_target_lacks_go():
    source = '{"a_one": "A", "a_other": "B", "c_other": "C", "c_one": "D", "kind_other": "Other"}'
    expected = '{"a_other": "Bǂ", "c_other": "Cǂ", "kind_other": "Otherǂ"}'
    assert written("en.json", source, target="ja") == expected
    source = "en:\n  a:\n    one: A\n    other: B\n  c: {other: C, one: D}\n"
    assert written("a.yml", source, target="ja") == "ja:\n  a:\n    other: Bǂ\n  c: {other: Cǂ}\n"


def test_an_anchor_in_a_plural_is_neither_copied_nor_lost():
    source = "a:\n  one: &x A\n  other: &y B\nb: [*x, *y]\n"
    for target in ("pl", "ja"):
        assert yaml.safe_load(written("en.yml", source, str, target=target))["b"] == ["A", "B"]


def test_the_count_is_the_number_that_the_plural_word_follows():
    items = '<item quantity="one">%1$d file in %2$d s</item>'
    items += '<item quantity="other">%1$d files in %2$d s</item>'
    slots = read("a.xml", android(f'<plurals name="a">{items}</plurals>'), target="cs").slots
    assert (slots[1].label, slots[1].counts) == ("a [few]", (("%1$d", "3"),))


def test_a_plural_that_cannot_have_the_targets_forms_is_reported():
    source = '{"a": "{{count}} file", "a_plural": "{{count}} files"}'
    assert [translated("en.json", source, target=tag).flawed for tag in ("de", "pl")] == [0, 1]


def test_the_root_key_stays_a_string_and_several_languages_are_refused():
    assert yaml.safe_load(written("a.yml", "en:\n  a: Go\n", target="no")) == {"no": {"a": "Goǂ"}}
    with pytest.raises(InputError, match="it holds the languages en, de"):
        read("a.yml", "en:\n  a: Go\nde:\n  a: Los\n")


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("a=E&xit", "Beenden", "a=&Beenden"),
        ("a=&Save %s", "%s speichern", "a=%s &speichern"),
        ("a=&Open...", "開く...", "a=\\u958b\\u304f(&O)..."),
        ("a=Open {0}", "Ouvrir l'{0}", "a=Ouvrir l''{0}"),
        ("a=Open it", "L'ouvrir", "a=L'ouvrir"),
        ("a=Can't open {0}", "Pas d'{0}", "a=Pas d'{0}"),
        ("a=Open \\\n   it", "= auf", "a=\\= auf"),
    ],
)
def test_properties_are_written_as_java_reads_them(source, answer, expected):
    assert written("messages.properties", source, lambda _: answer) == expected


def test_files_keep_their_encoding():
    done = translated("a.strings", '"a" = "Café";'.encode("utf-16"))
    assert done.data == '"a" = "Caféǂ";'.encode("utf-16")
    done = translated("a.properties", "# é\na=Café".encode("latin-1"))
    assert done.data == b"# \xe9\na=Caf\\u00e9\\u01c2"
    assert written("en.json", '{"a": "Caf\\u00E9"}') == '{"a": "Caf\\u00E9\\u01c2"}'


def test_android_spaces_and_signs_are_read_and_written_as_android_does():
    source = android('<string name="a">\n  One\n  two" it\'s  "</string>')
    assert read("a.xml", source).slots[0].source.text == "One two it's  "
    assert '>\\@a \\"b\\" \\u0020</string>' in written("a.xml", source, lambda _: '@a "b"')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "package.json",
            """{"name": "my-app", "version": "1.0.0", "description": "A small app.",
            "private": true, "main": "src/index.js", "license": "MIT",
            "scripts": {"test": "jest --ci", "build": "tsc"}, "dependencies": {"x": "^1.2.3"}}""",
        ),
        ("people.json", '[{"name": "Rose Baker", "city": "Reading"}, {"name": "Mark Hill"}]'),
        (
            "ci.yml",
            "name: Tests\non: [push]\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
            "      - name: Run the tests\n        run: npm run test\n",
        ),
        ("pod.yml", "apiVersion: v1\nkind: Pod\nspec:\n  restartPolicy: Always\n  priority: 1\n"),
        ("db.properties", "url=jdbc:h2:mem\nuser=admin\nlevel=DEBUG\nsize=5\nstrict=true\n"),
    ],
)
def test_settings_and_data_stay(name, text):
    assert written(name, text) == text


def test_among_settings_plain_text_is_translated():
    expected = """{"title": "Shopǂ", "a": "Thanksǂ aǂ lotǂ", "signIn": "Signǂ Inǂ",
        "font": "Open Sans", "b": "#fff", "c": true, "d": "/img/a.png"}"""
    done = translated("site.json", expected.replace("ǂ", ""))
    assert (done.data.decode(), done.kept) == (expected, 1)


def test_what_is_for_programs_is_told_from_words():
    stay = (
        "true #FFAA00 /img/a.png ./a img/a/b C:\\Temp a.example.org snake_case camelCase MAX_SIZE"
    )
    stay += (
        " mailto:a@b.org en-US v1.2 12px :day %u%n HH:mm text/html --force {{a}} <br/> ann@b.org"
    )
    assert [text for text in [*stay.split(), "MMM d, yyyy"] if is_for_people(text)] == []
    words = "OK am Loading... On/Off and/or e-mail Note: e.g. 2nd 保存 Add 3D Mmm N/A Error:%s"
    assert [text for text in words.split() if not is_for_people(text)] == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{\n"a": "b"\n"c": "d"}', "line 3: malformed JSON: expecting ','"),
        ("a.json", '{"a": "b', "line 1: malformed JSON: unterminated string"),
        ("a.json", "[" * 100_000, "deeper than the limit"),
        ("a.json", b'{"a": "\xe9"}', "not UTF-8"),
        ("a.yml", "a: b\n  c: d\n", "line 2: malformed YAML"),
        ("a.yml", "a:\n\tc: d\n", "line 2: .*indented with a tab"),
        ("a.yml", "[" * 1000, "deeper than the limit"),
        ("a.strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', "line 2: not .*semicolon"),
        ("a.strings", b"bplist00\xd1", "compiled"),
        ("a.properties", "a=b\nc=C:\\users", "line 2: .*hexadecimal"),
        ("a.xml", "<resources><string>a & b</string></resources>", "line 1: malformed XML"),
        ("a.xml", "", "malformed XML"),
        ("a.xml", android('<plurals><item quantity="eins"/></plurals>'), 'line 2: "eins"'),
        ("a.xml", "<urlset/>", "it starts with <urlset>"),
        ("a.resx", "<html/>", "not .NET resources"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_file_gets_its_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


def test_other_xml_is_no_document():
    files = (SourceFile.of(data, "a.xml") for data in (b"<resources/>", b"<urlset/>"))
    assert list(map(registry.reads, files)) == [True, False]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.arb", '{"door": "Open", "@door": {"description": "A state"}}'),
        ("a.json", '{"door": {"message": "Open", "description": "A state"}}'),
        ("a.yml", "# Far\n\n# A state\ndoor: Open\n"),
        ("a.xml", android('<!-- Far -->\n\n<!-- A state -->\n<string name="door">Open</string>')),
        ("a.strings", '// Far\n\n/* A state */\n"door" = "Open";'),
        ("a.properties", "# Far\n\n# A state\ndoor=Open"),
        (
            "a.resx",
            '<root><data name="door"><value>Open</value><comment>A state</comment></data></root>',
        ),
    ],
)
def test_the_model_is_shown_the_key_and_its_comment(tmp_path, name, text):
    engine = ScriptedEngine({"Open": "Offen"})
    with Translator(model=engine.selection(), home=tmp_path) as translator:
        done = translator.translate_document(SourceFile.of(text.encode(), name), "en", "de")
    assert done.data.decode() == text.replace("Open", "Offen")
    assert ": door: A state\n" in engine.requests[-1].prompt.question


def test_a_memorys_translation_of_the_whole_string_stands(tmp_path):
    units = ("Saved. Go on, %{name}.", "Weiter so, %{name}."), ("E&amp;xit", "B&amp;eenden")
    (tmp_path / "a.tmx").write_text(tmx(*units))
    file = SourceFile.of(b"a=Saved. Go on, %{name}.\nb=E&xit", "a.properties")
    with Translator(model=ScriptedEngine().selection(), home=tmp_path) as translator:
        done = translator.translate_document(file, "en", "de", memories=[tmp_path / "a.tmx"])
    assert done.data == b"a=Weiter so, %{name}.\nb=B&eenden"


def own_reader(name):
    return lambda data: read(name, data).slots[0].whole.source.text


ANY_TEXT = st.lists(
    st.sampled_from([*"\"'\\#:-@?&<>{},|=!%  \n\té😀\u2028\x85", "]]>", "no", "\\u", "1"])
)


@pytest.mark.parametrize(
    ("name", "text", "parser"),
    [
        ("en.json", '{"a": "Go"}', lambda data: json.loads(data)["a"]),
        *(
            ("en.yml", text, lambda data: yaml.safe_load(data)["a"])
            for text in (
                "a: Go\nb: 1",
                "a: 'Go'",
                "{a: Go, b: 1}",
                "a: |-\n  Go\nb: 1",
                "a: >-\n Go",
            )
        ),
        ("a.xml", android('<string name="a">Go</string>'), own_reader("a.xml")),
        ("a.xml", android('<string name="a"><![CDATA[Go]]></string>'), own_reader("a.xml")),
        ("a.strings", "a = Go;", own_reader("a.strings")),
        ("messages.properties", "a Go", own_reader("messages.properties")),
        ("a.resx", '<root><data name="a"><value>Go</value></data></root>', own_reader("a.resx")),
    ],
)
@settings(max_examples=60, derandomize=True, deadline=None)
@given(ANY_TEXT, ANY_TEXT)
def test_any_translation_reads_back_as_it_was_given(name, text, parser, before, after):
    target = "".join([*before, " Los geht ", *after, "es"])
    content = read(name, text)
    content.slots[0].fill(Segment.of(target), ())
    assert parser(content.render()) == target
