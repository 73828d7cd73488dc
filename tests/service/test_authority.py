"""No sequence of edits, file changes and confirmations lets a lower rank overrule a higher one."""

import random

import pytest

from support import ScriptedEngine, tmx
from termwise import Status, TermPair

PAIRS = [(s, t) for s in ("valve", "shaft") for t in ("Ventil", "Welle", "Klappe")]
STATUSES = ["preferred", "admitted", "forbidden"]
SENTENCES = ["Close the valve.", "Wait 5 minutes.", "Wait 7 minutes."]


@pytest.fixture
def engine():
    return ScriptedEngine(lambda _: "Vom Modell.")


@pytest.mark.parametrize("seed", range(6))
def test_terms(translator, write, seed):
    chance = random.Random(seed)
    typed, removed, in_file, mined = {}, {}, {}, {}
    translator.save_profile("a", "en", "de")

    def forget(pair):
        for edits in (typed, removed, mined):
            edits.pop(pair, None)

    for _ in range(60):
        pair, status = chance.choice(PAIRS), chance.choice(STATUSES)
        step = chance.choice(["file", "add", "remove", "accept", "discard", "undo"])
        if step == "file":
            in_file = {one: chance.choice(STATUSES) for one in chance.sample(PAIRS, 2)}
            rows = "".join(f"{s},{t},{own}\n" for (s, t), own in in_file.items())
            translator.save_profile("a", termbases=write("t.csv", f"en,de,status\n{rows}"))
        elif step == "undo":
            for edit in translator.edits(profile="a")[:1]:
                translator.undo_edits([edit.id], profile="a")
                forget((edit.pair.source, edit.pair.target))
        else:
            translator.change_terms(profile="a", **{step: [TermPair(*pair, Status(status))]})
            was_typed = pair in typed
            if step == "add":
                forget(pair)
                typed[pair] = status
            elif step == "remove":
                typed.pop(pair, None)
                mined.pop(pair, None)
                if pair in in_file and not was_typed:
                    removed[pair] = in_file[pair] == "forbidden"
            elif not was_typed and pair not in removed:
                mined[pair] = step

        customers = {
            one: own for one, own in in_file.items() if removed.get(one) != (own == "forbidden")
        }
        for source in ("valve", "shaft"):
            firm = {t: own for (s, t), own in (customers | typed).items() if s == source}
            allowed = {target for target, own in firm.items() if own != "forbidden"}
            accepted = {t for (s, t), v in mined.items() if s == source and v == "accept"}
            found = translator.look_up_terms(f"the {source}s", profile="a")
            pairs = [pair for term in found for pair in term.pairs]
            assert {p.target for p in pairs if p.status == "forbidden"} == firm.keys() - allowed
            assert {p.target for p in pairs if p.status != "forbidden"} == (
                allowed or accepted - firm.keys()
            )
            chosen = [t for (s, t), own in typed.items() if s == source and own == "preferred"]
            assert not chosen or found[0].target == chosen[-1]


@pytest.mark.parametrize("seed", range(4))
def test_segments(translator, write, seed):
    chance = random.Random(seed)
    confirmed, in_file = {}, {}
    translator.save_profile("a", "en", "de")
    translator.service.stop_waiting_for_mining()
    for number in range(25):
        source = chance.choice(SENTENCES)
        target = f"{source.split()[1]} Fassung {chr(97 + number)}."
        step = chance.choice(["person", "machine", "machine", "file", "drafts", "term"])
        if step in ("person", "machine"):
            regions = chance.choice([("en", "de"), ("en-US", "de")])
            translator.confirm(source, target, *regions, profile="a", is_machine=step == "machine")
            confirmed |= {source: target} if step == "person" else {}
        elif step == "term":
            translator.change_terms(profile="a", add=[TermPair("", "Fassung", Status.FORBIDDEN)])
        else:
            role = "memories" if step == "file" else step
            translator.save_profile("a", **{role: write("m.tmx", tmx((source, target)))})
            in_file = {source: target} if step == "file" else in_file
        for sentence in SENTENCES:
            result = translator.translate(sentence, profile="a", no_repair=True)
            if wanted := (in_file | confirmed).get(sentence):
                assert (result.target, result.origin.kind) == (wanted, "memory")
            else:
                assert result.origin.kind != "memory"
