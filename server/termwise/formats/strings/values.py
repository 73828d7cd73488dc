"""One value of an app's strings: what in it is for the program, and what is for people."""

import re
from collections.abc import Iterator, Mapping

import regex

from termwise.formats.icu import is_message
from termwise.text.literals import PLACEHOLDER, URL
from termwise.text.segment import Code, Kind, Part, Segment

# What frameworks replace at run time. The longer forms come first.
SYNTAX = re.compile(
    r"(?=[{%$#@<&|]| \|)(?:"
    r"\{\{\{[^{}]*\}\}\}|\{\{[^{}]*\}\}|[%$#]?\{[^{}\s]*\}|\{\s*\w+\s*(?:,[^{}]*)?\}"
    r"|\$t\([^()]*\)|\$\(\w+\)|\$[A-Za-z_]\w*\$|\$\d(?![\d.,]?\d)|\$\$|@(?:\.\w+)?:[\w.-]*\w"
    r"|%#@\w+@|%<\w+>[\d.]*[a-z]|%%|%[A-Za-z_]\w+%(?!\w)|%(?:\d+\$)?[tT][A-Za-z](?![a-z])"
    r"|(?<!\d)%(?:\d+\$|\(\w+\))?[-+0#,^]*\d*(?:\.\d+)?(?:(?:hh?|ll?|z|q)?[diufsS@]|[A-Za-z](?![a-z]))"
    r"|</?\d+/?>|&(?:[A-Za-z]+|#\d+|#x[\dA-Fa-f]+);| \| |\|\*\.[\w*.;]+\|?)"
)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_LETTER = re.compile(r"[^\W\d_]")
_FOR_PROGRAMS = re.compile(
    r"true|false|null|#[\da-fA-F]{3,8}|(?:rgb|hsl)a?\([^()]*\)"
    r"|[a-z][\w+.-]*:(?://)?[^\s]+|[:@?.$-]-?[A-Za-z][\w:/.+=-]*\w"  # addresses, symbols, options
    r"|(?:[A-Za-z]:\\|\\\\|(?:~|\.{1,2})?/(?=\w+[/.]))[^\n]*|(?:~|\.{1,2})?/\S*"  # paths
    r"|(?=[a-z*])[\w*.-]+(?:[/\\][\w*.-]*){2,}|(?:application|text|image|audio|video)/[\w.+-]+"
    r"|[\w*/\\-]+(?:\.[\w*-]+)*\.[A-Za-z][\w-]+"  # files, hosts, classes
    r"|\w*_\w*_\w*|[A-Za-z\d]+_\w+|[a-z]+[A-Z]\w*|[a-z]{2}-[A-Z]{2}|[a-z]+(?:-[a-z]+){3,}"
    r"|(?=[^\d]*\d)(?:[A-Za-z^~][\w.+/=:-]*\d|[\dA-Fa-f-]{7,}|[\d.]+(?:px|r?em|dp|sp|pt))"
    r"|(?=.*(?:yy|MM|dd|HH|mm))(?:(?:y+|Y+|M+|d+|D+|E+|H+|h+|m+|s+|a)(?![A-Za-z])[^A-Za-z]*)+",
    re.ASCII,
)
_BEGINS_WITH_WORD = re.compile(r"[^\W\d_]+ ")
_LONGEST_FOR_PROGRAMS = 300
_ACCESS_KEY = regex.compile(r"(?<!&)(?!(?<=\p{Lu})&\p{Lu})&(?![#\w]+;)([\p{L}\d])")
_ADDED_ACCESS_KEY = re.compile(r" ?\(&(\w)\)")
_KEY_PLACE = regex.compile(rf"(?:{SYNTAX.pattern}|{_TAG.pattern}|&)(*SKIP)(*F)|[\p{{L}}\d]")
_NOT_ON_KEYBOARD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")


def is_for_people(text: str) -> bool:
    """Not a name, an address, a path, a colour or a pattern, and it has words."""
    if is_message(text):
        return True
    text = text.strip()
    if len(text) < _LONGEST_FOR_PROGRAMS and _FOR_PROGRAMS.fullmatch(text):
        return False
    if _BEGINS_WITH_WORD.match(text):
        return True
    words = SYNTAX.sub(" ", _TAG.sub(" ", text))
    return bool(_LETTER.search(URL.sub(" ", words) if "." in words else words))


