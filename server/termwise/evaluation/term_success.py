"""Term success as the WMT terminology tasks count it, apart from Termwise's own check."""

from collections.abc import Sequence
from itertools import groupby

from termwise.terms.glossary import FoundTerm, find_terms
from termwise.terms.morphology import morphology
from termwise.terms.termbase import Termbase
from termwise.text import tagged
from termwise.text.words import tokens, words
from termwise.translation.item import Item
from termwise.translation.setup import Setup


def demanded_terms(setup: Setup, item: Item) -> list[FoundTerm]:
    """The termbases' terms in the source, and each of its own that occurs, even inside another."""
    text = tagged.parse(item.text).flat
    found = find_terms(text, [Termbase.of(item.terms, setup.languages), *setup.termbases])
    counted = {pair.source.lower() for term in found for pair in term.pairs}
    inline = sorted(item.terms, key=lambda pair: pair.source.lower())
    for source, pairs in groupby(inline, key=lambda pair: pair.source.lower()):
        if source not in counted:
            found += find_terms(text, [Termbase.of(pairs, setup.languages)])[:1]
    return [term for term in found if term.is_enforced]


def has_substring(targets: Sequence[str], output: str) -> bool:
    return any(target.lower() in output.lower() for target in targets)


def has_substring_or_lemma(targets: Sequence[str], output: str, language: str) -> bool:
    grammar = morphology(language)

    def lemmas(text: str) -> str:
        return " ".join(grammar.analyse(word.text).lemma for word in words(text))

    forms = [*targets, *filter(None, map(lemmas, targets))]
    verbs = (verb.text for verb in grammar.separated_verbs(tokens(output)))
    lemmatized = " ".join([lemmas(output), *verbs])
    return (
        has_substring(targets, output)
        or has_substring(forms, lemmatized)
        or any(
            grammar.is_conjugated(grammar.analyse(word.text), grammar.analyse(target))
            for word in words(output)
            for target in targets
        )
    )
