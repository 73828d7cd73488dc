"""YAML. A translation keeps its value's style of quoting, if that style can hold it."""

import json
import re
from dataclasses import dataclass
from functools import partial

import yaml

from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.strings import tree
from termwise.formats.strings.tree import DEEPEST, Leaf, Tree
from termwise.text.segment import Segment, Span

_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s+|$)(?:#.*\s+)*)*")
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NEEDS_QUOTES = re.compile(
    r"""^[\s\-?:,\[\]{}#&*!|>'"%@`]|[\s:]$|:\s|\s#|[\n\t]|^[+.\d]\S*$|^[yYnN]$"""
)
_COMMENT = re.compile(r"#+(.*)")
_STRING = "tag:yaml.org,2002:str"
_RESOLVER = yaml.resolver.Resolver()


@dataclass(slots=True)
class _Level:
    step: str | int | None
    """None while a mapping waits for its next key."""
    is_flow: bool

    def go_on(self, key: str) -> None:
        if isinstance(self.step, int):
            self.step += 1
        else:
            self.step = key if self.step is None else None


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    text = Text.read(file)
    try:
        found = _tree(file, text.text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = " ".join(filter(None, (error.problem, error.context)))
        if error.problem_mark and text.text.startswith("\t", error.problem_mark.index):
            cause = "it is indented with a tab; use spaces"
        raise file.error(f"malformed YAML: {cause}", line) from None
    except yaml.YAMLError:
        raise file.error("malformed YAML: it has a control character") from None
    return tree.content(file, text, found, choose)


def _is_string(plain: str) -> bool:
    tag: str = _RESOLVER.resolve(yaml.ScalarNode, plain, (True, False))
    return tag == _STRING


def _tree(file: SourceFile, text: str) -> Tree:
    found, start, done, comment = Tree(), 0, 0, ""
    levels: list[_Level] = []
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            levels.append(_Level(0 if is_list else None, bool(event.flow_style)))
            if len(levels) > DEEPEST:
                raise file.error(f"nested deeper than the limit of {DEEPEST}")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            levels.pop()
        elif not isinstance(event, yaml.NodeEvent):
            continue
        if not levels:
            continue
        level, key = levels[-1], "@"  # what is under a key that is no text is not translated
        if isinstance(event, yaml.ScalarEvent):
            span, key = _span(text, event), event.value
            comment += _comment(text[done : span.start], found.leaves, done)
            write = partial(_written, span.of(text), event.style, key, level.is_flow)
            done, path = span.end, tuple("@" if own.step is None else own.step for own in levels)
            if level.step is None:
                start = span.start
                if len(levels) == 1:
                    found.roots[key] = span, write
            else:
                is_string = event.tag == _STRING if event.tag else event.style or _is_string(key)
                words = key.rstrip("\n") if event.style in ("|", ">") else key
                value, gap = words if is_string else None, "," if level.is_flow else "\n"
                found.leaves.append(Leaf(path, value, span, write, start, gap, comment))
                comment = ""
        level.go_on(key)
    return found


def _span(text: str, event: yaml.ScalarEvent) -> Span:
    """Without its anchor and its tag, and without the line breaks after a block."""
    start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
    if (event.anchor or event.tag) and (properties := _PROPERTIES.match(text, start, end)):
        start = properties.end()
    return Span(start, start + len(text[start:end].rstrip(" \t\r\n")))


def _comment(gap: str, leaves: list[Leaf], start: int) -> str:
    """That on the lines above. One beside the last value is given to that value."""
    if "#" not in gap:
        return ""
    gap = re.sub(r"\r\n?", "\n", gap)
    beside, _, above = gap.partition("\n") if start else ("", "", gap)
    if leaves and leaves[-1].span.end == start:
        leaves[-1].comment += "".join(_COMMENT.findall(beside))
    return "".join(_COMMENT.findall(re.split(r"\n\s*\n", above)[-1]))


def _written(raw: str, style: str | None, value: str, is_flow: bool, target: Segment) -> str:
    text = target.text
    if style in ("|", ">"):
        if block := _block(raw, text):
            return block
        text = text.rstrip(" ") + value[len(value.rstrip("\n")) :]
    elif not _UNPRINTABLE.search(text) and "\n" not in text:
        if style == "'":
            return "'" + text.replace("'", "''") + "'"
        needs_quotes = _NEEDS_QUOTES.search(text) or (is_flow and re.search(r"[,\[\]{}?:]", text))
        if not style and not needs_quotes and _is_string(text):
            return text
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _block(raw: str, text: str) -> str:
    """Nothing, if the text cannot be a block with this one's header."""
    found = re.match(r"([|>][+-]?(?:[ \t][^\r\n]*)?)(\r?\n)(?: *\r?\n)*( +)", raw)
    is_folded = raw.startswith(">")
    if (
        not found
        or _UNPRINTABLE.search(text)
        or re.search(r"\A\s|\n[ \t]" if is_folded else r"\A\s", text)
    ):
        return ""
    header, newline, indent = found.groups()
    lines = (re.sub(r"\n+", "\\g<0>\n", text) if is_folded else text).rstrip().split("\n")
    return newline.join([header, *(line and indent + line for line in lines)])
