"""Puts missing terms into a draft, and takes forbidden ones out."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

import regex

from termwise.engines.base import total
from termwise.engines.guard import defuse
from termwise.terms.glossary import FoundTerm
from termwise.terms.matcher import Matcher
from termwise.terms.morphology import morphology
from termwise.terms.senses import fit
from termwise.terms.uses import TermUse
from termwise.text.concept import Status
from termwise.text.rules import rules
from termwise.text.words import fold, tokens, words
from termwise.translation import grammar
from termwise.translation.acceptance import fixes_something, loses_nothing
from termwise.translation.brief import Brief, Hint
from termwise.translation.drafting import Draft, Drafter
from termwise.translation.masking import blank_tags
from termwise.translation.neighbours import keeps_neighbours, rejoining, transplanted
from termwise.translation.splice_points import (
    SplicePoint,
    best_point,
    inflected,
    likely_points,
    with_agreeing_determiner,
)

_MOST_REPAIRS = 4
_SHORT_DRAFT = 45
# Enough to inflect the term and find the way back into the draft.
_BRIDGE_TOKENS = 6
# Writing a longer text again costs much, and seldom keeps all that the draft had.
_LONGEST_REWRITE = 300
_LONGEST_NEW_TRANSLATION = 120


async def repair_terms(drafter: Drafter, draft: Draft) -> Draft:
    failing = [index for index, use in enumerate(draft.review.uses) if _needs_repair(use)]
    for _ in range(_MOST_REPAIRS):
        failing = [index for index in failing if _needs_repair(draft.review.uses[index])]
        if not failing:
            break
        use = draft.review.uses[failing[0]]
        least = (
            None if use.term.pairs[0] in drafter.inline.pairs else _least_plausibility(drafter, use)
        )
        async for answer, is_new in _candidates(drafter, draft, use, least):
            if _is_better(drafter, new := drafter.judge(answer), draft, use, is_new) and (
                is_new or use.forbidden or await _reads_on(drafter, draft.answer, new.answer)
            ):
                draft = new
                break
        else:
            del failing[0]
    return draft


def _is_better(drafter: Drafter, new: Draft, old: Draft, use: TermUse, is_new: bool) -> bool:
    """A new translation may differ anywhere, but not lack anything."""
    replaced = max([use.term.text, *(match.value for match in use.forbidden)], key=len)
    before, after, term = old.segment.flat, new.segment.flat, use.term.allowed[0]
    if not fixes_something(new.review, old.review) or _has_stray_capital(after, before + term):
        return False
    if is_new:
        return loses_nothing(after, before, replaced, term)
    return keeps_neighbours(before, after, replaced, term, drafter.setup.languages)


async def _reads_on(drafter: Drafter, old: str, new: str) -> bool:
    """After the term, the model would still write the draft's next words."""
    place = rejoining(old, new)
    if not drafter.generator.can_continue or not place.of(new):
        return True
    scores = await drafter.generator.score(drafter.request(new[: place.start], 1), place.of(new))
    return total(scores or ()) >= drafter.thresholds.fits_what_follows


def _has_stray_capital(new: str, known: str) -> bool:
    """As when the model ends a forced stem with a capital."""
    return any(word not in known for word in regex.findall(r"\p{Ll}\p{Lu}\b", new))


def _needs_repair(use: TermUse) -> bool:
    return use.term.is_enforced and (use.is_missing or bool(use.forbidden))


def _least_plausibility(drafter: Drafter, use: TermUse) -> float | None:
    """None if the term is surely meant."""
    term = use.term
    sign = fit(term.pairs[0], term, drafter.source.flat, drafter.setup.languages.source)
    if use.forbidden or term.status is Status.KEEP:
        return None
    if sign < 0:
        return 0.0
    if sign > 0:
        return None
    if term.pairs[0].definition and not term.has_rival_senses:
        return drafter.thresholds.plausible_if_described
    if len(words(term.text)) > 1:
        return drafter.thresholds.plausible_phrase
    return (
        drafter.thresholds.plausible_among_rivals
        if term.has_rival_senses
        else drafter.thresholds.plausible_word
    )


