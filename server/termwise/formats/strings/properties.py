"""Java's .properties."""

import re
from functools import partial

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.icu_syntax import CHOICE
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.strings import purpose
from termwise.formats.strings.entries import Entry, Strings
from termwise.formats.strings.values import Escapes
from termwise.text.segment import Segment, Span

_GOES_ON = r"\\(?:\r\n?|\n)[ \t\f]*"
_SPACE = rf"(?:[ \t\f]|{_GOES_ON})*+"
_LINE = re.compile(
    rf"[ \t\f]*+(?:[#!]([^\r\n]*)|((?:[^\\=: \t\f\r\n]++|{_GOES_ON}|\\.)*+){_SPACE}[=:]?{_SPACE}"
    rf"((?:[^\\\r\n]++|{_GOES_ON}|\\.)*+)\\?)(?:\r\n?|\n|\Z)"
)
_BAD_CODE = re.compile(r"(?<!\\)(?:\\\\)*\\u(?![\dA-Fa-f]{4})")
_ESCAPES = Escapes(
    rf"\\u([\dA-Fa-f]{{4}})|{_GOES_ON}|\\(.)",
    {"n": "\n", "t": "\t", "r": "\r", "f": "\f"},
    r"[\\\0-\x1f\x85\u2028\u2029]",
)
_NUMBERED = re.compile(r"\{\d+[,}]")
_LONE_APOSTROPHE = re.compile(r"(?<!')'(?!')")


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file, _encoding)
    # Escapes are right for each of Java's readers; letters as they are, only for that of UTF-8.
    is_ascii = text.text.isascii() or _encoding(file.data()) != "utf-8"
    entries, comments = [], []
    for line in _LINE.finditer(text.text):
        if line[1] is not None:
            comments.append(line[1])
            continue
        if "\\u" in line[0] and _BAD_CODE.search(line[0]):
            number = text.text.count("\n", 0, line.start()) + 1
            raise file.error("\\u needs four hexadecimal digits; write a backslash as \\\\", number)
        if raw := line[3]:
            value = _ESCAPES.read(raw)
            doubles = _is_message_format(value)
            value = value.replace("''", "'") if doubles else value
            write = partial(_written, raw, is_ascii, doubles)
            key, span = _ESCAPES.read(line[2]), Span(*line.span(3))
            entries.append(Entry(key, Segment.of(value), span, write, " ".join(comments)))
        comments = []
    strings = Strings(text, choose("", ""), has_access_keys=True)
    purpose.lock_settings(entries, purpose.is_named_as_strings(file))
    for entry in entries:
        strings.add(entry)
    return strings.content()


def _encoding(data: bytes) -> str:
    """The format's own rule, as ResourceBundle has it."""
    return "utf-8" if data.decode(errors="ignore").encode() == data else "iso-8859-1"


def _is_message_format(value: str) -> bool:
    """Java's MessageFormat swallows an apostrophe that is not doubled."""
    is_icu = any(kind != "choice" for _, kind in CHOICE.findall(value))
    return bool(_NUMBERED.search(value)) and not is_icu and not _LONE_APOSTROPHE.search(value)


def _written(raw: str, is_ascii: bool, doubles: bool, target: Segment) -> str:
    text = target.text
    if doubles and not CHOICE.search(text):  # among ranges, the only apostrophes left are quotes
        text = _LONE_APOSTROPHE.sub("''", text)
    return re.sub(r"^[ =:]", r"\\\g<0>", _ESCAPES.write(text, raw, is_ascii))
