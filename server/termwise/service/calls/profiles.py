"""Profiles and their files."""

import asyncio
from collections.abc import AsyncIterable, Sequence
from dataclasses import replace

from termwise.base.errors import InputError, NotFoundError
from termwise.checks.finding import CHECKS, NO_TRANSLATION
from termwise.formats.source import SourceFile
from termwise.formats.terms import termbases
from termwise.service import limits
from termwise.service.requests import FileInfo, Options
from termwise.service.runtime import Calls
from termwise.service.setups import languages_of
from termwise.store.profile import File, Files, Profile
from termwise.text import languages
from termwise.text.languages import Pair

_SETTINGS = ("source_language", "target_language", "formality", "style", "ignore", "meaning")


class ProfileCalls(Calls):
    async def list_profiles(self) -> list[Profile]:
        return [p for p in self._runtime.store.profiles() if self._caller.sees(p.name)]

    async def get_profile(self, name: str) -> Profile:
        return self._runtime.store.profile(self._caller.profile(name))

    def offered_checks(self) -> dict[str, str]:
        """Those that can be switched off, with their descriptions."""
        return {id_: c.description for id_, c in CHECKS.items() if c is not NO_TRANSLATION}

    async def save_profile(self, profile: Profile) -> Profile:
        return await self.change_profile(profile)

    async def change_profile(
        self, profile: Profile, clear: Sequence[str] = (), remove_files: Sequence[str] = ()
    ) -> Profile:
        """Changes only what is named. If the languages are known, a file's faults show now."""
        self._caller.check_unlimited()
        limits.check_length("the profile's name", profile.name, limits.LONGEST_PROFILE_NAME)
        limits.check_style(profile.formality, profile.style)
        limits.check_ignored(profile.ignore)
        if not profile.name.strip():
            raise InputError("a profile needs a name")
        if unknown := [name for name in clear if name not in _SETTINGS]:
            raise InputError(f"there is no setting {unknown[0]!r}: use {', '.join(_SETTINGS)}")
        source, target = (
            tag and languages.parse(tag)
            for tag in (profile.source_language, profile.target_language)
        )
        runtime = self._runtime
        files = profile.files.mapped(runtime.store.files.named)
        asked = replace(profile, source_language=source, target_language=target, files=files)
        old = self._stored(asked.name)
        new = _changed(old, asked, clear, remove_files)
        if all(pair := Pair(new.source_language, new.target_language)):
            has_same_languages = pair == (old.source_language, old.target_language)
            await self._read(asked.files if has_same_languages else new.files, pair)
        await runtime.setups.settle_edits(asked.name)
        # It may have changed while the files were read.
        saved = await self._save(_changed(self._stored(asked.name), asked, clear, remove_files))
        names = {file.name for file in saved.files.all()}
        gone = [file for file in old.files.all() if file.name not in names]
        if remove_files and gone:  # answers can quote its terms and units
            await asyncio.to_thread(runtime.answers.forget, [saved.name])
        return saved

    def _stored(self, name: str) -> Profile:
        store = self._runtime.store
        return store.profile(name) if store.has_profile(name) else Profile(name)

    async def _read(self, files: Files, pair: Pair) -> None:
        runtime = self._runtime
        for info in await self._all_described(files, pair):
            if info.error:
                raise InputError(info.error)
        if not runtime.setups.waits_for_mining:  # a server, which has time to mine ahead
            await runtime.setups.make(Options(*pair, files=files))

    async def _save(self, profile: Profile) -> Profile:
        before = {file.sha256 for file in self._stored(profile.name).files.all()}
        saved = self._runtime.store.save_profile(profile)
        if before - {file.sha256 for file in saved.files.all()}:
            await self._runtime.erase_deleted()
        return saved

    async def delete_profile(self, name: str) -> None:
        await self._runtime.remove([self._own(name).name])

    async def clear_cache(self) -> None:
        """The answers and the files that belong to no profile."""
        self._caller.check_unlimited()
        await asyncio.to_thread(self._runtime.answers.forget, [""])
        self._runtime.resources.local.clear()
        self._runtime.store.files.delete_unused(0)
        await self._runtime.erase_deleted()

    def _own(self, name: str) -> Profile:
        self._caller.check_unlimited()
        return self._runtime.store.profile(name)

    async def has_file(self, sha256: str) -> bool:
        try:
            return self._runtime.store.files.has(self._caller.file(File(sha256)).sha256)
        except NotFoundError:
            return False

    async def upload(self, name: str, chunks: AsyncIterable[bytes]) -> File:
        with self._runtime.store.files.new(name, self._caller.holder()[0]) as new:
            async for chunk in chunks:
                new.write(chunk)
            return await asyncio.to_thread(new.commit)

    def lend_file(self, file: File, source: SourceFile) -> None:
        """It is read where it lies. Only callers in this process can name one."""
        self._runtime.resources.local[file.sha256] = source

    async def add_file(
        self, options: Options, name: str, role: str, chunks: AsyncIterable[bytes]
    ) -> None:
        """One with the name of an earlier file takes its place. Its content can tell its role."""
        self._own(options.profile)
        file = await self.upload(name, chunks)
        try:
            if role not in Files().by_role():
                is_memory = await asyncio.to_thread(
                    termbases.is_memory, self._runtime.resources.source(file)
                )
                role = "memories" if is_memory else "termbases"
            if error := (
                await self._described(role, file, languages_of(self.resolved(options)))
            ).error:
                raise InputError(error)
        except InputError:
            self._runtime.store.files.delete_unnamed([file.sha256])
            await self._runtime.erase_deleted()
            raise
        await self._runtime.setups.settle_edits(options.profile)
        profile = self._own(options.profile)  # it may have changed while the file was read
        own = profile.files.by_role()[role]
        kept = profile.files.without(
            lambda old: old not in own and (old.name == name or old.sha256 == file.sha256)
        )
        await self._save(replace(profile, files=kept.updated(Files(**{role: (file,)}))))

    async def remove_file(self, name: str, sha256: str) -> None:
        await self.change_profile(Profile(self._own(name).name), remove_files=[sha256])

    async def describe_files(self, options: Options) -> list[FileInfo]:
        options = self.resolved(options)
        return await self._all_described(options.files, languages_of(options))

    async def _all_described(self, files: Files, pair: Pair) -> list[FileInfo]:
        roles = files.by_role().items()
        return [await self._described(role, file, pair) for role, own in roles for file in own]

    async def _described(self, role: str, file: File, pair: Pair) -> FileInfo:
        info, resources = FileInfo(role, file.sha256, file.name), self._runtime.resources
        try:
            if role in ("memories", "drafts"):
                note = (await resources.memory(file, pair, role == "drafts")).units.note
                has = tuple(note("languages") or ())
                return replace(
                    info, **note("counts"), languages=has, reading=tuple(note("reading"))
                )
            read = await resources.termbase(file, pair)
        except InputError as error:
            return replace(info, error=str(error))
        return replace(
            info,
            pairs=len(read.pairs),
            skipped=read.skipped,
            languages=tuple(read.offered),
            reading=read.reading,
        )


def _changed(old: Profile, asked: Profile, clear: Sequence[str], remove: Sequence[str]) -> Profile:
    known = [name for file in old.files.all() for name in (file.name, file.sha256)]
    if unknown := [name for name in remove if name not in known]:
        names = ", ".join(file.name for file in old.files.all()) or "none"
        raise NotFoundError(f"the profile has no file {unknown[0]!r}; it has {names}")
    kept = old.files.without(lambda file: file.name in remove or file.sha256 in remove)
    settings = {n: getattr(asked, n) for n in _SETTINGS if getattr(asked, n) or n in clear}
    return replace(old, files=kept.updated(asked.files), **settings)
