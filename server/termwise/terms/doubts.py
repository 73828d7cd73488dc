"""Whether a term that a target lacks is a fault, a doubt, or no matter."""

from dataclasses import replace

import regex

from termwise.terms.morphology import morphology
from termwise.terms.senses import stated_word_class, word_class_in_text
from termwise.terms.uses import TermUse
from termwise.text.concept import Status
from termwise.text.frequency import is_function_word
from termwise.text.languages import Pair
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import fold, folded_words, word_texts

_NEXT_WORD = regex.compile(r"[ -](\w+)")
_NEAR = 40


def weighed(use: TermUse, source: str, target: str, pair: Pair) -> TermUse:
    term = use.term
    if not term.is_enforced or term.status is Status.KEEP:
        return use
    found = use.allowed
    # The source's "screw head" may be a Schraubenkopf, but its "screw" is no Schraubendreher.
    if any(match.is_part for match in found) and all(
        _stands_alone(span, source, pair.source) for span in term.spans
    ):
        is_noun = rules(pair.source).links_nouns and all(
            word_class_in_text(span, source, pair.source) != "verb" for span in term.spans
        )
        whole = (match for match in found if not (match.is_part if is_noun else match.is_inner))
        use = replace(use, allowed=tuple(whole))
    if not use.is_missing or use.forbidden:
        return use
    classes = [_has_other_class(use, span, source, pair) for span in term.spans]
    excused = classes.count(True)
    if use.allowed and (anaphors := rules(pair.target).anaphors):
        repeated = sum(_refers_back(span, source, pair.source) for span in term.spans[1:])
        excused += min(repeated, len(regex.findall(anaphors, target)))
    is_doubtful = (
        bool(found)
        or all(other is not False for other in classes)
        or all(_may_be_no_term(use, span, source, pair.source) for span in term.spans)
        or _has_relative(use, target, pair.target)
        or _has_other_links(use, target, pair.target)
    )
    return replace(use, excused=excused, is_doubtful=is_doubtful)


def _follows(pattern: str, span: Span, text: str) -> bool:
    before = text[max(span.start - _NEAR, 0) : span.start]
    return bool(pattern and regex.search(f"(?:{pattern})$", before, regex.I))


def _describes_next(span: Span, text: str, language: str) -> bool:
    following = _NEXT_WORD.match(text, span.end)
    return bool(following and not is_function_word(following[1], language))


def _is_in_word(span: Span, text: str, language: str) -> bool:
    around = text[max(span.start - 1, 0) : span.start] + text[span.end : span.end + 1]
    return rules(language).spaces_words and bool(regex.search(r"[\w-]", around))


def _stands_alone(span: Span, text: str, language: str) -> bool:
    """It is no part of a larger name."""
    return not (
        _describes_next(span, text, language)
        or _is_in_word(span, text, language)
        or _follows(rules(language).links_nouns, span, text)
    )


def _refers_back(span: Span, text: str, language: str) -> bool:
    is_known = _follows(rules(language).definite_article, span, text)
    return is_known and not _describes_next(span, text, language)


def _has_other_class(use: TermUse, span: Span, source: str, pair: Pair) -> bool | None:
    """Whether the source uses the word as another part of speech. None if it may."""
    entry, seen = use.term.pairs[0], fold(span.of(source))
    used = word_class_in_text(span, source, pair.source)
    stated = stated_word_class(entry)
    if used and stated:
        return all(stated_word_class(one) not in (used, None) for one in use.term.pairs)
    are_verbs = set(map(morphology(pair.target).is_verb, use.term.allowed))
    if used == "verb":
        return None if None in are_verbs else are_verbs == {False}
    participles = tuple(rules(pair.source).participles.split())
    is_participle = seen != fold(entry.source) and seen.endswith(participles)
    if is_participle and stated != "verb" and True not in are_verbs:
        return None
    return False


def _may_be_no_term(use: TermUse, span: Span, text: str, language: str) -> bool:
    """A piece of a word or of a split phrase, or a verb and its object: "Check valve play"."""
    said, own = word_texts(span.of(text)), rules(language)
    if len(said) < len(word_texts(use.term.pairs[0].source)) and own.spaces_words:
        return True
    if regex.match(r"\p{L}", text[span.end : span.end + 1]) and own.spaces_words:
        return True
    is_order = (
        len(said) > 1
        and own.auxiliaries
        and not text[: span.start].strip()
        and text.rstrip().endswith((".", "!"))
        and not regex.search(own.auxiliaries, text)
        and _describes_next(span, text, language)
    )
    endings = own.participles.split()
    return bool(is_order) and all(morphology(language).is_known(fold(said[0]) + e) for e in endings)


def _has_relative(use: TermUse, target: str, language: str) -> bool:
    """A word of the term's family: "Installation" for "installieren", "Fahrerin" for "Fahrer"."""
    grammar = morphology(language)

    def is_related(word: str, term: str) -> bool:
        if (
            len(term) > 7
            and grammar.is_verb(term)
            and word.startswith(term[: max(len(term) - 5, 6)])
        ):
            return True
        own = fold(term)
        is_longer = own in word and len(word) - len(own) <= 3
        return is_longer or grammar.analyse(word).stem == grammar.analyse(own).stem

    terms = [text for text in use.term.allowed if text.isalpha() and len(text) > 4]
    return any(is_related(word, term) for term in terms for word in folded_words(target))


def _has_other_links(use: TermUse, target: str, language: str) -> bool:
    """ "Cuenta de contrato" for "cuenta del contrato"."""

    def bare(text: str) -> list[str]:
        return [word for word in folded_words(text) if not is_function_word(word, language)]

    phrases = [own for own in map(bare, use.term.allowed) if len(own) > 1]
    return rules(language).spaces_words and any(
        f" {' '.join(own)} " in f" {' '.join(bare(target))} " for own in phrases
    )
