"""Puts missing terms into a draft, and takes forbidden ones out."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

import regex

from termwise.engines.guard import defuse
from termwise.terms.glossary import FoundTerm
from termwise.terms.matcher import Matcher
from termwise.terms.morphology import morphology
from termwise.terms.senses import fit
from termwise.terms.uses import TermUse
from termwise.text.concept import Status
from termwise.text.words import fold, tokens, words
from termwise.translation import grammar
from termwise.translation.acceptance import fixes_something, loses_nothing
from termwise.translation.brief import Hint
from termwise.translation.drafting import Draft, Drafter
from termwise.translation.masking import blank_tags
from termwise.translation.splice_points import (
    SplicePoint,
    best_point,
    likely_points,
    with_agreeing_determiner,
)

_MOST_REPAIRS = 4
_SHORT_DRAFT = 45
# Enough to inflect the term and find the way back into the draft.
_BRIDGE_TOKENS = 6
# Writing a longer text again costs much, and seldom keeps all that the draft had.
_LONGEST_REWRITE = 120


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
        async for answer in _candidates(drafter, draft, use, least):
            new = drafter.judge(answer)
            replaced = max([use.term.text, *(match.value for match in use.forbidden)], key=len)
            if fixes_something(new.review, draft.review) and loses_nothing(
                new.segment.flat, draft.segment.flat, replaced, use.term.allowed[0]
            ):
                draft = new
                break
        else:
            del failing[0]
    return draft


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
) -> AsyncIterator[str]:
    """The cheapest and most faithful first; later ones are made only if needed."""
    if least == 0:
        return
    if not drafter.generator.can_continue:
        insisted = (defuse(use.term.allowed[0]),)
        yield (
            await replace(drafter, brief=replace(drafter.brief, insisted=insisted)).draft()
        ).answer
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
    if least is None and len(draft.answer) <= _LONGEST_REWRITE:
        yield await _with_term_in_source(drafter, use.term)


def _needs_no_inflection(
    drafter: Drafter, draft: Draft, term: FoundTerm, point: SplicePoint
) -> bool:
    """One dictionary form takes the place of another, which needs no model."""
    old = point.replaced.of(draft.answer)
    form = morphology(drafter.setup.languages.target).analyse(old)
    return (
        point.is_certain
        and point.term.isalpha()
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
    is_inflected = fold(term.text) != fold(term.pairs[0].source)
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
        if not bridge.is_complete:  # the last word may be cut
            written = written[: max(*ends, written.rfind(" "))]
        # The model may have made a compound of the term.
        inflected = written[: next(w.span.end for w in tokens(written) if w.span.end >= max(ends))]
        if fold(tail.lstrip()).startswith(fold(inflected[max(ends) :])[:5].ljust(5)):
            inflected = inflected[: max(ends)]  # but not out of the word that follows anyway
        swapped = point.head + inflected + tail
        rejoined = _rejoined(written, len(inflected), draft.answer, point)
        if point.is_sure:
            yield swapped
        for answer in rejoined:
            yield point.head + answer
        rests = (tail, drafter.source.flat[term.spans[-1].end :])
        ends_early = all(map(words, rests)) and not words(written[len(inflected) :])
        if bridge.is_complete and not ends_early:
            yield point.head + written
        yield swapped
        if not bridge.is_complete and len(tail) <= _LONGEST_REWRITE:
            rest = await drafter.generator.complete(drafter.request(point.head + written))
            if rest.is_complete:
                yield point.head + written + rest.text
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


async def _with_term_in_source(drafter: Drafter, term: FoundTerm) -> str:
    """Models copy a word that is already in the target language."""
    target = defuse(term.allowed[0])
    pattern = rf"(?<![\p{{Latin}}<]){regex.escape(term.text)}(?!\p{{Latin}})"
    brief = replace(
        drafter.brief,
        text=regex.sub(pattern, lambda _: target, drafter.brief.text),
        hints=tuple(
            Hint(target, (target,)) if hint.source == term.text else hint
            for hint in drafter.brief.hints
        ),
    )
    return (await replace(drafter, brief=brief).draft()).answer
