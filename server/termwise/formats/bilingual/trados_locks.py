"""SDLXLIFF keeps locked inline content in units apart, and no two codes may share one."""

import uuid
from copy import deepcopy

from termwise.formats.bilingual.xliff_inline import LOCK_UNIT, lock_of
from termwise.formats.xmlstream import Element


def _referred(element: Element) -> list[str]:
    return list(filter(None, map(lock_of, element.iter("{*}x"))))


class Locks:
    def __init__(self, root: Element) -> None:
        units = ((unit.get("id", ""), unit) for unit in root.iter("{*}trans-unit"))
        self._units = {id_: unit for id_, unit in units if id_.startswith(LOCK_UNIT)}
        self._of_targets: dict[Element | None, list[str]] = {
            target.getparent(): own
            for target in (root.iter("{*}target") if self._units else ())
            if (own := _referred(target))
        }

    def separate(self, unit: Element, target: Element) -> None:
        """The target gets copies of the source's, and those of a replaced target are removed."""
        if not self._units:
            return
        sources = unit.iterchildren("{*}source", "{*}seg-source")
        shared = {id_ for source in sources for id_ in _referred(source)}
        for code in target.iter("{*}x"):
            if lock_of(code) in shared:
                self._copy(code, set())
        before, now = self._of_targets.get(unit, ()), _referred(target)
        self._of_targets[unit] = now
        stale = list({*before} - {*now} - shared)
        while stale:
            if (old := self._units.pop(stale.pop(), None)) is not None:
                stale += _referred(old)
                if (parent := old.getparent()) is not None:
                    parent.remove(old)

    def _copy(self, code: Element, done: set[str]) -> None:
        """Locked content can hold more of it, but not itself."""
        if (id_ := lock_of(code)) in self._units and id_ not in done:
            done.add(id_)
            new = f"{LOCK_UNIT}{uuid.uuid4()}"
            self._units[id_].addnext(copy := deepcopy(self._units[id_]))
            self._units[new] = copy
            copy.set("id", new)
            code.set("xid", new)
            for inner in copy.iter("{*}x"):
                self._copy(inner, done)