async def _candidates(
    drafter: Drafter, draft: Draft, use: TermUse, least: float | None
) -> AsyncIterator[tuple[str, bool]]:
    """The cheapest and most faithful first, each with whether it is a new translation."""
    if least == 0 or (not use.forbidden and _has_in_another_form(drafter, draft, use.term, least)):
        return
    if drafter.generator.can_continue:
        async for answer in _spliced(drafter, draft, use, least):
            yield answer, False
    rewrites = []
    for brief in (
        _insisting(drafter.brief, use.term, least is None)
        if len(draft.answer) <= _LONGEST_REWRITE
        else ()
    ):
        rewrites.append(new := drafter.judge((await replace(drafter, brief=brief).draft()).answer))
        for own in new.review.uses:
            for match in own.allowed if own.term == use.term else ():
                yield (
                    transplanted(draft.answer, new.answer, new.segment.markup_span(match.span)),
                    False,
                )
    if not drafter.generator.can_continue:
        async for answer in _spliced(drafter, draft, use, least):
            yield answer, False
    if len(draft.answer) <= _LONGEST_NEW_TRANSLATION:
        for new in rewrites:
            yield new.answer, True


def _has_in_another_form(
    drafter: Drafter, draft: Draft, term: FoundTerm, least: float | None
) -> bool:
    """The term itself would not fit there. A derived word counts only if the sense is in doubt."""
    language, target = drafter.setup.languages.target, term.allowed[0]
    return any(
        grammar.is_verb_form(word.text, target, language)
        or (least is not None and grammar.is_derived(word.text, target, language))
        for word in words(draft.segment.flat)
    )


async def _spliced(
    drafter: Drafter, draft: Draft, use: TermUse, least: float | None
) -> AsyncIterator[str]:
    points = await likely_points(drafter, draft, use)
    language = drafter.setup.languages.target
    if (
        least is None
        and points
        and _needs_no_inflection(drafter, draft, use.term, points[0])
        and not grammar.with_other_determiners(points[0].head, language)
    ):
        yield points[0].swapped_in(draft.answer)
    point = await best_point(drafter, points)
    if point and point.is_sure:  # a determiner of another gender would count against the term
        point = await with_agreeing_determiner(drafter, point)
    bars, is_short = drafter.thresholds, len(draft.answer) <= _SHORT_DRAFT
    if (
        point
        and (
            use.forbidden
            or point.merit >= (bars.least_merit_if_short if is_short else bars.least_merit)
        )
        and (least is None or point.plausibility >= least)
    ):
        if not point.is_sure:
            point = await with_agreeing_determiner(drafter, point)
        async for answer in _splices(drafter, draft, use.term, point):
            yield answer


def _is_inflected(term: FoundTerm, language: str) -> bool:
    """Its entry may be in the plural too, with a translation in the singular."""
    last = morphology(language).analyse(tokens(term.text)[-1].text)
    plurals = (last.lemma + ending for ending in rules(language).plural_endings.split())
    return fold(term.text) != fold(term.pairs[0].source) or last.folded in plurals


def _needs_no_inflection(
    drafter: Drafter, draft: Draft, term: FoundTerm, point: SplicePoint
) -> bool:
    """One dictionary form takes the place of another, which needs no model."""
    old = point.replaced.of(draft.answer)
    form = morphology(drafter.setup.languages.target).analyse(old)
    return (
        point.is_certain
        and point.term.isalpha()
        and not point.kept
        and not grammar.is_infinitive(point.term.lower(), drafter.setup.languages.target)
        and fold(term.text) == fold(term.pairs[0].source)
        and (form.folded == fold(term.text) or (form.known and form.folded == form.lemma))
    )


