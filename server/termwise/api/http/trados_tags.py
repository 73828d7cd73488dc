"""Tags as OPUS-CAT's plugin for Trados sends them: as words, which it refills in source order."""

from dataclasses import replace
from itertools import count

import regex
from rapidfuzz.distance import LCSseq

from termwise.base.errors import InputError
from termwise.checks.finding import CHECKS
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text.segment import Kind
from termwise.text.tagged import short_tag
from termwise.translation.item import Item
from termwise.translation.result import Translation

WORD = regex.compile(r" ?\b(PLACEHOLDER|TAGPAIRSTART|TAGPAIREND)\b ?")
_TAG = regex.compile(r"<(x|g|/g)(\d+)/?>")
_WORDS = {"x": "PLACEHOLDER", "g": "TAGPAIRSTART", "/g": "TAGPAIREND"}
_KEEP_ORDER = "Keep the tags in the order that they have in the source."


def with_tags(text: str) -> str:
    """Trados writes tags as words, with a space of its own on each side."""
    numbers, opened = count(1), list[int]()

    def tag(word: regex.Match[str]) -> str:
        if word[1] == "TAGPAIREND":
            return short_tag(Kind.CLOSE, opened.pop() if opened else next(numbers))
        if word[1] == "PLACEHOLDER":
            return short_tag(Kind.STANDALONE, next(numbers))
        opened.append(next(numbers))
        return short_tag(Kind.OPEN, opened[-1])

    return WORD.sub(tag, text)


def with_words(text: str) -> str:
    """Trados finds them only as whole words, and keeps most spaces around them."""

    def word(tag: regex.Match[str]) -> str:
        before = " " * bool(regex.match(r"\w", text[max(tag.start() - 1, 0) : tag.start()]))
        after = " " * bool(regex.match(rf"\w|{_TAG.pattern}", text[tag.end() : tag.end() + 9]))
        return before + _WORDS[tag[1]] + after

    return _TAG.sub(word, text)


def _numbers(text: str, kind: str) -> list[int]:
    return [int(number) for own, number in _TAG.findall(text) if own == kind]


def _is_in_order(text: str, *kinds: str) -> bool:
    return all((own := _numbers(text, kind)) == sorted(own) for kind in kinds)


def _with_pairs_in_order(text: str) -> str:
    """As many pairs as can keep their words do. The others enclose nothing."""
    found = _numbers(text, "g")
    blocks = LCSseq.editops(found, sorted(found)).as_matching_blocks()
    kept = {number for block in blocks for number in found[block.a : block.a + block.size]}
    waiting = sorted(set(found) - kept)

    def emptied(before: float) -> str:
        due = [waiting.pop(0) for number in list(waiting) if number < before]
        return "".join(short_tag(Kind.OPEN, n) + short_tag(Kind.CLOSE, n) for n in due)

    def placed(tag: regex.Match[str]) -> str:
        if tag[1] != "x" and int(tag[2]) not in kept:
            return ""
        return emptied(int(tag[2])) + tag[0] if tag[1] == "g" else tag[0]

    return _TAG.sub(placed, text) + emptied(float("inf"))


async def translate(service: Service, options: Options, text: str) -> Translation:
    """The target is in words again, and no tag lands on another's words."""
    item = Item(with_tags(text))
    result = await service.translate(options, item)
    if not _is_in_order(result.target, "g", "x") and not result.origin.is_match:
        style = f"{service.resolved(options).style} {_KEEP_ORDER}".strip()
        again = await service.translate(replace(options, style=style), item)
        if _is_in_order(again.target, "g", "x") and len(again.findings) <= len(result.findings):
            result = again
    if not _is_in_order(result.target, "x"):
        raise InputError("the translation reorders placeholders, which Trados would mix up")
    if not _is_in_order(result.target, "g"):
        finding = CHECKS["tags"].finding("a pair encloses nothing, as Trados cannot reorder tags")
        target = _with_pairs_in_order(result.target)
        result = replace(result, target=target, findings=(*result.findings, finding))
    return replace(result, target=with_words(result.target))
