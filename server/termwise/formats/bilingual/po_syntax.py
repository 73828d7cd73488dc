"""The entries of a PO file, each with the lines that it was written in."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from termwise.formats.source import SourceFile

_STRING = r'"((?:[^"\\]|\\.)*+)"'
_LINE = regex.compile(rf"\s*+(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s*+)?{_STRING}\s*")
_CHARSET = regex.compile(rb'"Content-Type:[^\n]*charset=([\w-]+)', regex.I)
_ESCAPE = regex.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))")
_NAMED = dict(zip("ntrabfv", "\n\t\r\a\b\f\v", strict=True))
_WRITTEN = str.maketrans(
    {"\\": r"\\", '"': r"\"", "\0": r"\000"} | {v: f"\\{k}" for k, v in _NAMED.items()}
)


def decode(file: SourceFile) -> tuple[str, str]:
    """The text and its encoding."""
    data = file.data()
    stated = found[1].decode() if (found := _CHARSET.search(data)) else "CHARSET"
    if stated.upper() in ("CHARSET", "ASCII") or data.startswith(codecs.BOM_UTF8):
        stated = "utf-8"
    try:
        text = file.decode(data, stated)
        return text, stated if text.encode(stated, "replace") == data else "utf-8"
    except LookupError:
        raise file.error(f"the header names an unknown charset, {stated}") from None


def _unescaped(found: regex.Match[str]) -> str:
    octal, hexadecimal, sign = found.groups()
    return _NAMED.get(sign, sign) if sign else chr(int(octal or hexadecimal, 8 if octal else 16))


@dataclass(slots=True)
class Entry:
    line: int
    newline: str
    comments: list[str] = field(default_factory=list)
    """With the empty lines before the entry."""
    source_lines: list[str] = field(default_factory=list)
    target_lines: list[str] = field(default_factory=list)
    context: str = ""
    source: str = ""
    plural: str = ""
    targets: list[str] = field(default_factory=list)
    is_changed: bool = False

    @staticmethod
    def new_header(newline: str) -> Entry:
        return Entry(0, newline, [], [f'msgid ""{newline}'], [], targets=[""])

    @property
    def is_header(self) -> bool:
        return bool(self.source_lines) and not self.source and not self.context

    @property
    def is_fuzzy(self) -> bool:
        return any(line.lstrip().startswith("#,") and "fuzzy" in line for line in self.comments)

    def header_field(self, name: str) -> str:
        found = regex.search(rf"^{name}:(.*)", self.targets[0], regex.M | regex.I)
        return found[1].strip() if found else ""

    def set_header_field(self, name: str, value: str) -> None:
        if self.header_field(name).lower() != value.lower():
            line = f"{name}: {value}\n"
            old = self.targets[0] + "\n" * (self.targets[0][-1:] not in ("", "\n"))
            new, count = regex.subn(rf"(?im)^{name}:.*\n", lambda _: line, old)
            self.targets[0] = new if count else old + line
            self.target_lines = self._written("msgstr", self.targets[0]) + [self.newline] * (
                not self.line
            )

    def set_target(self, index: int, forms: int, text: str) -> None:
        """As fuzzy: a translator has yet to review it."""
        self.targets = [*self.targets, *[""] * forms][:forms]
        self.targets[index] = text
        keys = [f"msgstr[{n}]" if self.plural else "msgstr" for n in range(forms)]
        written = map(self._written, keys, self.targets, strict=True)
        self.target_lines = [line for lines in written for line in lines]
        flags = next((n for n, line in enumerate(self.comments) if line.startswith("#,")), None)
        if flags is None:
            self.comments.insert(self._comment_place("#|"), f"#, fuzzy{self.newline}")
        elif "fuzzy" not in self.comments[flags]:
            self.comments[flags] = f"#, fuzzy,{self.comments[flags][2:]}"
        self.is_changed = True

    def clear_fuzzy(self) -> None:
        """With the earlier source, which only a fuzzy entry has."""
        kept = []
        for line in self.comments:
            if line.startswith("#,"):
                flags = [flag for flag in map(str.strip, line[2:].split(",")) if flag != "fuzzy"]
                kept += [f"#, {', '.join(flags)}{self.newline}"] * any(flags)
            elif not line.startswith("#|"):
                kept.append(line)
        self.comments = kept

    def add_comments(self, texts: Sequence[str], replacing: str) -> None:
        """`replacing` starts those of an earlier run."""
        if not self.plural:
            self.comments = [c for c in self.comments if not c.startswith(f"# {replacing}")]
        lines = [f"# {' '.join(text.split())}{self.newline}" for text in texts]
        place = self._comment_place("#.", "#:", "#,", "#|")
        self.comments[place:place] = [line for line in lines if line not in self.comments]
        self.is_changed |= bool(texts)

    def _comment_place(self, *later: str) -> int:
        """Before the kinds that come later. Obsolete entries above are not this entry's."""
        place = len(self.comments)
        while place and self.comments[place - 1].startswith(later):
            place -= 1
        return place

    def _written(self, key: str, text: str) -> list[str]:
        lines = regex.findall(r"[^\n]*\n|[^\n]+", text)
        lines = ["", *lines] if len(lines) != 1 else lines
        quoted = [f'"{line.translate(_WRITTEN)}"{self.newline}' for line in lines]
        return [f"{key} {quoted[0]}", *quoted[1:]]

    def __str__(self) -> str:
        return "".join([*self.comments, *self.source_lines, *self.target_lines])


def entries(file: SourceFile, text: str) -> list[Entry]:
    """Obsolete entries and trailing comments are entries without a source."""
    newline = "\r\n" if "\r\n" in text else "\n"
    found, key = [Entry(1, newline)], ""
    for number, line in enumerate(regex.findall(r"[^\n]*\n|[^\n]+", text), start=1):
        entry, parts = found[-1], _LINE.fullmatch(line)
        is_comment = line.lstrip()[:1] in ("", "#")
        if not is_comment and not (parts and (key := parts[1] or key)):
            raise file.error("not a line of a PO file; check its quotes", number)
        ends_entry = entry.targets and (is_comment or not key.startswith("msgstr"))
        is_obsolete = entry.comments and entry.comments[-1].startswith("#~")
        if ends_entry or (is_obsolete and not line.startswith("#~")):
            found.append(entry := Entry(number, newline))
        if not parts:
            (entry.source_lines or entry.comments).append(line)
            continue
        value = _ESCAPE.sub(_unescaped, parts[2]) if "\\" in parts[2] else parts[2]
        if not key.startswith("msgstr"):
            entry.line = entry.line if entry.source_lines else number
            entry.source_lines.append(line)
            name = {"msgctxt": "context", "msgid": "source", "msgid_plural": "plural"}[key]
            setattr(entry, name, getattr(entry, name) + value)
        elif entry.source_lines and (parts[1] or entry.targets):
            entry.target_lines.append(line)
            entry.targets.append(value if parts[1] else entry.targets.pop() + value)
        else:
            raise file.error("a msgstr without its msgid", number)
    if found[-1].source_lines and not found[-1].targets:
        raise file.error("a msgid without its msgstr", found[-1].line)
    return found
