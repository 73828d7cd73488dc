"""The text of subtitles. A sentence is translated whole, and shared out over its cues again."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import regex

from termwise.formats.content import Note
from termwise.formats.markup import cue_layout as layout
from termwise.formats.markup.ruby import ruby_token
from termwise.formats.markup.splice import Hole, Later, Piece, Text, Token, text_token
from termwise.formats.source import SourceFile
from termwise.text.abbreviations import ANY_LANGUAGE
from termwise.text.rules import rules
from termwise.text.segment import Kind, Segment
from termwise.text.sentences import sentence_starts

BREAK = r"(?>\r*\n|\r)"
TIMES = r"[ \t]*+(?<from>[\d:.,]++)[ \t]*+-->[ \t]*+(?<to>\d[\d:.,]*+)(?<settings>[^\r\n]*+)"
_LIKE_TIMES = regex.compile(r"(?<![^\r\n])[ \t]*+\d++:[\w:.,]++[ \t]*+[-–—]++ ?>[^\r\n]*+")

_TITLES = {f"{word}." for word in rules("mul").abbreviations.split()}
_AFTER_TITLE = rf"\b(?:{'|'.join(map(regex.escape, sorted(_TITLES)))}) *{BREAK}"
_TAGS = r"(?:<[^<>]*>|\{\\[^{}]*\})*"
_OTHER_SPEAKER = rf"{_TAGS}(?:[-–—♪♫#\[]|>>|&gt;&gt;|<v[ .]|\p{{Lu}}[\p{{Lu}}\d .]{{1,20}}:)"
# A line of its own: after a full stop, for another speaker, or between formatted lines.
_OWN_LINE = regex.compile(
    rf"(?=\s)(^\s+|{BREAK}(?:\s*+$|(?: *+{BREAK})++|(?={_OTHER_SPEAKER})|(?<=> *{BREAK})(?=<)"
    rf"|(?<=[\p{{Sentence_Terminal}}♪\])]{_TAGS} *{BREAK})(?<!{_AFTER_TITLE})"
    r"\s*+(?![\p{Ll}\d])))"
)
_BREAKS = re.compile(f"({BREAK})")
_STARTS_ANEW = regex.compile(_OTHER_SPEAKER.replace(r"|<v[ .]", ""))
_VOICE = regex.compile(r"<v[ .][^<>]*>")
_ENDED = regex.compile(
    r"(?:[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"' ]*|[♪♫\]–—-])\Z", regex.REVERSE
)
_TRAILS_OFF = regex.compile(r"(?:\.\.\.|…)\Z", regex.REVERSE)
_PICKS_UP = regex.compile(r"(?:\.\.\.|…) ?")
_INNER_STOP = regex.compile(r"[\p{Sentence_Terminal}…].")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_CASELESS = regex.compile(r"\p{Lo}")
# Seconds between cues: if the next one plainly goes on, and if it only may.
_LONGEST_PAUSE, _SHORT_PAUSE = 5.0, 1.5
# Characters: for a sentence, and for a stretch of captions that have no punctuation.
_LONGEST_SENTENCE, _LONGEST_STRETCH = 600, 150


class Cue(NamedTuple):
    text_start: int
    text_end: int
    appears: float
    vanishes: float

    @staticmethod
    def of(head: regex.Match[str], text_end: int) -> Cue:
        """From a match that begins with `TIMES`."""
        return Cue(head.end("settings"), text_end, _seconds(head["from"]), _seconds(head["to"]))


def check_times(file: SourceFile, text: str, cues: Iterable[Cue]) -> None:
    """With a slip in its times, a cue would stay untranslated, or pass for the text of another."""
    known = {cue.text_start for cue in cues}
    for times in _LIKE_TIMES.finditer(text):
        if times.end() not in known:
            line = len(regex.findall(BREAK, text, endpos=times.start())) + 1
            raise file.error("the times are not two, with --> between them", line)


def _seconds(written: str) -> float:
    seconds = 0.0
    try:
        for part in written.replace(",", ".").split(":"):
            seconds = 60 * seconds + float(part)
    except ValueError:
        return float("nan")  # next to no other time, so its cue is translated alone
    return seconds


class _Sentence(Hole):
    """Or several, inside one cue."""

    def __init__(self, shares: list[str], has_entities: bool) -> None:
        self.shares = self._sources = shares
        tokens = list(_tokens(layout.in_one_line(shares), has_entities))
        super().__init__(tokens, partial(_escaped, has_entities))

    def fill(self, target: Segment, notes: Sequence[Note]) -> None:
        super().fill(target, notes)
        is_new = self.is_translated
        self.shares = layout.shared_out(str(self), self._sources) if is_new else self._sources


def _tokens(raw: str, has_entities: bool) -> Iterator[Token]:
    read = html.unescape if has_entities else str
    done = 0
    while tag := layout.TAG.search(raw, done):
        if plain := raw[done : tag.start()]:
            yield text_token(plain, read(plain))
        ruby = tag["name"] in ("ruby", "rt") and ruby_token(raw, tag.start())
        token, done = ruby or (_tag_token(tag), tag.end())
        yield token
    yield text_token(raw[done:], read(raw[done:]))


def _tag_token(tag: re.Match[str]) -> Token:
    if tag["time"]:  # words change places, and times must not: they are put back in their order
        return text_token(tag[0], "")
    if not tag["name"]:
        return Token((tag[0],), Kind.STANDALONE)
    return Token((tag[0],), Kind.CLOSE if tag["closes"] else Kind.OPEN, tag["name"].lower())


def _escaped(has_entities: bool, text: str) -> str:
    """An empty line would end the cue, and an arrow begin one."""
    line = text.replace("\r", " ").replace("\n", " ")
    return html.escape(line, quote=False) if has_entities else line.replace("-->", "→")


class _Lines:
    """What one speaker says in one cue. It is wrapped again into as many lines."""

    __slots__ = (
        "_breaks",
        "_raw",
        "core",
        "goes_on",
        "head",
        "last_line",
        "plain",
        "shares",
        "tail",
    )

    def __init__(self, raw: str) -> None:
        parts = _BREAKS.split(raw)
        self._raw, self._breaks = raw, parts[1::2]
        lines = [line.strip(" \t") for line in parts[::2]] if self._breaks else parts
        self.head, self.core, self.tail = layout.peeled(layout.in_one_line(lines))
        self.plain = layout.TAG.sub("", self.core)
        self.last_line = layout.TAG.sub("", lines[-1]).strip() if self._breaks else self.plain
        self.shares: list[tuple[_Sentence, int]] = []
        self.goes_on = False

    def write(self) -> str:
        if not any(sentence.is_translated for sentence, _ in self.shares):
            return self._raw
        core = layout.in_one_line([sentence.shares[number] for sentence, number in self.shares])
        return self.head + layout.wrapped(core, self._breaks) + self.tail


def cue_pieces(text: Text, cues: Iterable[Cue], has_entities: bool) -> list[Piece]:
    """The first piece is all before the first cue's text."""
    pieces: list[Piece] = []
    found: list[tuple[Cue, _Lines]] = []
    done = 0
    for cue in cues:
        pieces.append(text.text[done : cue.text_start])
        for number, part in enumerate(_OWN_LINE.split(text.text[cue.text_start : cue.text_end])):
            if number % 2 or not part:
                pieces.append(part)
            else:
                found.append((cue, lines := _Lines(part)))
                pieces.append(Later(lines.write))
        done = cue.text_end
    speech = _Speech([lines for _, lines in found])
    for (cue, lines), (next_cue, after) in pairwise(found):
        if cue is not next_cue and speech.goes_on(lines, after, next_cue.appears - cue.vanishes):
            _link(lines, after)
    for shares in _sentences(speech.lines, speech.longest):
        text.holes.append(sentence := _Sentence([share for _, share in shares], has_entities))
        for number, (lines, _) in enumerate(shares):
            lines.shares.append((sentence, number))
    return [*pieces, text.text[done:]]


