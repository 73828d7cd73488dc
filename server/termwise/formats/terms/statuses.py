"""What a status, a tick or a remark says about a term."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import takewhile

import regex

from termwise.formats.terms.cells import is_placeholder
from termwise.formats.terms.vocabulary import Word, lexicon, tokens
from termwise.text.concept import Status

# For each kind of word its meaning, and that of its negation. The first kind in a phrase decides.
_MEANINGS = {
    "translate": (Status.ADMITTED, Status.KEEP),
    "keep": (Status.KEEP, Status.ADMITTED),
    "forbidden": (Status.FORBIDDEN, Status.ADMITTED),
    "avoid": (Status.FORBIDDEN, Status.ADMITTED),
    "old": (Status.FORBIDDEN, Status.ADMITTED),
    "locked": (Status.KEEP, Status.ADMITTED),
    "proposed": (Status.HINT, Status.ADMITTED),
    "hint": (Status.HINT, Status.ADMITTED),
    "recommended": (Status.PREFERRED, Status.FORBIDDEN),
    "preferred": (Status.PREFERRED, Status.ADMITTED),
    "allowed": (Status.ADMITTED, Status.FORBIDDEN),
    "use": (Status.ADMITTED, Status.FORBIDDEN),
    "neutral": (Status.ADMITTED, Status.ADMITTED),
}
KINDS = {*_MEANINGS, "not"}
_ONLY_AS_A_STATUS = {"old", "locked", "proposed", "hint"}
_TAKE_AN_OBJECT = {"avoid", "use", "translate", "keep", "locked"}
_STRICTEST_FIRST = (Status.FORBIDDEN, Status.KEEP, Status.PREFERRED, Status.HINT, Status.ADMITTED)
_CLAUSES = regex.compile(r"[,;.!/()\[\]，；。、（）]| [-–—] ")
_LONGEST_CLAUSE = 60


def strictest(statuses: Collection[Status | None]) -> Status | None:
    return next((status for status in _STRICTEST_FIRST if status in statuses), None)


def meaning(kinds: Collection[str], is_denied: bool = False) -> Status | None:
    """`is_denied`: the words are a question, as in a header, and the answer is no."""
    kind = next((kind for kind in _MEANINGS if kind in kinds), None)
    return _MEANINGS[kind][("not" in kinds) != is_denied] if kind else None


def _kinds(text: str) -> set[str]:
    """Empty unless the text is made of status words alone."""
    kinds = set()
    for word in lexicon("status").scan(text):
        if not word.kind:
            return set()
        kinds.add(word.kind)
    return kinds


@lru_cache(maxsize=4096)
def plain(text: str) -> Status | None:
    """Of a text that is a status and nothing else."""
    return meaning(_kinds(text))


def says_keep(text: str) -> bool:
    """Whether a cell holds "do not translate" in place of a translation."""
    if not lexicon("status").may_open(text):
        return False
    kinds = _kinds(text)
    return "locked" not in kinds and meaning(kinds) is Status.KEEP


@lru_cache(maxsize=4096)
def answer(text: str) -> bool | None:
    kind = lexicon("answer").kind(text)
    return kind == "yes" if kind else None


@lru_cache(maxsize=4096)
def is_blank(text: str) -> bool:
    return not tokens(text) or is_placeholder(text)


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSES.split(text) if clause.strip()]


@lru_cache(maxsize=4096)
def of_flags(text: str) -> Status | None:
    """Of a list of settings, as memoQ's "CasePermissive;NonTerm"."""
    return strictest([plain(clause) for clause in _clauses(text)])


def _leading(words: Iterable[Word]) -> list[str]:
    return list(takewhile(lambda kind: kind not in ("", "since", "where"), (w.kind for w in words)))


def _without(term: str, clause: str) -> str:
    """ "Do not use Klappe" is a status where Klappe is the term itself."""
    if term.lower() not in clause.lower():
        return clause
    before, found, after = clause.lower().partition(term.lower() or "\0")
    is_whole = found and not before[-1:].isalpha() and not after[:1].isalpha()
    return before + after if is_whole and not plain(term) else clause


def _names_a_replacement(words: list[Word]) -> bool:
    """As "use Ventil instead" does."""
    kinds = {word.kind for word in words}
    return kinds >= {"use", "", "instead"} and kinds.isdisjoint({"not", "avoid", "where"})


def of_status(text: str, term: str) -> Status | None:
    """Of the value of a status field. None if it is unclear."""
    return _of_status(_without(term, text)) or _of_status(text)


@lru_cache(maxsize=4096)
def _of_status(text: str) -> Status | None:
    if whole := of_flags(text):
        return whole
    first = next(iter(_clauses(text)), "")
    words = list(lexicon("status").scan(first))
    if _names_a_replacement(words):
        return Status.FORBIDDEN
    leading, trailing = _leading(words), _leading(reversed(words))
    if status := meaning(leading):
        follower = words[len(leading)]
        if follower.kind or _TAKE_AN_OBJECT.isdisjoint(leading):
            return status
        names_a_word = follower.text.istitle() or regex.search(r"[\"'“„«‘:]", first)
        return Status.ADMITTED if names_a_word and status is Status.FORBIDDEN else None
    is_negated_before = any(word.kind == "not" for word in words) and "not" not in trailing
    is_clear = _TAKE_AN_OBJECT.isdisjoint(trailing) and not is_negated_before
    return meaning(trailing) if is_clear else None


def may_say_something(remark: str, term: str) -> bool:
    """False for most remarks, at a glance."""
    clauses = (clause.lstrip() for clause in _CLAUSES.split(remark) if clause)
    return term in remark or any(map(lexicon("status").may_open, clauses))


def of_remark(text: str, term: str) -> Status | None:
    """A remark is a status only where it cannot be about another word, as "avoid Klappe" is."""
    clauses = [clause if len(clause) <= _LONGEST_CLAUSE else "" for clause in _clauses(text)]
    if any(map(says_keep, clauses)):
        return Status.KEEP
    if len(clauses) > 1 and clauses[1].istitle() and clauses[1] != term and " " not in clauses[1]:
        return None  # "Avoid (Klappe)"
    words = list(lexicon("status").scan(_without(term, clauses[0]) if clauses else ""))
    if _names_a_replacement(words):
        return Status.FORBIDDEN
    kinds = set()
    for word in takewhile(lambda word: word.kind != "since", words):
        if word.kind in ("", "where", "instead") or word.kind in _ONLY_AS_A_STATUS:
            return None
        kinds.add(word.kind)
    return meaning(kinds)


def warns(remark: str) -> bool:
    """Whether a remark opens like a ban."""
    return meaning(_leading(lexicon("status").scan(remark[:_LONGEST_CLAUSE]))) is Status.FORBIDDEN