async def _splices(
    drafter: Drafter, draft: Draft, term: FoundTerm, point: SplicePoint
) -> AsyncIterator[str]:
    """Force the term, let the model inflect it, and keep as much of the draft as still fits."""
    language, tail = drafter.setup.languages.target, draft.answer[point.replaced.end :]
    if not drafter.generator.can_continue or term.status is Status.KEEP:
        if point.is_sure:  # without the model's judgement, only a sure place will do
            yield point.swapped_in(draft.answer)
        return
    if _needs_no_inflection(drafter, draft, term, point):
        yield point.swapped_in(draft.answer)
    if imperative := grammar.as_split_imperative(point.term, tail, language):
        yield point.head + imperative
    is_inflected = _is_inflected(term, drafter.setup.languages.source)
    old = morphology(language).analyse(point.replaced.of(draft.answer))
    if is_inflected and not point.kept and not (old.known and old.folded == old.lemma):
        point = await inflected(drafter, point)
    matcher = Matcher.of(language, ((target, target) for target in term.allowed))
    for opening in grammar.openings(point.term, language, is_inflected):
        if opening != point.term and point.replaced.of(draft.answer).startswith(opening):
            continue  # the model would only write the draft's word again
        budget = _BRIDGE_TOKENS + (len(point.term) - len(opening)) // 2
        bridge = await drafter.generator.complete(drafter.request(point.head + opening, budget))
        written = opening + bridge.text
        ends = [m.span.end for m in matcher.find(blank_tags(written)) if m.span.start == 0]
        if not ends or grammar.is_made_up(written[: max(ends)], point.term, language):
            continue
        compound = regex.match(rf"\S*?{point.kept[-4:]}", written, pos=max(ends), flags=regex.I)
        if not compound:
            break
        ends.append(compound.end())
        if not bridge.is_complete:  # the last word may be cut
            written = written[: max(*ends, written.rfind(" "))]
        # The model may have made a compound of the term.
        form = written[: next(w.span.end for w in tokens(written) if w.span.end >= max(ends))]
        if fold(tail.lstrip()).startswith(fold(form[max(ends) :])[:5].ljust(5)):
            form = form[: max(ends)]  # but not out of the word that follows anyway
        swapped = point.head + form + tail
        rejoined = _rejoined(written, len(form), draft.answer, point)
        if point.is_sure:
            yield swapped
        for answer in rejoined:
            yield point.head + answer
        if bridge.is_complete:
            yield point.head + written
        yield swapped
        if not point.is_sure:  # the draft may have left the term out
            yield f"{point.head}{form} {draft.answer[point.replaced.start :]}"
        return
    yield point.swapped_in(draft.answer)


def _rejoined(written: str, term_end: int, old: str, point: SplicePoint) -> Iterator[str]:
    """What the model wrote, up to its first word that the draft goes on with, then the draft."""
    ahead = [t for t in tokens(blank_tags(old)) if t.span.start >= point.replaced.start]
    reach = len(words(point.replaced.of(old))) + 2
    for new in tokens(blank_tags(written)):
        if new.span.start < term_end:
            continue
        for kept in ahead[:reach]:
            if fold(kept.text) == fold(new.text):
                yield written[: new.span.start] + old[kept.span.start :]
                return


def _insisting(brief: Brief, term: FoundTerm, is_surely_meant: bool) -> Iterator[Brief]:
    """Decoding is greedy, so only another prompt gives another answer."""
    target = defuse(term.allowed[0])
    yield replace(brief, insisted=(target,))
    if is_surely_meant:  # models copy a word that is already in the target language
        pattern = rf"(?<![\p{{Latin}}<]){regex.escape(term.text)}(?!\p{{Latin}})"
        hints = (Hint(target, (target,)) if h.source == term.text else h for h in brief.hints)
        yield replace(
            brief, text=regex.sub(pattern, lambda _: target, brief.text), hints=tuple(hints)
        )