class _Speech:
    """Tells from the file alone, in any language, where a sentence goes on in the next cue."""

    def __init__(self, lines: list[_Lines]) -> None:
        self.lines = lines
        self._has_stops = 4 * sum(bool(_ENDED.match(own.plain)) for own in lines) >= len(lines)
        self.longest = _LONGEST_SENTENCE if self._has_stops else _LONGEST_STRETCH

    @cached_property
    def _words(self) -> set[str]:
        return {word for own in self.lines for word in _WORD.findall(own.plain)}

    def goes_on(self, before: _Lines, after: _Lines, pause: float) -> bool:
        said, words = after.plain.lstrip(".… \"'“‘"), before.plain.split()
        if not (words and said and -0.1 <= pause <= _LONGEST_PAUSE):
            return False
        if _ENDED.match(before.plain) and words[-1] not in _TITLES:
            is_picked_up = _TRAILS_OFF.match(before.plain) and _PICKS_UP.match(after.plain)
            if not (is_picked_up or (said[0].islower() and before.plain[-1] in ".…")):
                return False
        elif not (
            said[0].islower()
            or before.plain[-1] in ",.，、،"
            or (pause <= _SHORT_PAUSE and self._may_go_on(words, said))
        ):
            return False
        is_other = _STARTS_ANEW.match(after.plain) or (
            _VOICE.findall(after.head) not in ([], _VOICE.findall(before.head))
        )
        is_rolling = before.last_line and after.plain.startswith(before.last_line)
        return not (is_other or is_rolling) and all(
            not layout.unpaired(own.core) for own in (before, after)
        )

    def _may_go_on(self, words: list[str], said: str) -> bool:
        """A name or a number may follow an unfinished sentence. A sentence may follow a title."""
        first = found[0] if (found := _WORD.match(said)) else ""
        if not self._has_stops or words[-1][-1] in ":)）" or not said[0].isalnum():
            return False
        if _CASELESS.match(said) or _CASELESS.match(words[-1][-1]):
            return True
        is_title = len(words) < 3 or 3 * sum(word[0].isupper() for word in words) > 2 * len(words)
        return not is_title and not (len(first) > 1 and first.lower() in self._words)


def _link(before: _Lines, after: _Lines) -> None:
    """The dots that lead from one cue to the next stay where they are."""
    before.goes_on = True
    if dots := _TRAILS_OFF.match(before.core):
        before.core, before.tail = before.core[: dots.start()], dots[0] + before.tail
    if dots := _PICKS_UP.match(after.core):
        after.head, after.core = after.head + dots[0], after.core[dots.end() :]


def _sentences(every: list[_Lines], longest: int) -> Iterator[list[tuple[_Lines, str]]]:
    """Each as its shares. A cue is cut where a sentence ends that began in another, or begins."""
    shares: list[tuple[_Lines, str]] = []
    for lines in every:
        core, cuts = lines.core, []
        if (shares or lines.goes_on) and _INNER_STOP.search(core):
            starts = sentence_starts(core[:_LONGEST_SENTENCE], ANY_LANGUAGE)
            starts = [start for start in starts if not layout.unpaired(core[:start])]
            cuts = sorted({*starts[: bool(shares)], *starts[-1:] * lines.goes_on})
        for start, end in pairwise([0, *cuts, len(core)]):
            shares.append((lines, core[start:end].rstrip()))
            if end < len(core) or not lines.goes_on or sum(len(s) for _, s in shares) > longest:
                yield shares
                shares = []
