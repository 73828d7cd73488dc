"""Who may see what."""

from dataclasses import dataclass

from termwise.base.errors import ForbiddenError


@dataclass(frozen=True)
class Caller:
    profiles: tuple[str, ...] = ()
    """Those that it is limited to. With none, it may do everything."""

    def sees(self, profile: str) -> bool:
        return not self.profiles or profile in self.profiles

    def profile(self, asked: str) -> str:
        """A limited caller never gets the server's default, which may be another customer's."""
        if not asked and len(self.profiles) == 1:
            return self.profiles[0]
        if not self.sees(asked):
            raise ForbiddenError(f"this token opens only the profiles {', '.join(self.profiles)}")
        return asked

    def check_unlimited(self) -> None:
        if self.profiles:
            raise ForbiddenError("a token that is limited to profiles cannot change or delete any")
