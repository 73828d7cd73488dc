"""What the fields of a termbase mean, under the names that standards and vendors give them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from termwise.text.concept import Status, Term

Field = tuple[str, str]

OWN_STATUS_NOTE = "Termwise status: "
"""TBX-Basic has no field for keep and hint, so they are written as a note."""
OWN_SCORE_NOTE = "Termwise score: "

_STATUS_NAME = regex.compile(
    r"status|normativeauthorization|^(usage|approved|approval|verwendung|statut|estado|flags)$"
    r"|weblateflags"
)
_STATUS_VALUES = {
    Status.KEEP: r"do ?n.?t ?translate|^dnt$|(non|not|un) ?translatable|read ?only|^keep$"
    r"|nicht übersetzen|ne pas traduire|no traducir",
    Status.FORBIDDEN: r"deprecated|superseded|obsolete|rejected|forbidden|prohibited|banned"
    r"|(not|non|un|dis) ?(recommended|approved|allowed|admitted|preferred)|do ?n.?t ?use|avoid"
    r"|blacklist|outdated|verboten|veraltet|abgelehnt|gesperrt|nicht (verwenden|empfohlen)"
    r"|interdit|déconseillé|obsolète|prohibido|obsoleto|rechazado",
    Status.PREFERRED: r"preferred|recommended|standardized|bevorzugt|vorzugs|préféré|preferido",
    Status.HINT: r"^hint$",
}
_YES = {"true", "yes", "y", "1", "x", "on", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero"}
_NO = {"false", "no", "n", "0", "off", "nein", "falsch", "non", "faux", "falso"}
_FLAGS = {
    **dict.fromkeys(["forbidden", "forbiddenterm", "deprecated"], (_YES, Status.FORBIDDEN)),
    **dict.fromkeys(["preferred", "preferredterm"], (_YES, Status.PREFERRED)),
    **dict.fromkeys(["donottranslate", "dnt", "nontranslatable", "readonly"], (_YES, Status.KEEP)),
    **dict.fromkeys(["translatable", "translate", "translationneeded"], (_NO, Status.KEEP)),
    "approved": (_NO, Status.FORBIDDEN),
}
_PART_OF_SPEECH_NAMES = {"partofspeech", "pos", "wordclass", "wortart"}
_DEFINITION_NAMES = {"definition", "description", "définition", "definición", "explanation"}
_SCORE = regex.compile(r"0([.,]\d+)?|1([.,]0+)?")
# Earlier releases wrote a guess's score into its definition.
_SCORED_DEFINITION = regex.compile(r"score (\d\.\d+)(?:, [\d,]+ times in the corpus)?: ?(.*)")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


def clean(text: str) -> str:
    """Composed accents, single spaces, nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


@lru_cache(maxsize=1024)
def field_key(name: str) -> str:
    return regex.sub(r"^x-|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def is_known_field(name: str) -> bool:
    key = field_key(name)
    return is_status_field(name) or key in _PART_OF_SPEECH_NAMES | _DEFINITION_NAMES | {"score"}


@lru_cache(maxsize=1024)
def is_status_field(name: str) -> bool:
    key = field_key(name)
    return key in _FLAGS or _STATUS_NAME.search(key) is not None


@lru_cache(maxsize=1024)
def _status(name: str, value: str) -> Status | None:
    value = clean(regex.sub(r"[-_]", " ", unicodedata.normalize("NFKC", value))).casefold()
    answers, status = _FLAGS.get(field_key(name), ((), None))
    if value in answers:
        return status
    if len(value.split()) > 5:  # a usage note in prose, which may speak of other terms
        return None
    return next((s for s, words in _STATUS_VALUES.items() if regex.search(words, value)), None)


def make_term(text: str, language: str, fields: Iterable[Field]) -> Term:
    """`fields` run from the term's own to its entry's. The strictest status among them holds."""
    statuses = set()
    part_of_speech = definition = score = ""
    for name, value in fields:
        if is_status_field(name):
            statuses.add(_status(name, value))
        elif value.startswith(OWN_STATUS_NOTE):
            statuses.add(_status("status", value.removeprefix(OWN_STATUS_NOTE)))
        elif value.startswith(OWN_SCORE_NOTE) or field_key(name) == "score":
            score = clean(value.removeprefix(OWN_SCORE_NOTE))
        elif field_key(name) in _PART_OF_SPEECH_NAMES:
            part_of_speech = part_of_speech or clean(value).lower()
        elif field_key(name) in _DEFINITION_NAMES:
            definition = definition or clean(value)
    strictest_first = (Status.FORBIDDEN, Status.KEEP, Status.PREFERRED, Status.HINT)
    status = next((s for s in strictest_first if s in statuses), Status.ADMITTED)
    if scored := _SCORED_DEFINITION.match(definition):
        score, definition = scored.groups()
    is_guess = status is Status.HINT and _SCORE.fullmatch(score)
    likelihood = float(score.replace(",", ".")) if is_guess else None
    return Term(clean(text), language, status, part_of_speech, definition, likelihood)