class Shielded:
    """A value with codes for the syntax that the checks do not know as a placeholder."""

    def __init__(self, value: Segment, visible: str = "") -> None:
        """`visible` stays text in any case."""
        self._first_id = self._next_id = max((code.id for code in value.codes), default=0) + 1
        self._opened: dict[str, int] = {}
        self._visible = visible
        self.segment = value
        if SYNTAX.search(value.text) and not is_message(value.text):
            self.segment = Segment.of(*(new for part in value.parts for new in self._parts(part)))

    def _parts(self, part: Part) -> Iterator[Part]:
        if isinstance(part, Code):
            yield part
            return
        done, tags = 0, [tag.span() for tag in _TAG.finditer(part)] if "<" in part else []
        closings = set(re.findall(r"</\d+>", part))
        for found in SYNTAX.finditer(part):
            while tags and tags[0][1] <= found.start():
                del tags[0]
            is_in_tag = bool(tags) and tags[0][0] < found.start()
            known = PLACEHOLDER.match(part, found.start())
            if not (is_in_tag or found[0] == self._visible or (known and known[0] == found[0])):
                yield from (part[done : found.start()], self._code(found[0], closings))
                done = found.end()
        yield part[done:]

    def _code(self, raw: str, closings: set[str]) -> Code:
        if raw in self._opened:
            return Code(Kind.CLOSE, self._opened.pop(raw), raw)
        code = Code(Kind.STANDALONE, self._next_id, raw)
        self._next_id += 1
        if (closing := f"</{raw[1:]}") in closings and raw.startswith("<"):
            self._opened[closing] = code.id
            return Code(Kind.OPEN, code.id, raw)
        return code

    def restore(self, target: Segment) -> Segment:
        if self._next_id == self._first_id:
            return target
        parts = target.parts
        return Segment.of(
            *(p if isinstance(p, str) or p.id < self._first_id else p.markup for p in parts)
        )


def without_access_key(text: str) -> tuple[str, str]:
    """The words of "E&xit", and the key's letter."""
    if "&" in text and len(found := _ACCESS_KEY.findall(text)) == 1 and "://" not in text:
        return _ACCESS_KEY.sub(r"\1", _ADDED_ACCESS_KEY.sub("", text)), found[0]
    return text, ""


def with_access_key(text: str, letter: str) -> str:
    """On the same letter if the text has it, else on its first."""
    if not letter or _ACCESS_KEY.search(text):
        return text
    places = [found.start() for found in _KEY_PLACE.finditer(text)]
    same = [place for place in places if text[place].lower() == letter.lower()]
    if not same and (not places or _NOT_ON_KEYBOARD.search(text)):
        words = text.rstrip(" .…:：")
        return f"{words}(&{letter.upper()}){text[len(words) :]}"
    place = min(same, key=lambda at: text[at - 1 : at].isalpha()) if same else places[0]
    return f"{text[:place]}&{text[place:]}"


class Escapes:
    """A format's escapes. A character that a value has escaped is written that way again."""

    def __init__(
        self, pattern: str, named: Mapping[str, str], needed: str, letter: str = "u"
    ) -> None:
        """The pattern's first group is a code in hexadecimal, and its second any other sign."""
        self._pattern, self._named = re.compile(pattern, re.S), named
        self._needed, self._letter = re.compile(needed), letter
        self._names = {sign: name for name, sign in named.items()}

    def _character(self, found: re.Match[str]) -> str:
        return (
            chr(int(found[1], 16)) if found[1] else self._named.get(found[2] or "", found[2] or "")
        )

    def read(self, raw: str) -> str:
        if "\\" not in raw:
            return raw
        halves = self._pattern.sub(self._character, raw)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def write(self, text: str, like: str, is_ascii: bool = False) -> str:
        if not is_ascii and "\\" not in like and not self._needed.search(text):
            return text
        own = {self._character(found): found[0] for found in self._pattern.finditer(like)}
        own = {sign: raw for sign, raw in own.items() if not (sign.isascii() and sign.isalnum())}
        own.pop(" ", "")

        def escaped(sign: str) -> str:
            if sign in own:
                return own[sign]
            if sign in self._names or sign in "\\\"'":
                return f"\\{self._names.get(sign, sign)}"
            units = sign.encode("utf-16-be").hex(" ", 2).split()
            return "".join(f"\\{self._letter}{unit}" for unit in units)

        signs = [self._needed.pattern, *map(re.escape, filter(None, own)), *[r"[^\0-~]"] * is_ascii]
        return re.sub("|".join(signs), lambda found: escaped(found[0]), text)
