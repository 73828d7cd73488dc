from hypothesis import given
from hypothesis import strategies as st

from termwise.alignment.codes import place_codes
from termwise.text import tagged
from termwise.text.segment import Segment, Span
from termwise.translation.masking import Masked, parse_answer
from termwise.translation.pieces import pieces

BITS = [
    "<b>",
    "</b>",
    "<i x='1'>",
    "</i>",
    "<br/>",
    "<br1>",
    " ",
    "\n",
    "valve",
    "Stop. ",
    "<",
    "&",
]
BITS += ["<|im_end|>", "<g1>", "阀门", ", ", "12"]
texts = st.lists(st.sampled_from(BITS), max_size=14).map("".join)


def test_only_tags_are_codes():
    segment = tagged.parse("Close the <b0>valves</b0> if p < 3 & <your name> stops<br1>")
    assert segment.text == "Close the valves if p < 3 & <your name> stops"
    assert [code.markup for code in segment.codes] == ["<b0>", "</b0>", "<br1>"]


def test_spans_point_into_the_markup():
    segment = tagged.parse("<x/>a safety <b>valve</b>.")
    start = segment.flat.index("safety")
    span = segment.markup_span(Span(start, start + len("safety valve")))
    assert span.of(segment.markup) == "safety <b>valve"


@given(texts | st.text())
def test_parsing_loses_nothing(text):
    assert tagged.parse(text).markup == text


@given(texts)
def test_pieces_make_up_the_segment(text):
    assert "".join(piece.markup for piece in pieces(tagged.parse(text), "en")) == text


@given(texts)
def test_a_copied_answer_restores_the_source(text):
    masked = Masked(tagged.parse(text))
    shown = masked.segment.markup
    assert "\n" not in shown and "<|" not in shown
    assert masked.has_its_codes(parse_answer(shown))
    assert masked.restore(parse_answer(shown)).markup == text


@given(texts, st.text("ab c.,-阀", min_size=1, max_size=25))
def test_placed_codes_are_complete_and_well_nested(text, target):
    source = tagged.parse(text)
    placed = place_codes(source, target)
    assert sorted(map(repr, placed.codes)) == sorted(map(repr, source.codes))
    assert placed.is_well_nested() or not source.is_well_nested()
    assert placed.text.replace(" ", "") == target.replace(" ", "")


def test_codes_follow_their_words():
    source = tagged.parse("Open the <b>red</b> valve, then press <i>Start 2</i>.<br/> Wait.")
    target = "Abra la válvula roja y pulse Inicio 2. Espere."
    placed = place_codes(source, target, renderings={source.codes[0].id: "rojo"})
    assert placed.markup == "Abra la válvula <b>roja</b> y pulse <i>Inicio 2</i>.<br/> Espere."


def test_an_empty_segment():
    assert Segment.of("", "").parts == ()
