"""Access tokens. Only their hashes are kept."""

import hashlib
import json
import secrets
from collections.abc import Sequence

from termwise.base.errors import InputError, NotFoundError
from termwise.store.database import Database

PREFIX = "tw_"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Tokens:
    """A token's profiles are those that it is limited to. With none, it opens everything."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, profiles: Sequence[str] = ()) -> str:
        if name in self.all():
            raise InputError(f"there is a token named {name!r}; revoke it, or use another name")
        token = PREFIX + secrets.token_hex(24)
        row = (name, _digest(token), json.dumps(list(profiles)))
        self._database.query("INSERT INTO tokens VALUES (?, ?, ?)", *row)
        return token

    def all(self) -> dict[str, list[str]]:
        rows = self._database.query("SELECT name, profiles FROM tokens ORDER BY name")
        return {name: json.loads(profiles) for name, profiles in rows}

    def holder(self, token: str) -> tuple[str, list[str]] | None:
        """Its name and its profiles. None for an unknown token."""
        sql = "SELECT name, profiles FROM tokens WHERE sha256 = ?"
        rows = self._database.query(sql, _digest(token))
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def revoke(self, name: str) -> None:
        if name not in self.all():
            raise NotFoundError(f"there is no token named {name!r}")
        self._database.query("DELETE FROM tokens WHERE name = ?", name)

    def forget_profile(self, profile: str) -> list[str]:
        """A later profile of that name may be another customer's.

        Returns the hashes of what was uploaded with the tokens that are now gone.
        """
        uploads = []
        for name, profiles in self.all().items():
            if profiles == [profile]:
                rows = self._database.query("SELECT sha256 FROM uploads WHERE token = ?", name)
                uploads += [sha256 for (sha256,) in rows]
                self.revoke(name)
            elif profile in profiles:
                rest = json.dumps([other for other in profiles if other != profile])
                self._database.query("UPDATE tokens SET profiles = ? WHERE name = ?", rest, name)
        return uploads
