"""What CAT tools write into TMX beside a unit's text: who made it, when, and where it stood."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

import regex

from termwise.formats.terms.fields import Field, field_key
from termwise.store.units import Context
from termwise.text import tagged

_MACHINE = regex.compile(r"mt!?|nmt|amt|machine.*|.*machine.translation.*|automated.*", regex.I)
_CONFIRMED = regex.compile(r"translated|approved.*|reviewed|confirmed|final|signed.?off", regex.I)
_UNCONFIRMED = regex.compile(r"draft|new|rejected.*|unconfirmed|fuzzy|nottranslated", regex.I)
# OmegaT has "path" for a msgctxt, "id", "prev" and "next"; memoQ and Matecat "x-context-pre".
_KEYS = ("context", "msgctxt", "path", "id", "key", "resname", "contextid", "segmentkey")
_BEFORE = ("prev", "contextpre", "contextprev")
_AFTER = ("next", "contextpost", "contextnext")
# Trados's "x-Context" is two hashes. Its "x-ContextContent" starts with the segment before.
_HASHES = regex.compile(r"-?\d+, -?\d+")

_key = lru_cache(maxsize=1024)(field_key)


class Properties:
    def __init__(self, fields: Iterable[Field]) -> None:
        self._values: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in fields:
            if value.strip():
                self._values[_key(name)].append(value.strip())

    def _all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    @property
    def author(self) -> str:
        return next(iter(self._all("changeid", "creationid")), "")

    @property
    def date(self) -> str:
        return next(filter(None, map(_date, self._all("changedate", "creationdate"))), "")

    @property
    def is_machine(self) -> bool:
        """Tools tell it by a status, by an origin, or by the author "MT!"."""
        for name, (value, *_) in self._values.items():
            is_status = name.endswith(("confirmationlevel", "status"))
            if is_status and (_CONFIRMED.fullmatch(value) or _UNCONFIRMED.fullmatch(value)):
                return not _CONFIRMED.fullmatch(value)
        return any(map(_MACHINE.fullmatch, [self.author, *self._all("origin")[:1]]))

    @property
    def context(self) -> Context:
        keys = [key for key in self._all(*_KEYS) if not _HASHES.fullmatch(key)]
        keys += [tuid for tuid in self._all("tuid") if not tuid.isdecimal()]  # a mere count
        if not keys and self._all("prev", "next"):  # OmegaT's alternative, for one place alone
            keys = self._all("file")
        before = self._all(*_BEFORE) + [c.partition("|")[0] for c in self._all("contextcontent")]
        return Context(tuple(dict.fromkeys(keys)), _texts(before), _texts(self._all(*_AFTER)))


def _texts(written: list[str]) -> tuple[str, ...]:
    """memoQ wraps a neighbour in <seg>."""
    return tuple(dict.fromkeys(filter(None, (tagged.parse(w).text.strip() for w in written))))


def _date(written: str) -> str:
    try:
        moment = datetime.fromisoformat(written)
        return iso_date(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except ValueError, OverflowError:
        return ""


def iso_date(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
