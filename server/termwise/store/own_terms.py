"""The terms that were added to a profile one by one, and the mined pairs that were discarded."""

from collections.abc import Sequence

from termwise.store.database import Database
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair, match_pair

_DISCARDED = "discarded"


class OwnTerms:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, profile: str, languages: Pair) -> tuple[list[TermPair], frozenset[TermPair]]:
        """The terms, the newest first; and the discarded pairs."""
        rows = self._database.query(
            "SELECT source_language, target_language, source, target, status, part_of_speech, "
            "definition FROM own_terms WHERE profile = ? ORDER BY rowid DESC",
            profile,
        )
        fitting = [row[2:] for row in rows if match_pair(languages, row[:2]) == row[:2]]
        terms = [TermPair(r[0], r[1], Status(r[2]), *r[3:]) for r in fitting if r[2] != _DISCARDED]
        discarded = (TermPair(row[0], row[1]) for row in fitting if row[2] == _DISCARDED)
        return terms, frozenset(discarded)

    def change(
        self,
        profile: str,
        languages: Pair,
        added: Sequence[TermPair] = (),
        discarded: Sequence[TermPair] = (),
    ) -> None:
        """Each pair replaces any with its source and target."""
        marked = [(p, _DISCARDED) for p in discarded] + [(p, p.status.value) for p in added]
        with self._database.transaction() as connection:
            connection.executemany(
                "REPLACE INTO own_terms VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (profile, *languages, p.source, p.target, mark, p.part_of_speech, p.definition)
                    for p, mark in marked
                ],
            )
