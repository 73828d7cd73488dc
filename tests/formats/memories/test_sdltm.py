import pytest

from support import PUBLIC_DATA, json_lines, needs_public_data, termwise
from termwise import InputError
from termwise.formats.memories import memories
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair
from trados_support import DRAFT, TRANSLATED, sdltm, tag

EN_DE = Pair("en", "de")


def units(data, pair=EN_DE):
    return list(memories.read(SourceFile.of(data, "a.sdltm"), pair))


def test_a_unit_has_its_tags_its_author_and_its_date_in_either_direction():
    source = f"{tag('Start', 1, 1)}Open{tag('End', 1)} {tag('Standalone', 2, 2)} &amp; go"
    target = f"{tag('Standalone', 1, 2)} {tag('Start', 2, 1)}öffnen{tag('End', 2)}"
    (unit,) = units(data := sdltm((source, target)))
    assert unit[:5] == (
        "<g1>Open</g1> <x2/> & go", "<x2/> <g1>öffnen</g1>", False, "2020-02-05T15:44:34Z", "ann"
    )  # fmt: skip
    assert units(data, Pair("de", "en"))[0][:2] == (
        "<x1/> <g2>öffnen</g2>",
        "<g2>Open</g2> <x1/> & go",
    )


def test_drafts_rejections_and_raw_machine_output_are_unconfirmed():
    flags = {1: False, DRAFT: True, TRANSLATED: False, 0x30001: True, 0x40201: False}
    flags |= {0x50001: True, 0x60001: False, 2: True, 0x20002: False, None: False}
    found = units(sdltm(*(("a", "b", own) for own in flags)))
    assert [unit.is_machine for unit in found] == list(flags.values())


def test_a_status_field_of_the_owners_counts_where_trados_has_none():
    script = """
        CREATE TABLE attributes (id, name); INSERT INTO attributes VALUES (7, 'Status');
        CREATE TABLE picklist_values (id, attribute_id, value);
        INSERT INTO picklist_values VALUES (3, 7, 'Rejected');
        CREATE TABLE picklist_attributes (translation_unit_id, picklist_value_id);
        INSERT INTO picklist_attributes VALUES (2, 3)"""
    found = units(sdltm(("a", "b", 1), ("c", "d", 1), script=script))
    assert [unit.is_machine for unit in found] == [False, True]


def test_bad_units_are_left_out_and_named_and_nothing_is_written_beside_the_file(tmp_path):
    (folder := tmp_path / "a #1 %20").mkdir()
    data = sdltm(("Stop.", "Halt."), ("Go&#x1;", "Los"), ("Wait", " "))
    (path := folder / "Acme.SDLTM").write_bytes(data[:18] + b"\2\2" + data[20:])  # with a log
    before = path.read_bytes()
    done = termwise("memory", path, "--from", "en", "--to", "de", "--json")
    assert [(row["source"], row["target"]) for row in json_lines(done.stdout)] == [
        ("Stop.", "Halt.")
    ]
    assert "control character: entry 2" in done.stderr and "languages: entry 3" in done.stderr
    assert list(folder.iterdir()) == [path] and path.read_bytes() == before
    assert units(before)[0].target == "Halt."


@pytest.mark.parametrize(
    ("given", "expected"),
    [(("", ""), ("en-US", "de-DE")), (("de", ""), ("de", "en-US")), (("", "en"), ("de-DE", "en"))],
)
def test_it_states_its_languages(given, expected):
    assert memories.completed_languages(SourceFile.of(sdltm(), "a.sdltm"), *given) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "encrypted, or not a Trados memory"),
        (bytes(range(256)) * 16, "encrypted, or not a Trados memory"),
        (sdltm(*[("a" * 500, "b")] * 50)[:-9000], "damaged"),
        (sdltm(script="ALTER TABLE translation_memories RENAME source_language TO a"), "damaged"),
        (sdltm(("<", "b")), "none of its units can be read"),
        (sdltm(("Valve", "b")).replace(b"Valve", b"V\xfflve"), "none of its units can be read"),
        (sdltm().replace(b"CREATE", b"CR\xffATE"), "damaged"),
        (sdltm(languages=("fr-FR", "de-DE")), "no units from en to de; it has de-DE, fr-FR"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        units(data)


@needs_public_data
@pytest.mark.parametrize(
    ("name", "pair", "count", "tagged"),
    [
        ("software-2009-en-de", EN_DE, 12, 10),
        ("groupshare-2017-ro-en", Pair("ro", "en"), 3, 0),
        ("fields-2020-en-de", EN_DE, 19, 5),
        ("empty-2021-en-id", Pair("en", "id"), 0, 0),
    ],
)
def test_memories_that_trados_made(name, pair, count, tagged):
    found = list(memories.read(SourceFile.at(PUBLIC_DATA / f"files/trados/{name}.sdltm"), pair))
    assert len(found) == count and sum("<" in unit.source for unit in found) == tagged
    assert all(unit.date.startswith("20") and unit.author and not unit.is_machine for unit in found)
