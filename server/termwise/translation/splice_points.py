"""Where in a draft a missing term belongs: alignment proposes, the model's probabilities decide."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from termwise.alignment.locate import Alignment
from termwise.engines.base import total
from termwise.engines.guard import defuse
from termwise.terms.uses import TermUse, term_links
from termwise.text.rules import rules
from termwise.text.segment import Span
from termwise.text.words import fold, words
from termwise.translation import grammar
from termwise.translation.compounds import compound_parts
from termwise.translation.drafting import Draft, Drafter
from termwise.translation.masking import blank_tags
from termwise.translation.neighbours import function_words
from termwise.translation.tidying import upper_first

# Scoring costs tokens, so places are tried in turn until one is convincing.
_MOST_SCORED = 3
_ALIKE = 65
_SURE_ALIGNMENT = 1.5
_CERTAIN_ALIGNMENT = 2.3


@dataclass(frozen=True)
class SplicePoint:
    replaced: Span
    """The draft's own rendering of the term."""
    head: str
    """The answer up to the term."""
    term: str
    alignment: float
    log_probability: float = 0.0
    """Set when it is scored."""
    kept: str = ""
    """The rest of a compound that starts with the rendering."""

    def swapped_in(self, answer: str) -> str:
        rest = self.kept and f"-{self.kept.capitalize() if self.term.istitle() else self.kept}"
        return self.head + self.term + rest + answer[self.replaced.end :]

    @property
    def is_sure(self) -> bool:
        return self.alignment >= _SURE_ALIGNMENT

    @property
    def is_certain(self) -> bool:
        return self.alignment >= _CERTAIN_ALIGNMENT

    @property
    def merit(self) -> float:
        return self.log_probability + 2 * self.alignment

    @property
    def plausibility(self) -> float:
        """A draft's word that resembles the term or the source's is seldom of another sense."""
        return self.log_probability + 3 * min(self.alignment, _SURE_ALIGNMENT)


async def likely_points(drafter: Drafter, draft: Draft, use: TermUse) -> list[SplicePoint]:
    """By alignment alone, the likeliest first."""
    points = _proposals(drafter, draft, use)
    if not points or use.forbidden:
        return points
    word = points[0].replaced.of(draft.answer)
    if points[0].is_sure and not compound_parts(word, drafter.setup.languages.target):
        return points
    # The draft probably has the word that the model uses when left to itself.
    rendering = await drafter.alone(use.term.text)
    whole = _proposals(drafter, draft, use, rendering)
    points = [
        own for point in whole for own in _within_compound(drafter, draft, use, point, rendering)
    ]
    return sorted(points, key=lambda point: -point.alignment)


def _within_compound(
    drafter: Drafter, draft: Draft, use: TermUse, point: SplicePoint, rendering: str
) -> Iterator[SplicePoint]:
    """In "Kontoname" for "account name", only the first part renders "account"."""
    word, (source, target) = point.replaced.of(draft.answer), drafter.setup.languages
    text, place = drafter.source.flat, use.term.spans[0]

    def is_beside(pattern: str, side: str) -> bool:
        found = regex.search(pattern, side)
        return bool(found and fold(found[1]) not in function_words(source))

    def likeness(part: str) -> float:
        return max(
            fuzz.ratio(fold(part), fold(one)) for one in (use.term.text, rendering, point.term)
        )

    follows, leads = (
        is_beside(r"(\p{L}+)[ -]$", text[: place.start]),
        is_beside(r"^[ -](\p{L}+)", text[place.end :]),
    )
    cuts = list(pairwise(compound_parts(word, target)))
    sides = [(Span(0, left.end), right.start) for left, right in cuts if leads]
    sides += [(Span(right.start, len(word)), len(word)) for _, right in cuts if follows]
    best, rest = max(sides, key=lambda side: likeness(side[0].of(word)), default=(None, 0))
    if best is None or likeness(word) >= max(likeness(best.of(word)), _ALIKE):
        yield point
        return
    is_alike = likeness(best.of(word)) >= _ALIKE
    alignment = max(point.alignment, _SURE_ALIGNMENT) if is_alike else point.alignment
    if best.start == 0:
        yield replace(point, alignment=alignment, kept=word[rest:])
    elif point.term.isalpha():
        head, start = point.head + word[: best.start], point.replaced.start + best.start
        yield SplicePoint(Span(start, point.replaced.end), head, point.term.lower(), alignment)
    if not is_alike:
        yield point


