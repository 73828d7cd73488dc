"""Termwise's term matcher beside a language's own analyser, on gettext catalogues.

python benchmarks/term_forms.py LANGUAGE FILE.mo...

The catalogues' one-word entries are the termbase. A term that is found in a translation is counted
as right if the source has the English word, and as doubtful if not. Needs pymorphy3 (ru), fugashi
and unidic-lite (ja), kiwipiepy (ko) or rjieba (zh).
"""

import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from importlib import import_module

import polib

from termwise.terms.matcher import Matcher


def analyser(language: str) -> Callable[[str], list[set[str]]]:
    """Each word of a text, as its readings."""
    if language == "ru":
        parse = import_module("pymorphy3").MorphAnalyzer().parse
        return lambda text: [{p.normal_form for p in parse(w)} for w in re.findall(r"\w+", text)]
    if language == "ja":
        tagger = import_module("fugashi").Tagger()
        return lambda text: [{w.surface, w.feature.orthBase or w.surface} for w in tagger(text)]
    if language == "ko":
        kiwi = import_module("kiwipiepy").Kiwi()
        return lambda text: [{word.form} for word in kiwi.tokenize(text)]
    return lambda text: [{word} for word in import_module("rjieba").cut(text)]


def main() -> None:
    language, *paths = sys.argv[1:]
    entries = sorted({(e.msgid, e.msgstr) for path in paths for e in polib.mofile(path)})
    terms = defaultdict(set)
    for source, target in entries:
        if source.isalpha() and len(source) > 3 and target.isalpha() and not target.isascii():
            terms[target.lower()].add(source.lower())
    sample = random.Random(1).sample([e for e in entries if 20 < len(e[0]) < 200], 2000)
    english = Matcher.of("en", ((word, term) for term, own in terms.items() for word in own))
    meant = [{match.value for match in english.find(source)} for source, _ in sample]

    def ours() -> Callable[[str], set[str]]:
        matcher = Matcher.of(language, ((term, term) for term in terms))
        return lambda text: {match.value for match in matcher.find(text)}

    def theirs() -> Callable[[str], set[str]]:
        analyse = analyser(language)
        wanted = {term: analyse(term) for term in terms}

        def find(text: str) -> set[str]:
            said = analyse(text.lower())
            anywhere = set().union(*said)
            return {
                term
                for term, own in wanted.items()
                if own[0] & anywhere
                for at in range(len(said) - len(own) + 1)
                if all(one & other for one, other in zip(own, said[at:], strict=False))
            }

        return find

    print(f"{language}: {len(terms)} terms, {sum(map(len, meant))} uses in the sources")
    for name, make in (("Termwise", ours), ("analyser", theirs)):
        started, find = time.process_time(), make()
        loaded = time.process_time() - started
        found = [find(target) for _, target in sample]
        right = sum(len(one & other) for one, other in zip(found, meant, strict=True))
        doubtful = sum(map(len, found)) - right
        print(f"  {name}: {right} right, {doubtful} doubtful, {loaded:.1f} s to load")


if __name__ == "__main__":
    main()
