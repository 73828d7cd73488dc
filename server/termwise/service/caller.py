"""Who may see what."""

from dataclasses import dataclass

from termwise.base.errors import ForbiddenError, TokenError
from termwise.store.files import unknown
from termwise.store.profile import File
from termwise.store.store import Store


@dataclass(frozen=True)
class Caller:
    _store: Store
    _token: str | None = None
    """None for the machine's owner."""

    def holder(self) -> tuple[str, list[str]]:
        """The token's name and profiles. Asked anew each time, since a stream can outlast both."""
        if self._token is None:
            return "", []
        if not (found := self._store.tokens.holder(self._token)):
            raise TokenError("the token is missing or wrong")
        return found

    @property
    def profiles(self) -> list[str]:
        """Those that it is limited to. With none, it may do everything."""
        return self.holder()[1]

    def sees(self, profile: str) -> bool:
        return not (own := self.profiles) or profile in own

    def profile(self, asked: str) -> str:
        """A limited caller never gets the server's default, which may be another customer's."""
        if len(own := self.profiles) == 1 and not asked:
            return own[0]
        if own and asked not in own:
            raise ForbiddenError(f"this token opens only the profiles {', '.join(own)}")
        return asked

    def file(self, asked: File) -> File:
        """To a limited caller, the files of others do not exist, and neither do their names."""
        token, profiles = self.holder()
        if not profiles:
            return asked
        if (name := self._store.files.name_for(asked.sha256, token, profiles)) is None:
            raise unknown(asked)
        return File(asked.sha256, asked.name or name)

    def check_unlimited(self) -> None:
        if self.profiles:
            raise ForbiddenError("a token that is limited to profiles cannot change or delete any")
