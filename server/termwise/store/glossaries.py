"""Glossaries that clients of DeepL's API create. Each belongs to a profile, or to none."""

import json
from dataclasses import dataclass

from termwise.base.errors import NotFoundError
from termwise.store.database import Database
from termwise.text.languages import Pair


@dataclass
class Glossary:
    id: str
    name: str
    created: str
    entries: dict[Pair, dict[str, str]]


class Glossaries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, profile: str, condition: str = "", *parameters: str) -> list[Glossary]:
        sql = f"SELECT id, name, created, entries FROM glossaries WHERE profile IS ? {condition}"
        return [
            Glossary(
                id_, name, created, {Pair(*pair): entries for pair, entries in json.loads(stored)}
            )
            for id_, name, created, stored in self._database.query(
                sql, profile or None, *parameters
            )
        ]

    def all(self, profile: str) -> list[Glossary]:
        return self._select(profile, "ORDER BY created")

    def get(self, profile: str, id_: str) -> Glossary:
        if found := self._select(profile, "AND id = ?", id_):
            return found[0]
        raise NotFoundError("no such glossary")

    def save(self, profile: str, glossary: Glossary) -> None:
        entries = json.dumps(list(glossary.entries.items()), ensure_ascii=False)
        row = (glossary.id, profile or None, glossary.name, glossary.created, entries)
        self._database.query("REPLACE INTO glossaries VALUES (?, ?, ?, ?, ?)", *row)

    def delete(self, profile: str, id_: str) -> None:
        self._database.query("DELETE FROM glossaries WHERE id = ?", self.get(profile, id_).id)
        self._database.erase_history()
