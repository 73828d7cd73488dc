"""Running a server: its model, its defaults and its tokens."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from termwise.base.errors import TermwiseError
from termwise.engines.models import catalogue, library
from termwise.service.caller import Caller
from termwise.service.requests import ModelInfo, ModelState, Options
from termwise.service.runtime import Calls
from termwise.store.tokens import PREFIX, Tokens
from termwise.terms.dictionary import commonest_words

_WATCH_SECONDS, _RESTART_SECONDS, _LETTING_GO_SECONDS = 0.25, 5, 1


class OperatingCalls(Calls):
    @property
    def home(self) -> Path:
        return self._runtime.home

    @property
    def is_limited(self) -> bool:
        return bool(self._caller.profiles)

    async def get_model(self) -> ModelInfo:
        """Loads the model, or tries again to."""
        host = self._runtime.model
        host.admission.failure = ""
        engine, chosen = await host.admission.engine(), await host.selection()
        model = chosen.model
        return ModelInfo(
            model.name, engine.name, model.prompt_style, model.languages, chosen.notice
        )

    def model_state(self) -> ModelState:
        chosen, admission = self._runtime.model.selected, self._runtime.model.admission
        engine, failure = admission.live_engine, admission.failure
        state = (
            "ready" if engine else "failed" if failure else "loading" if chosen else "downloading"
        )
        if not chosen:
            return ModelState(state, failure, "", "", "", library.bytes_in_download())
        return ModelState(
            state, failure, chosen.model.name, chosen.notice, engine.name if engine else "", 0
        )

    def offered_languages(self) -> list[str]:
        """For a person to choose from. Any other tag is accepted too."""
        return list(catalogue.with_role("cpu").languages)

    def model_languages(self) -> list[str]:
        """Those of the model that runs, if it is known which it has."""
        chosen = self._runtime.model.selected
        return list((chosen and chosen.model.languages) or self.offered_languages())

    def metrics(self) -> bytes:
        self._caller.check_unlimited()
        return self._runtime.metrics.text()

    def stop_waiting_for_mining(self) -> None:
        self._runtime.setups.waits_for_mining = False

    async def keep_engine_running(self) -> None:
        """A server brings a dead engine back without waiting for a request."""
        admission = self._runtime.model.admission
        while True:
            with suppress(TermwiseError):
                await admission.engine()
            await asyncio.sleep(_RESTART_SECONDS if admission.failure else _WATCH_SECONDS)

    async def keep_letting_go(self) -> None:
        """Of what other processes delete, so that they can erase it."""
        seen = None
        while True:
            with suppress(TermwiseError):
                if seen != (seen := self._runtime.store.revision()):
                    await self._runtime.let_go()
            await asyncio.sleep(_LETTING_GO_SECONDS)

    @property
    def defaults(self) -> Options:
        """The profile, languages and files of requests that name no profile."""
        return Options() if self.is_limited else self._runtime.setups.defaults

    async def set_defaults(self, defaults: Options) -> None:
        self._caller.check_unlimited()
        self._runtime.setups.defaults = defaults
        self._runtime.store.files.pin(file.sha256 for file in defaults.files.all())
        if (known := self.resolved(Options())).source_language and known.target_language:
            setup = await self._runtime.setups.make(known)
            await asyncio.to_thread(commonest_words, setup.languages.target)  # for the first repair

    def is_token(self, text: str) -> bool:
        """Also one that was revoked, which must not pass for the owner."""
        return text.startswith(PREFIX) and not self._runtime.store.has_profile(text)

    def for_token(self, token: str) -> Self:
        (caller := Caller(self._runtime.store, token)).holder()
        return replace(self, _caller=caller)

    @property
    def tokens(self) -> Tokens:
        self._caller.check_unlimited()
        return self._runtime.store.tokens
