"""Profiles and their files."""

import asyncio
from collections.abc import AsyncIterable
from dataclasses import replace

from termwise.base.errors import InputError
from termwise.formats.source import SourceFile
from termwise.formats.terms import termbases
from termwise.service import limits
from termwise.service.requests import FileInfo, Options
from termwise.service.runtime import Calls
from termwise.service.setups import languages_of
from termwise.store.profile import File, Files, Profile
from termwise.text import languages
from termwise.text.languages import Pair


class ProfileCalls(Calls):
    async def list_profiles(self) -> list[Profile]:
        return [p for p in self._runtime.store.profiles() if self._caller.sees(p.name)]

    async def get_profile(self, name: str) -> Profile:
        return self._runtime.store.profile(self._caller.profile(name))

    async def save_profile(self, profile: Profile) -> Profile:
        """A profile that states its languages has its files read first, so faults show now."""
        self._caller.check_unlimited()
        limits.check_length("the profile's name", profile.name, limits.LONGEST_PROFILE_NAME)
        limits.check_style(profile.formality, profile.style)
        if not profile.name.strip():
            raise InputError("a profile needs a name")
        source, target = (
            tag and languages.parse(tag)
            for tag in (profile.source_language, profile.target_language)
        )
        if source and target:
            await self._runtime.setups.make(Options(source, target, files=profile.files))
        return self._save(replace(profile, source_language=source, target_language=target))

    def _save(self, profile: Profile) -> Profile:
        saved = self._runtime.store.save_profile(profile)
        self._runtime.resources.forget_deleted()
        return saved

    async def delete_profile(self, name: str) -> None:
        runtime = self._runtime
        runtime.answers.forget(
            self._own(name).name
        )  # first, so that a deletion which is cut short can be repeated
        runtime.store.delete_profile(name)
        runtime.resources.forget_deleted()
        runtime.forget_orphaned_jobs()

    def _own(self, name: str) -> Profile:
        self._caller.check_unlimited()
        return self._runtime.store.profile(name)

    async def has_file(self, sha256: str) -> bool:
        return self._runtime.store.has_file(sha256)

    async def upload(self, name: str, chunks: AsyncIterable[bytes]) -> File:
        with self._runtime.store.new_file(name) as new:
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
            self._runtime.store.delete_unnamed([file.sha256])
            raise
        profile = self._own(options.profile)  # it may have changed while the file was read
        kept = profile.files.without(lambda own: own.name == name or own.sha256 == file.sha256)
        self._save(replace(profile, files=kept + Files(**{role: (file,)})))

    async def remove_file(self, name: str, sha256: str) -> None:
        profile = self._own(name)
        self._save(
            replace(profile, files=profile.files.without(lambda file: file.sha256 == sha256))
        )

    async def describe_files(self, options: Options) -> list[FileInfo]:
        options = self.resolved(options)
        pair, roles = languages_of(options), options.files.by_role().items()
        return [await self._described(role, file, pair) for role, own in roles for file in own]

    async def _described(self, role: str, file: File, pair: Pair) -> FileInfo:
        info, resources = FileInfo(role, file.sha256, file.name), self._runtime.resources
        try:
            if role in ("memories", "drafts"):
                return replace(
                    info,
                    **(await resources.memory(file, pair, role == "drafts")).units.note("counts"),
                )
            read = await resources.termbase(file, pair)
        except InputError as error:
            return replace(info, error=str(error))
        return replace(
            info, pairs=len(read.pairs), skipped=read.skipped, languages=tuple(read.offered)
        )
