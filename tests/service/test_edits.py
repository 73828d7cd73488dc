"""A user's edits lie over the customer's files, and hold nothing but the edits."""

import pytest

from support import ScriptedEngine, json_lines, termwise
from termwise import NotFoundError, Status, TermPair


@pytest.fixture
def engine():
    return ScriptedEngine(lambda _: "Das Dings schließen.")


class Customer:
    def __init__(self, api, write):
        self.api, self._write = api, write

    def sends(self, *rows):
        file = self._write("terms.csv", "\n".join(["en,de,status", *rows, ""]))
        self.api.save_profile("a", "en", "de", termbases=file)

    def change(self, **changes):
        self.api.change_terms(profile="a", **changes)

    def terms(self, text):
        found = self.api.look_up_terms(text, profile="a")
        return [f"{pair.target} {pair.status}" for term in found for pair in term.pairs]

    def listed(self):
        return [
            f"{pair.target} {pair.status}" for pair, _ in self.api.search_terms("", profile="a")
        ]


@pytest.fixture
def acme(translator, write):
    return Customer(translator, write)


def test_an_added_translation_joins_whatever_the_file_has_today(acme):
    acme.sends("valve,Ventil,preferred", "valve,Klappe,admitted")
    acme.change(add=[TermPair("valve", "Hahn", Status.PREFERRED)])
    assert acme.terms("valves") == ["Hahn preferred", "Ventil admitted", "Klappe admitted"]
    acme.sends("valve,Ventil,forbidden", "valve,Schieber,preferred")
    assert acme.terms("valves") == ["Hahn preferred", "Schieber admitted", "Ventil forbidden"]
    assert sorted(acme.listed()) == sorted(acme.terms("valves"))
    assert len(acme.api.edits(profile="a")) == 1


def test_a_word_does_not_take_over_an_acronym_or_a_name(acme):
    acme.sends("IT,Informatik,", "Windows,,do not translate", "FlowGuard,,do not translate")
    acme.change(add={"it": "es", "windows": "Fenster", "FlowGuard": "Wächter"})
    assert acme.terms("Ask IT about it") == ["Informatik admitted", "es admitted"]
    assert acme.terms("Windows has windows") == ["Windows keep", "Fenster admitted"]
    assert acme.terms("FlowGuard") == ["Wächter admitted"]


def test_a_terms_case_is_corrected(acme):
    acme.sends("impeller,laufrad,")
    acme.change(add={"impeller": "Laufrad"}, remove={"impeller": "laufrad"})
    assert acme.terms("the impeller") == acme.listed() == ["Laufrad admitted"]


def test_a_removed_or_merely_forbidden_term_hides_no_shorter_one(acme):
    acme.sends("valve,Ventil,", "safety valve,Notventil,", "safety valve,Notklappe,forbidden")
    acme.change(remove={"safety valve": "Notventil"})
    assert acme.terms("Close the safety valve.") == ["Notklappe forbidden", "Ventil admitted"]
    acme.change(remove={"safety valve": "Notklappe"})
    assert acme.terms("Close the safety valve.") == ["Ventil admitted"]


def test_removing_ones_own_term_leaves_the_customers(acme):
    acme.sends("shaft,Welle,")
    acme.change(add=[TermPair("valve", "Ventil", Status.PREFERRED)])
    acme.sends("valve,Ventil,")
    acme.change(remove={"valve": "Ventil"})
    assert (acme.terms("valve"), acme.api.edits(profile="a")) == (["Ventil admitted"], [])


def test_a_removal_does_not_hide_a_later_prohibition(acme):
    acme.sends("valve,Klappe,")
    acme.change(remove={"valve": "Klappe"})
    acme.sends("valve,Klappe,forbidden")
    assert acme.terms("valve") == ["Klappe forbidden"]


def test_verdicts_on_mined_pairs_only_fill_gaps(acme):
    acme.sends("valve,Ventil,", "hose,Schlauch,hint", ",Dings,forbidden")
    accepted = {"valve": "Hahn", "ball valve": "Kugelhahn", "safety valve": "Sicherheitsventil"}
    acme.change(accept=accepted | {"pipe": "Rohr", "gadget": "Dings"})
    acme.change(discard={"valve": "Ventil", "hose": "Schlauch"})
    assert acme.terms("valve") == acme.terms("ball valve") == ["Ventil admitted"]
    assert acme.terms("safety valve") == ["Sicherheitsventil admitted"]
    assert acme.terms("pipe, hose, gadget") == ["Rohr admitted"]
    assert "Hahn admitted" not in acme.listed() and "Rohr admitted" in acme.listed()
    acme.sends("pipe,Leitung,")
    assert acme.terms("pipe") == ["Leitung admitted"]


def test_a_word_that_is_forbidden_everywhere_is_removed_and_added(acme):
    def findings():
        result = acme.api.translate("Close the gadget.", profile="a", no_repair=True)
        return {finding.id for finding in result.findings}

    acme.sends("valve,Ventil,", ",Dings,forbidden")
    assert findings() == {"term-forbidden"}
    acme.change(remove=[TermPair("", "Dings", Status.FORBIDDEN)])
    assert not findings()
    acme.sends("gadget,Dings,preferred")
    acme.change(add=[TermPair("", "Dings", Status.FORBIDDEN)])
    assert findings() == {"term-forbidden"}


def test_edits_are_listed_and_undone(api, write):
    acme = Customer(api, write)
    acme.sends("valve,Ventil,")
    api.save_profile("b", "en", "de")
    acme.change(add={"valve": "Hahn"}, remove={"valve": "Ventil"})
    added, removed = api.edits(profile="a")
    assert (added[1:], removed.kind) == (("added", TermPair("valve", "Hahn")), "removed")
    with pytest.raises(NotFoundError, match="no edit number"):
        api.undo_edits([removed.id], profile="b")
    api.undo_edits([removed.id], profile="a")
    assert acme.terms("valve") == ["Hahn admitted", "Ventil admitted"]


def test_the_command_lists_and_undoes(acme):
    acme.sends("valve,Ventil,")
    acme.change(remove={"valve": "Ventil"})
    assert "removed  valve" in termwise("profiles", "edits", "a").stdout
    (edit,) = json_lines(termwise("profiles", "edits", "a", "--json").stdout)
    assert termwise("profiles", "undo", "a", edit["id"]).returncode == 0
    assert acme.terms("valve") == ["Ventil admitted"]
    assert termwise("profiles", "undo", "a", edit["id"]).returncode == 2
