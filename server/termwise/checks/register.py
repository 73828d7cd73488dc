"""Whether a target addresses the reader as the rest of its document does."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from termwise.checks.finding import Check, Severity
from termwise.checks.subject import Subject
from termwise.terms.morphology import morphology, verb_lemmas
from termwise.text.languages import Formality, Pair
from termwise.text.rules import rules

_WORD = regex.compile(r"\p{L}+")
_CLAUSE_END = regex.compile(r"[.!?:;] ")
_ENOUGH_SIGNS = 200


def addresses_reader(source: str, language: str) -> str:
    """The first word that does, if any."""
    patterns = filter(None, (rules(language).you, *rules(language).address))
    return next((found[0] for you in patterns if (found := regex.search(you, source))), "")


def signs(source: str, target: str, pair: Pair, formality: Formality) -> list[str]:
    """The target's words that address the reader in this way."""
    theirs, own = rules(pair.source), rules(pair.target)
    side, analyse = list(Formality).index(formality), morphology(pair.target).analyse

    def verbs(words: list[str], pattern: str, is_surely_verb: bool = False) -> Iterator[str]:
        for word in words:
            lemmas = [analyse(word.lower()).lemma, *verb_lemmas(word, pair.target) * is_surely_verb]
            if any(regex.fullmatch(pattern, f"{lemma} {word.lower()}") for lemma in lemmas):
                yield word

    found = [match[0] for match in regex.finditer(own.address[side], target)] if own.address else []
    if addresses_reader(source, pair.source):
        if own.address_if_meant:
            found += (match[0] for match in regex.finditer(own.address_if_meant[side], target))
        if own.verb_address:
            found += verbs(_WORD.findall(target), own.verb_address[side])
    if own.imperatives and theirs.order:
        clauses = zip(_CLAUSE_END.split(source), _CLAUSE_END.split(target), strict=False)
        for clause in (there for here, there in clauses if regex.match(theirs.order, here)):
            first = _WORD.findall(regex.sub(own.before_order, "", clause, count=1))[:1]
            found += verbs(first, own.imperatives[side], is_surely_verb=True)
    return list(dict.fromkeys(found))


def strays(source: str, target: str, pair: Pair, wanted: Formality | None) -> list[str]:
    if wanted is None:
        return []
    other = Formality.INFORMAL if wanted is Formality.FORMAL else Formality.FORMAL
    return signs(source, target, pair, other)


def usual_register(texts: Iterable[tuple[str, str]], pair: Pair) -> Formality | None:
    """That of most of these sources and targets, if any shows one."""
    counts: Counter[Formality] = Counter()
    for source, target in texts if rules(pair.target).address else ():
        counts.update(one for one in Formality if signs(source, target, pair, one))
        if counts.total() >= _ENOUGH_SIGNS:
            break
    return max(Formality, key=counts.__getitem__) if counts else None


@Check(
    "register",
    Severity.WARNING,
    "The target addresses the reader in the other form, formal or informal",
)
def register(subject: Subject) -> Iterator[str]:
    if found := strays(*subject.prose, subject.languages, subject.formality):
        yield f'"{found[0]}" does not fit the {subject.formality} form of address'
