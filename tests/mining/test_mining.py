import asyncio
import random
import threading

import openpyxl
import pytest
from lxml import etree

from support import (
    EXAMPLES,
    PUBLIC_DATA,
    ScriptedEngine,
    eventually,
    json_lines,
    needs_public_data,
    termwise,
    tmx,
)
from termwise import Client
from termwise.alignment import statistical
from termwise.mining import mined
from termwise.mining.induction import MinedPair, induce
from termwise.mining.review_files import WRITERS
from termwise.text.languages import Pair

EN_DE = Pair("en", "de")
PARTS = {
    "impeller": "Laufrad",
    "housing": "Gehäuse",
    "pressure gauge": "Manometer",
    "rotary piston": "rotierender Kolben",
    "gasket": "Dichtung",
    "strainer": "Sieb",
}
VERBS = {"Inspect": "prüfen", "Rinse": "spülen", "Replace": "ersetzen", "Tighten": "anziehen"}


def corpus(size=200):
    chance = random.Random(1)
    for number in range(size):
        parts, verb = chance.sample(list(PARTS), chance.randint(1, 2)), chance.choice(list(VERBS))
        german = " und ".join(PARTS[part] for part in parts)
        yield f"{number}. {verb} {' and '.join(parts)}.", f"{number}. {german} {VERBS[verb]}."


@pytest.fixture
def engine():
    return ScriptedEngine(lambda _: "Vom Modell übersetzt.")


def test_words_compounds_and_phrases_are_mined():
    pairs = {(p.source, p.target): p for p in induce(list(corpus()), EN_DE, statistical.align)}
    assert set(PARTS.items()) | set(VERBS.items()) <= pairs.keys()
    assert all("the" not in (source.split()[0], source.split()[-1]) for source, _ in pairs)
    gasket = pairs["gasket", "Dichtung"]
    assert gasket.count > 10 and 0.5 < gasket.score < 1 and "gasket" in gasket.example[0]


def test_mined_hints_stay_in_their_profile_and_ignore_machine_output(translator, engine, write):
    units = list(corpus())
    drafts = [(*unit, ' creationid="MT!">') for unit in units]
    for name, own in (("a", units), ("b", drafts), ("c", [("Go.", "Los.")])):
        translator.save_profile(name, *EN_DE, memories=[write(f"{name}.tmx", tmx(*own))])
    hinted = []
    for name in "abc":
        translator.translate("A strainer is cheap.", profile=name, no_repair=True)
        hinted.append('"strainer" means "Sieb"' in engine.requests[-1].prompt.question)
    assert hinted == [True, False, False]


def test_beside_an_example_there_are_no_mined_hints(translator, engine, write):
    close = ("The cheap new gasket lies under the", "Die billige neue Dichtung liegt unter dem")
    memory = write("m.tmx", tmx(*corpus(), (f"{close[0]} lid.", f"{close[1]} Deckel.")))
    translator.translate(f"{close[0]} strainer.", *EN_DE, memories=[memory], no_repair=True)
    prompt = engine.requests[0].prompt
    assert "Deckel" in prompt.examples[-1][1]
    assert "means" not in prompt.question


def test_a_server_does_not_wait_for_mining_and_mines_once(listen, write, monkeypatch):
    gate, calls, mine = threading.Event(), [], mined.mine

    async def slow(*arguments):
        calls.append(arguments)
        await asyncio.to_thread(gate.wait)
        await mine(*arguments)

    monkeypatch.setattr(mined, "mine", slow)
    path = write("m.tmx", tmx(*corpus()))
    with Client(listen()) as client:
        first = client.translate("A strainer is cheap.", *EN_DE, memories=[path])
        gate.set()
        assert first.target and not first.terms
        assert eventually(lambda: client.look_up_terms("A strainer", *EN_DE, memories=[path]))
    assert len(calls) == 1


@pytest.mark.parametrize("name", ["t.tbx", "t.xlsx", "t.csv"])
def test_the_mined_file_is_a_termbase(write, tmp_path, name):
    assert termwise("mine", write("m.tmx", tmx(*corpus())), "-o", tmp_path / name).returncode == 0
    read = termwise("terms", tmp_path / name, "--from", "en", "--to", "de", "--json").stdout
    assert set(PARTS.items()) <= {(pair["source"], pair["target"]) for pair in json_lines(read)}


@pytest.mark.torch
def test_mbert_aligns_a_memory_too_small_for_statistics(tmp_path):
    out = tmp_path / "t.csv"
    done = termwise("mine", EXAMPLES / "pumps.tmx", "-o", out, "--aligner", "mbert")
    assert done.returncode == 0, done.stderr
    assert "hose,manguera" in out.read_text("utf-8") and "pump,bomba" in out.read_text("utf-8")


FORMULA = MinedPair("a", "b", 0.5, 2, 1, ("=1+1 <&>", "@x \x01"))


def test_a_spreadsheet_holds_no_formula(write):
    sheet = openpyxl.load_workbook(write("t.xlsx", WRITERS[".xlsx"]([FORMULA], EN_DE))).active
    assert (sheet["F2"].value, sheet["F2"].data_type) == ("=1+1 <&>", "s")
    assert b",'=1+1 <&>,'@x" in WRITERS[".csv"]([FORMULA], EN_DE)


@needs_public_data
def test_mined_tbx_is_valid_tbx_basic():
    schemas = PUBLIC_DATA / "schemas" / "tbx-2008-basic"
    document = etree.fromstring(WRITERS[".tbx"]([FORMULA], EN_DE))
    etree.DTD(str(schemas / "TBXBasiccoreStructV02.dtd")).assertValid(document)
    etree.RelaxNG(file=str(schemas / "TBXBasicRNGV02.rng")).assertValid(document)
