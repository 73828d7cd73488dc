"""JSON, YAML and .properties hold settings and data as often as app strings."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import regex

from termwise.formats.icu import is_message
from termwise.formats.source import SourceFile
from termwise.formats.strings.entries import Entry
from termwise.formats.strings.values import SYNTAX

_STRINGS_NAME = re.compile(
    r"(?<![a-z])(?:locales?|i18n|l10n|langs?|translations?|messages|strings|bundle)(?![a-z])"
)
# A label or a constant: the value alone does not say.
_WORD = re.compile(r"[a-z][a-z\d-]*|[A-Z][A-Z\d-]*")
_COMMAND = re.compile(
    r" (?:--?[A-Za-z]|&&|\./|[\w.]+=\S)|^(?:SELECT|INSERT|UPDATE|DELETE) .*\b[A-Z]{3,}\b"
)
_BEGINS_AS_TEXT = regex.compile(r"\P{L}*+(?![a-z])\p{L}|(?:[\p{L}'’,]++ ++){2}")
_PHRASE = regex.compile(r"^\P{L}*+\p{Lu}\S*+ .*?\b\p{Ll}{2}|\S \S.*[.!?…]\s*$|[。！？]", regex.S)
_SETTING_KEY = re.compile(
    r"(?:^|\.)(?:id|type|kind|key|icon|class|colou?r|locale|lang|dir|slug|variant|align|round_mode)$"
    r"|^date\.order\[|[a-z](?:Id|Icon|Class|Colou?r)$"
)
_TEXT_KEY = re.compile(
    r"(?:title|description|label|message|text|summary|tooltip|placeholder|hint|caption|heading)$",
    re.I,
)
_SHARE_IN_STRINGS, _SHARE_IN_SETTINGS = 0.6, 0.2


def is_named_as_strings(file: SourceFile) -> bool:
    path = PurePath(file.name)
    return bool(_STRINGS_NAME.search(" ".join([*path.parts[-3:-1], path.stem]).lower()))


def lock_settings(entries: Sequence[Entry], is_strings: bool, other_values: int = 0) -> None:
    """Unless the file is known to hold strings, its share of text decides what is translated.

    `other_values` counts its numbers and booleans.
    """
    words = [entry for entry in entries if _WORD.fullmatch(entry.value.text)]
    for entry in words:
        is_setting = entry.value.text.islower() and _SETTING_KEY.search(entry.key)
        entry.is_locked |= bool(is_setting) and not _is_named_by_key(entry)
    if is_strings:
        return
    texts = list(map(_reads_as_text, entries))
    filled = sum(bool(entry.value.parts) for entry in entries)
    doubtful = sum(not _reads_as_text(entry) for entry in words)
    share = sum(texts) / max(filled + other_values - doubtful / 2, 1)
    if share <= _SHARE_IN_STRINGS:
        for entry, is_text in zip(entries, texts, strict=True):
            entry.is_locked |= share < _SHARE_IN_SETTINGS or not (is_text and _is_sure(entry))


def _is_named_by_key(entry: Entry) -> bool:
    """As in "signIn": "Sign in"."""
    text, key = (re.sub(r"[\W_]", "", own).lower() for own in (entry.value.text, entry.key))
    return len(text) > 1 and (key.endswith(text) or entry.key.lower().startswith(text))


def _reads_as_text(entry: Entry) -> bool:
    text = entry.value.text
    if not entry.is_for_people or is_message(text):
        return entry.is_for_people
    if "]." in entry.key and not _TEXT_KEY.search(entry.key) and text[-1] not in ".!?。":
        return False  # the rows of a list are data: people's names, a workflow's steps
    if _WORD.fullmatch(text):
        return "." not in entry.key and _is_named_by_key(entry)
    is_phrase = _BEGINS_AS_TEXT.match(text) or (" " in text and SYNTAX.search(text))
    return bool(is_phrase) and not _COMMAND.search(text)


def _is_sure(entry: Entry) -> bool:
    text = entry.value.text
    is_prose = is_message(text) or _PHRASE.search(text[:200])
    return bool(is_prose or _TEXT_KEY.search(entry.key)) or _is_named_by_key(entry)
