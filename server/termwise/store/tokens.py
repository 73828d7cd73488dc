"""Access tokens. Only their hashes are kept."""

import hashlib
import json
import secrets
from collections.abc import Sequence

from termwise.base.errors import InputError, NotFoundError
from termwise.store.database import Database


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Tokens:
    """A token's profiles are those that it is limited to. With none, it opens everything."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, profiles: Sequence[str] = ()) -> str:
        if name in self.all():
            raise InputError(f"there is a token named {name!r}; revoke it, or use another name")
        token = f"tw_{secrets.token_hex(24)}"
        row = (name, _digest(token), json.dumps(list(profiles)))
        self._database.query("INSERT INTO tokens VALUES (?, ?, ?)", *row)
        return token

    def all(self) -> dict[str, list[str]]:
        rows = self._database.query("SELECT name, profiles FROM tokens ORDER BY name")
        return {name: json.loads(profiles) for name, profiles in rows}

    def profiles_of(self, token: str) -> list[str] | None:
        """None for an unknown token."""
        rows = self._database.query("SELECT profiles FROM tokens WHERE sha256 = ?", _digest(token))
        return list(json.loads(rows[0][0])) if rows else None

    def revoke(self, name: str) -> None:
        if name not in self.all():
            raise NotFoundError(f"there is no token named {name!r}")
        self._database.query("DELETE FROM tokens WHERE name = ?", name)

    def forget_profile(self, profile: str) -> None:
        """A later profile of that name may be another customer's."""
        for name, profiles in self.all().items():
            if profiles == [profile]:
                self.revoke(name)
            elif profile in profiles:
                rest = json.dumps([other for other in profiles if other != profile])
                self._database.query("UPDATE tokens SET profiles = ? WHERE name = ?", rest, name)
