"""Whether a person has confirmed a target, in each XLIFF dialect's words."""

import re

from termwise.formats.bilingual import extracted
from termwise.formats.xmlstream import Element

_SDL_SEGMENT = "{http://sdl.com/FileTypes/SdlXliff/1.0}seg"
_MEMOQ_STATUS = "{MQXliff}status"
_PHRASE_CONFIRMED = "{http://www.memsource.com/mxlf/2.0}confirmed"
_TRADOS = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
_MEMOQ = re.compile(r".*Confirmed|Proofread|Ackknowledged")  # memoQ's own spelling
_MACHINE = re.compile(r"\bmt\b|machine|fuzzy|adapted|rejected", re.I)


def is_draft_1(
    part: Element, unit: Element, target: Element, mid: str | None, is_copy: bool
) -> bool:
    """A status decides. Without one, a target is a person's unless it only copies the source."""
    for segment in unit.iter(_SDL_SEGMENT):
        if not mid or segment.get("id") == mid.replace("_x0020_", " "):
            return segment.get("conf") not in _TRADOS
    if status := unit.get(_MEMOQ_STATUS):
        return not _MEMOQ.fullmatch(status)
    if level := unit.get(_PHRASE_CONFIRMED):
        return level in ("0", "false")
    state, approved = target.get("state"), unit.get("approved")
    if approved == "yes":
        return False
    # A tool that keeps no states returns an extract with the one that we wrote.
    if state and not (state == extracted.UNTOUCHED and extracted.is_extracted(part)):
        return state not in ("translated", "final", "signed-off")
    return is_copy or approved == "no" or bool(_MACHINE.search(target.get("state-qualifier", "")))


def is_draft_2(segment: Element, is_copy: bool) -> bool:
    """Version 2 has no state for a draft, so a machine's is "translated" with a sub-state."""
    if not (state := segment.get("state")):
        return is_copy
    is_by_machine = _MACHINE.search(segment.get("subState", ""))
    return state == "initial" or (state == "translated" and bool(is_by_machine))
