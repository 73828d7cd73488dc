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
    def __init__(self, database: Database, profile: str) -> None:
        self._database, self._profile = database, profile or None

    def _select(self, condition: str = "", *parameters: str) -> list[Glossary]:
        sql = f"SELECT id, name, created, entries FROM glossaries WHERE profile IS ? {condition}"
        return [
            Glossary(
                id_, name, created, {Pair(*pair): entries for pair, entries in json.loads(stored)}
            )
            for id_, name, created, stored in self._database.query(sql, self._profile, *parameters)
        ]

    def all(self) -> list[Glossary]:
        return self._select("ORDER BY created")

    def get(self, id_: str) -> Glossary:
        if found := self._select("AND id = ?", id_):
            return found[0]
        raise NotFoundError("no such glossary")

    def save(self, glossary: Glossary) -> None:
        entries = json.dumps(list(glossary.entries.items()), ensure_ascii=False)
        row = (glossary.id, self._profile, glossary.name, glossary.created, entries)
        self._database.query("REPLACE INTO glossaries VALUES (?, ?, ?, ?, ?)", *row)

    def delete(self, id_: str) -> None:
        self._database.query("DELETE FROM glossaries WHERE id = ?", self.get(id_).id)
        self._database.erase_history()
