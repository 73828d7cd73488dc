"""One run of `termwise translate`: where its results go and what it tells the user."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from termwise import languages
from termwise.cli.console import print_json, say, with_progress
from termwise.documents import document, output
from termwise.documents.document import Document
from termwise.errors import InputError
from termwise.formats.source import SourceFile
from termwise.service.frontend import Frontend, Settings
from termwise.translation.result import Translation

_STANDARD_OUTPUT = Path("-")


class TranslateJob:
    def __init__(
        self,
        frontend: Frontend,
        source: str,
        target: str,
        settings: Settings,
        as_json: bool,
        force: bool,
    ) -> None:
        self._frontend, self._settings = frontend, settings
        self._as_json, self._force = as_json, force
        self._said: set[str] = set()
        # A bad language, profile or termbase shows here, before any model is loaded.
        frontend.look_up_terms("", source, target, **settings)
        if not (source and target) and (name := settings.get("profile")):
            profile = frontend.profile(name)
            source, target = source or profile.source_language, target or profile.target_language
        self._source, self._target = (tag and languages.parse(tag) for tag in (source, target))
        self._inputs = [
            Path(path) for paths in settings.values() if isinstance(paths, list) for path in paths
        ]

    def translate_text(self, text: str, out: Path | None) -> None:
        self._check(out)
        result = self._frontend.translate(text, self._source, self._target, **self._settings)
        (result,) = self._reported([result], "")
        self._deliver(f"{result.target}\n", out)

    def translate_stream(self, data: bytes, out: Path | None) -> None:
        text = SourceFile.at("standard input").decode(data)
        self._check(out)
        self._translate(document.plain_text(text, self._source), "", out)

    def translate_files(self, files: Sequence[Path], out: Path | None) -> int:
        """A bad file does not stop the others. Returns the exit status."""
        folder = out if out and out.is_dir() else None
        if len(files) > 1 and out and not folder:
            raise InputError(f"{out}: with several files, -o must be a folder that exists")
        self._inputs += files
        status = 0
        for file in files:
            path = out
            if folder or not (out or self._as_json):
                path = output.default_path(file, self._target or "translated", folder)
            try:
                read = document.read(SourceFile.at(file), self._source)
                self._check(path)
                self._translate(read, str(file), path)
            except InputError as error:
                say(f"termwise: {error}")
                status = 2
            else:
                self._inputs += [path] if path else []  # two files of one name must not collide
        return status

    def _check(self, path: Path | None) -> None:
        if path and path != _STANDARD_OUTPUT:
            output.check_writable(path, self._inputs, self._force)

    def _translate(self, read: Document, name: str, path: Path | None) -> None:
        translated = self._frontend.translate_many(
            read.items, self._source, self._target, **self._settings
        )
        results = list(self._reported(with_progress(translated, len(read.items), name), name))
        self._deliver(read.render(results, self._target), path)
        if path and path != _STANDARD_OUTPUT:
            flawed = sum(bool(result.findings) for result in results)
            say(f"{path}: {len(results)} segments, {flawed} with findings")

    def _reported(self, results: Iterable[Translation], name: str) -> Iterator[Translation]:
        for number, result in enumerate(results, start=1):
            for notice in result.origin.notices:
                if notice not in self._said:
                    self._said.add(notice)
                    say(f"note: {notice}")
            if self._as_json:
                print_json(asdict(result))
            else:
                for finding in result.findings:
                    say(f"{name} segment {number}: {finding.id}: {finding.message}".lstrip())
            yield result

    def _deliver(self, text: str, path: Path | None) -> None:
        if path and path != _STANDARD_OUTPUT:
            output.write(path, text.encode())
        elif not self._as_json:
            sys.stdout.buffer.write(text.encode())
            sys.stdout.flush()
