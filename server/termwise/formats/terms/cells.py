"""What a cell holds: no term, one, or several."""

import regex

from termwise.formats.terms.vocabulary import clean, listed

_NOTHING = regex.compile(r"[-‐–—−ー?？.…_=/\\\"* ]+")
_ERROR = regex.compile(r"#[¡¿]?[\p{Lu}/0]{3,}[!?]")
_OUTSIDE_BRACKETS = r"(?![^(\[（]*[)\]）])"
_SEMICOLON = regex.compile(rf"(?<!&#?\w{{2,8}})[;；]{_OUTSIDE_BRACKETS}")
_SLASH = regex.compile(rf"(?: / ?|/ |／){_OUTSIDE_BRACKETS}")
_LOOSE = regex.compile(rf"(?:(?<!\d)[,/]|[、，]){_OUTSIDE_BRACKETS}")
_JOINS = regex.compile(r"[-,/、，／&+]")
_STEM_BAR = regex.compile(r"(?<=\p{L}{4})\|(\p{Ll}+)(?!\p{L})")
_MOST_WORDS = 5
_LONGEST_ABBREVIATION = 3


def is_error(cell: str) -> bool:
    """As Excel's #N/A and #REF!."""
    return cell[0] == "#" and (
        cell.lower() in listed("cell", "error") or bool(_ERROR.fullmatch(cell))
    )


def is_dash(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell))


def is_placeholder(cell: str) -> bool:
    bare, missing = cell.strip("()[]<>"), listed("cell", "missing")
    return bare in missing or bare.lower() in missing


def means_placeholder(cell: str) -> bool:
    return is_placeholder(cell) or cell.lower() in listed("cell", "means_missing")


def without_wildcards(cell: str, is_memoq: bool) -> str:
    """Elsewhere a bar parts synonyms, unless only an ending follows it: "Schraub|e"."""
    if is_memoq:
        if cell.endswith("|s") and cell.count("|") == 1:  # the plural alone would find no singular
            return f"{cell[:-2]}|{cell[:-2]}s"
        return regex.sub(r"(?<=\p{L})\||(?<=\p{L}{2})\*(?!\p{L})|(?<!\S)\*(?=\p{L})", "", cell)
    endings = listed("cell", "endings") - {"in", "as", "or", "a", "o"}
    return _STEM_BAR.sub(lambda found: found[1] if found[1] in endings else found[0], cell)


def slashed(cell: str) -> list[str]:
    """The parts of "A / B". Not of "km / h", "on / off" or "Ein- / Ausgabe"."""
    parts = [part.strip() for part in _SLASH.split(cell)]
    is_short = all(len(part) <= _LONGEST_ABBREVIATION and part.isascii() for part in parts)
    is_whole = is_short or any(
        (len(part) < 2 and part.isascii()) or part.strip("-") != part for part in parts
    )
    return [cell] if is_whole else parts


def synonyms(raw: str, beside: str, is_translation: bool, is_list: bool) -> list[str]:
    """`is_list`: the column is meant for several words, so any separator parts them."""
    cell = clean(raw)
    if "|" in cell:
        return [part.strip() for part in cell.split("|")]
    lines = [line for line in map(clean, raw.splitlines()) if line]
    is_one_word = is_translation and " " not in beside and not _JOINS.search(beside)
    if len(lines) > 1 and (is_list or (is_one_word and all(line[0].isupper() for line in lines))):
        parts = [line.rstrip(",") for line in lines]
    else:
        parts = [cell]
    parts = [piece for part in parts for piece in _at_semicolons(part)]
    if len(_SLASH.split(cell)) != len(regex.split(r"[/／]", beside)) or is_list:
        parts = [piece for part in parts for piece in slashed(part)]
    if is_list or is_one_word:
        parts = [piece for part in parts for piece in _loosely(part)]
    is_prose = len(parts) > 1 and any(len(part.split()) > _MOST_WORDS for part in parts)
    return [cell] if is_prose else [part for part in parts if part]


def _at_semicolons(text: str) -> list[str]:
    parts = [part.strip() for part in _SEMICOLON.split(text) if part.strip()]
    return parts if parts and all(len(part) > 1 or not part.isascii() for part in parts) else [text]


def _loosely(text: str) -> list[str]:
    """ "Ventil, Klappe" are alike. "Ventil, hydraulisch" and "TCP/IP" are one term."""
    parts = [part.strip() for part in _LOOSE.split(text)]
    are_words = all(
        (len(part) > _LONGEST_ABBREVIATION and not part.isupper() and part.strip("-") == part)
        or (len(part) > 1 and part[0].lower() == part[0].upper() and part[0].isalpha())
        for part in parts
    )
    return parts if are_words and len({part[0].isupper() for part in parts}) == 1 else [text]
