"""What a user has changed in a profile's terms. Nothing of the files is copied here."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from termwise.store.database import Database
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair, match_pair


class EditKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    ACCEPTED = "accepted"
    DISCARDED = "discarded"


class Edit(NamedTuple):
    id: int
    kind: EditKind
    pair: TermPair


class EditLog:
    def __init__(self, database: Database, profile: str) -> None:
        self._database, self._profile = database, profile

    def read(self, languages: Pair, only_inherited: bool = False) -> list[Edit]:
        """The newest first."""
        rows = self._database.query(
            "SELECT source_language, target_language, id, kind, source, target, status, "
            "part_of_speech, definition FROM term_edits "
            "WHERE profile = ? AND is_inherited >= ? ORDER BY id DESC",
            self._profile,
            only_inherited,
        )
        fitting = (row[2:] for row in rows if match_pair(languages, row[:2]) == row[:2])
        return [
            Edit(id_, EditKind(kind), TermPair(source, target, Status(status), *sense))
            for id_, kind, source, target, status, *sense in fitting
        ]

    def change(
        self, languages: Pair, new: Iterable[tuple[EditKind, TermPair]], undone: Iterable[int]
    ) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "DELETE FROM term_edits WHERE profile = ? AND id = ?",
                [(self._profile, id_) for id_ in undone],
            )
            connection.executemany(
                "INSERT INTO term_edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE)",
                [(self._profile, *languages, kind.value, *_fields(pair)) for kind, pair in new],
            )

    def inherited_languages(self) -> list[Pair]:
        """Of the rows from format 2, until they have been compared with the profile's files."""
        sql = "SELECT DISTINCT source_language, target_language FROM term_edits "
        rows = self._database.query(sql + "WHERE profile = ? AND is_inherited", self._profile)
        return [Pair(*row) for row in rows]

    def settle(self, kept: Iterable[Edit], dropped: Iterable[int]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM term_edits WHERE id = ?", zip(dropped))
            connection.executemany(
                "UPDATE term_edits SET kind = ?, status = ?, is_inherited = FALSE WHERE id = ?",
                [(kind.value, pair.status.value, id_) for id_, kind, pair in kept],
            )


def _fields(pair: TermPair) -> tuple[str, ...]:
    return pair.source, pair.target, pair.status.value, pair.part_of_speech, pair.definition
