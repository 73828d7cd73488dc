import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from documents_support import read, translated, unzipped, zipped
from termwise import InputError

STORY = "Stories/Story_u1.xml"
MAP = '<?aid style="50"?><Document xmlns:p="p"><p:Story src="Stories/Story_u1.xml"/>%s</Document>'


def spelled(short):
    """P, C and T stand for a range of paragraphs, a range of characters, and content."""
    names = {"P": "ParagraphStyleRange", "C": "CharacterStyleRange", "T": "Content"}
    names["L"] = "HyperlinkTextSource"
    return re.sub(r"(</?)([PCTL])\b", lambda m: m[1] + names[m[2]], short)


def idml(story, in_map="", **more):
    written = f"<a><Story><StoryPreference/><P>{story}</P></Story></a>"
    return zipped(**{"designmap.xml": MAP % in_map, STORY: spelled(written), **more})


def story(short, translate, **options):
    written = unzipped(translated("a.idml", idml(short), translate, **options).data)[STORY].decode()
    return re.search(spelled("<StoryPreference/><P>(.*)</P>"), written, re.S)[1]


def sources(data):
    return [slot.source.text for slot in read("a.idml", data).slots]


def test_formatting_and_links_follow_their_words():
    bold = '<C Skew="5"><Properties><AppliedFont>Minion</AppliedFont></Properties><T>%s</T></C>'
    link = '<L Self="u2"><T>%s</T></L>'
    written = (
        f'<C><T>Cl</T></C><C KerningValue="5"><T>ose the </T></C>{bold % "safety"}'
        f"<C><T> </T>{link % 'valve'}<T>.</T><Br/><T>1 2</T></C>"
    )
    answer = {"Close the <g1>safety</g1> <g2>valve</g2>.": "<g2>Ventil</g2> <g1>sicher</g1> zu."}
    assert story(written, answer) == spelled(
        f"<C>{link % 'Ventil'}<T> </T></C>{bold % 'sicher'}<C><T> zu.</T><Br/><T>1 2</T></C>"
    )


def test_special_characters_are_codes():
    answer = {"Page <x1/> of<x2/>all<x3/>pages": "Seite <x1/> von<x2/>allen<x3/>Seiten"}
    assert story("<C><T>Page <?ACE 18?> of\tall\u2028pa\xadges</T></C>", answer) == spelled(
        "<C><T>Seite <?ACE 18?> von\tallen\u2028Seiten</T></C>"
    )


def test_tables_notes_variables_and_descriptions_are_translated_but_not_deletions():
    def inside(start, text):
        return f"<{start}><P><C><T>{text}</T></C></P></{start.split()[0]}>"

    deleted = (
        '<Change ChangeType="DeletedText"><T>old</T>' + inside("Footnote", "Gone") + "</Change>"
    )
    written = (
        f"<C><T>One</T>{inside('Footnote', 'Foot')}<T> n</T>{deleted}"
        '<Change ChangeType="InsertedText"><T>ew</T></Change>'
        f"<Table>{inside('Cell', 'Cell')}</Table><T>Two</T>{inside('Note', 'Note')}</C>"
    )
    variable = "<{0}><Contents>Manual</Contents></{0}>".format("CustomTextVariablePreference")
    spread = ("<a>" + '<ObjectExportOption CustomAltText="%s"/>' * 2 + "</a>") % ("A pump", "$ID/")
    data = idml(written, variable, **{"Spreads/Spread_u3.xml": spread})
    assert sources(data) == ["One new", "Two", "Foot", "Cell", "Note", "Manual", "A pump"]
    done = translated("a.idml", data).data
    assert sources(done) == [
        "Oneǂ nǂewǂ", "Twoǂ", "Footǂ", "Cellǂ", "Noteǂ", "Manualǂ", "Aǂ pumpǂ"
    ]  # fmt: skip
    assert spelled(deleted) in unzipped(done)[STORY].decode()
    assert b'<?aid style="50"?>' in unzipped(done)["designmap.xml"]


def test_readings_neither_cut_words_nor_reach_the_translation():
    ruby = '<C RubyFlag="1" RubyString="%s"><T>%s</T></C>'
    kept = f"{ruby % ('ひ', '日')}{ruby % ('ひ', '日')}"
    written = (
        f"{ruby % ('あんぜん', '安全')}{ruby % ('べん', '弁')}<C><T>を閉じる。</T><Br/></C>{kept}"
    )
    answer = {"安全弁を閉じる。": "Close the safety valve.", "日日": "日日"}
    assert story(written, answer, source="ja", target="en") == spelled(
        f"<C><T>Close the safety valve.</T></C><C><Br/></C>{kept}"
    )


def test_a_link_that_goes_on_in_the_next_paragraph_stays_one_link():
    written = '<C><T>See </T><L Self="u2"><T>this</T><Br/><T>that</T></L><T> too</T></C>'
    answer = {"See <g1>this</g1>": "<g1>Dies</g1> lesen", "<g1>that</g1> too": "auch <g1>das</g1>"}
    assert story(written, answer) == spelled(
        '<C><L Self="u2"><T>Dies</T><T> lesen</T><Br/><T>auch das</T></L></C>'
    )


LEAVES = st.sampled_from(
    ["<T>pump </T>", "<T>Go.</T>", "<T>\t<?ACE 4?></T>", "<Br/>", "<Image/>", "<C/>"]
)
STORIES = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda start, parts: f"<{start}>{''.join(parts)}</{start[0]}>",
        st.sampled_from(["C", 'C Skew="5"', 'L Self="?"']),
        st.lists(inner, min_size=1, max_size=4),
    ),
    max_leaves=12,
)


def reordered(text):
    """The last pair or word comes first."""
    found = re.fullmatch(r"(.*?)(<(g\d+)>.*</\3>)", text)
    depth = found and found[1].count("<g") - found[1].count("</g")
    return f"{found[2]} und {found[1]}" if found and not depth else f"{text} und"


@given(STORIES)
def test_any_nesting_keeps_each_link_object_and_word_once(written):
    numbers = iter(range(99))
    written = re.sub(r'"\?"', lambda _: f'"u{next(numbers)}"', f"<C>{written}</C>")
    before, after = spelled(written), story(written, reordered)
    for kept in (r'Self="\w+"', "<Br/>", "<Image/>", "ACE", "\t", "pump", "Go"):
        assert sorted(re.findall(kept, after)) == sorted(re.findall(kept, before))
    root = etree.fromstring(f"<a>{after}</a>")
    assert not root.xpath("//text()[not(parent::Content)] | //Content/*")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.indd", b"", "export it as IDML"),
        ("a.idml", idml("")[:-30], "damaged"),
        ("a.idml", zipped(**{"designmap.xml": MAP % ""}), "damaged"),
        ("a.idml", idml("<C>"), r"Story_u1\.xml\), line 1: malformed XML"),
    ],
    ids=range(4),
)
def test_what_cannot_be_read_says_why(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read(name, data)
