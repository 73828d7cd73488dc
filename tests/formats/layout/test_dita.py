import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from documents_support import read, translated
from termwise import InputError
from termwise.formats import registry
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

HEAD = '<?xml version="1.0"?>\r\n<!DOCTYPE topic SYSTEM "topic.dtd" [<!ENTITY name "Acme">]>\r\n'


def topic(body, language="de"):
    return f"{HEAD}<topic id='a' xml:lang='{language}'>{body}</topic>\n"


def done(body, translate):
    written = translated("a.dita", topic(body, "en-us"), translate).data.decode()
    start, end = topic("|").split("|")
    assert written.startswith(start) and written.endswith(end)
    return written[len(start) : -len(end)]


def sources(body):
    return [slot.source.text for slot in read("a.dita", topic(body, "en")).slots]


def test_markup_follows_its_words_and_stays_as_it_was_written():
    body = "<p>\n  &name;&#39;s <b\n>new</b>\n  <xref href='a#b'>valve</xref>&nbsp;is.\n</p>"
    answer = {
        "<x1/>'s <g2>new</g2> <g3>valve</g3><x4/>is.": "<g3>Ventil</g3> <g2>&</g2> <x1/><x4/>zu."
    }
    assert done(body, answer) == (
        "<p>\n  <xref href='a#b'>Ventil</xref> <b\n>&amp;</b> &name;&nbsp;zu.\n</p>"
    )


def test_notes_index_entries_and_menus_are_codes_with_text_of_their_own():
    frame = (
        "<p>%s<indexterm>%s</indexterm><fn><p>%s</p></fn> <menucascade><uicontrol>%s</uicontrol> "
        '<uicontrol>%s</uicontrol></menucascade><image href="a.png" alt="%s"/></p>'
    )
    answer = {"Use<x1/><x2/> <x3/><x4/>": "Nutze<x1/><x2/> <x3/><x4/>", "menu": "Menü"}
    answer |= {"Or not.": "Oder nicht.", "File": "Datei", "Open": "Öffnen", "A & B": 'A "B"'}
    assert done(frame % ("Use", "menu", "Or not.", "File", "Open", "A &amp; B"), answer) == (
        frame % ("Nutze", "Menü", "Oder nicht.", "Datei", "Öffnen", "A &quot;B&quot;")
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Run <codeph>ls</codeph>:<codeblock><b>rm</b></codeblock>go</p>", ["Run :", "go"]),
        ('<ul translate="no"><li>A</li><li translate="yes">B</li></ul>', ["B"]),
        ('<p>Use <ph translate="no">Acme</ph><ph conref="a#b">stale</ph></p>', ["Use "]),
        ('<p conkeyref="a/b">stale</p><p conaction="pushreplace" conref="a#b">new</p>', ["new"]),
        ('<p>Say <q xml:lang="fr">oui</q></p><p xml:lang="en-GB">Yes</p>', ["Say ", "Yes"]),
        ("<keywords><keyword>pump</keyword><keyword>valve</keyword></keywords>", ["pump", "valve"]),
        ("<p><b>Do</b> <i>not</i></p>", ["Do not"]),
        ("<p>A<draft-comment>Fix</draft-comment></p><prolog><author>Ann</author></prolog>", ["A"]),
        ('<p>A <own>b</own> <key class="+ topic/ph pr-d/codeph x/key ">c</key></p>', ["A b "]),
        ("<lines>one\n two</lines><p><![CDATA[a < b]]></p>", ["one\n two", "a < b"]),
        ("<p>Before<ul><li>In</li></ul>after</p>", ["Before", "In", "after"]),
    ],
)  # fmt: skip
def test_what_is_translated(body, expected):
    assert sources(body) == expected


def test_a_map_gets_its_titles_and_keeps_its_addresses():
    frame = (
        '<map%s><title>%s</title><topicref href="care.dita" navtitle="%s"><topicmeta>'
        "<navtitle>%s</navtitle></topicmeta></topicref></map>"
    )
    written = translated("a.ditamap", frame % ("", "Pump", "Care", "Use"), target="he").data
    assert written.decode() == frame % (' xml:lang="he" dir="rtl"', "Pumpǂ", "Careǂ", "Useǂ")


def test_the_source_language_is_the_roots():
    file = SourceFile.of(topic("", "fr-FR").encode(), "a.dita")
    assert registry.read(file, lambda source, _: Pair(source, "de")).languages.source == "fr-FR"


@pytest.mark.parametrize(
    ("encoding", "mark"), [("iso-8859-1", b""), ("utf-16-le", codecs.BOM_UTF16_LE)]
)
def test_a_file_stays_in_its_encoding(encoding, mark):
    written = (
        f'<?xml version="1.0" encoding="{encoding.removesuffix("-le")}"?><topic><p>Café</p></topic>'
    )
    data = translated("a.dita", mark + written.encode(encoding), {"Café": "„Café“ €"}).data
    assert data.startswith(mark) and etree.fromstring(data).findtext("p") == "„Café“ €"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("<topic>\n<p></topic>", "line 2: malformed XML: mismatched tag"),
        ("", "malformed XML: no element found"),
        ("<topic>é</topic>".encode("cp1252"), "save it as UTF-8"),
        ("<p>" * 300 + "</p>" * 300, "nested deeper than the limit"),
    ],
    ids=range(4),
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read("a.dita", data)


@pytest.mark.parametrize("name", ["fn", "ph", "p"])
def test_the_deepest_nesting_is_translated(name):
    assert (
        done(f"<{name}>a " * 78 + f"</{name}>" * 78, lambda t: t.replace("a", "ä")).count("ä") == 78
    )


BODIES = st.recursive(
    st.sampled_from(
        ["pump", " ", "\r\n", "Go.", "&lt;", "&name;", "<!--c-->", "<?p i?>", "<xref/>"]
    ),
    lambda inner: st.builds(
        lambda name, parts: f"<{name}>{''.join(parts)}</{name} >",
        st.sampled_from(["p", "b", "ph", "fn", "lines", "li"]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@given(BODIES)
def test_any_topic_comes_back_as_it_was_and_loses_no_word(body):
    assert done(body, str) == body
    changed = done(body, lambda text: text.replace("pump", "Pumpe"))
    assert changed.split() == body.replace("pump", "Pumpe").split()