async def best_point(drafter: Drafter, points: list[SplicePoint]) -> SplicePoint | None:
    scored = []
    for point in points[:_MOST_SCORED]:
        scored.append(await _scored(drafter, point, point.head.rstrip(" ")))
        if scored[-1].merit >= drafter.thresholds.convincing:
            break
    return max(scored, key=lambda point: point.merit, default=None)


async def with_agreeing_determiner(drafter: Drafter, point: SplicePoint) -> SplicePoint:
    """The term may have another gender than the word that it replaces."""
    heads = grammar.with_other_determiners(point.head, drafter.setup.languages.target)
    if not heads or point.kept or point.log_probability > drafter.thresholds.fits_its_determiner:
        return point
    common = point.head[: min(Prefix.similarity(point.head, h) for h in heads)].rpartition(" ")[0]
    options = (_scored(drafter, replace(point, head=head), common) for head in heads)
    best = max(await asyncio.gather(*options), key=lambda option: option.log_probability)
    # The draft's determiner was the model's first choice, so it costs next to nothing.
    return best if best.log_probability > point.log_probability else point


async def inflected(drafter: Drafter, point: SplicePoint) -> SplicePoint:
    """In the likeliest of its longer forms. A model does not go on with a word that was forced."""
    forms = grammar.longer_forms(point.term, drafter.setup.languages.target)
    options = [replace(point, term=form) for form in forms]
    if len(options) > 1:
        options = await asyncio.gather(
            *(_scored(drafter, o, point.head.rstrip(" ")) for o in options)
        )
    return max(options, key=lambda option: option.log_probability, default=point)


async def _scored(drafter: Drafter, point: SplicePoint, given: str) -> SplicePoint:
    """With the log-probability of all that follows `given`, up to the end of the term."""
    request = drafter.request(given, max_tokens=1)
    space = "" if given or request.prompt.is_chat else " "
    scores = await drafter.generator.score(request, space + point.head[len(given) :] + point.term)
    return replace(point, log_probability=total(scores) if scores else drafter.thresholds.unknown)


def _proposals(
    drafter: Drafter, draft: Draft, use: TermUse, rendering: str = ""
) -> list[SplicePoint]:
    language, text = drafter.setup.languages.target, blank_tags(draft.answer)
    term = defuse(use.term.allowed[0])

    def point(span: Span, alignment: float) -> SplicePoint:
        opens_sentence = regex.search(r"(^|[.!?] )\W*$", text[: span.start])
        is_capital = opens_sentence and text[span.start].isupper() and term.islower()
        written = upper_first(term, language) if is_capital else term
        return SplicePoint(span, draft.answer[: span.start], written, alignment)

    if use.forbidden:
        return [point(draft.segment.markup_span(use.forbidden[0].span), 4)]
    links = term_links(draft.review.uses, drafter.source.flat, draft.segment.flat)
    known = [(here, draft.segment.markup_span(there)) for here, there in links]
    linked = {here for here, _ in links}
    unlinked = next(span for span in use.term.spans if span not in linked)
    settled = [
        draft.segment.markup_span(match.span)
        for other in draft.review.uses
        if other.term.is_enforced
        for match in other.allowed
    ]
    if not term.isalpha():  # it may be there already, as the start of a compound
        settled += (Span(*found.span()) for found in regex.finditer(regex.escape(term), text))
    small = function_words(language)
    source_words = len(words(use.term.text))
    points: dict[int, SplicePoint] = {}
    for score, span in Alignment(drafter.source.flat, text, known).places(
        unlinked, [term, rendering]
    ):
        seen = words(span.of(text))
        if (
            span.start not in points
            and seen
            and seen[0].span.start == 0
            and seen[-1].span.end == span.end - span.start
            and not regex.search(r"[,;:()]|\. |  ", span.of(text))
            and sum(len(word.text) > 3 for word in seen) <= source_words
            and not {fold(seen[0].text), fold(seen[-1].text)} & small
            and not any(map(span.overlaps, settled))
            and (score >= _SURE_ALIGNMENT or not text[: span.start].endswith("-"))
        ):
            is_verb_place = regex.match(r"\s*([.,:;!?]|$)", text[span.end :])
            if rules(language).puts_verbs_last and grammar.is_infinitive(term, language):
                score += 1.2 * bool(is_verb_place and span.of(text).islower())  # noqa: PLW2901
            points[span.start] = point(span, score)
    return sorted(points.values(), key=lambda point: -point.alignment)
