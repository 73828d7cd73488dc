"""One run of `termwise translate`: where its results go and what it tells the user."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from termwise.api.python.frontend import Frontend
from termwise.api.python.settings import Settings
from termwise.base.disk import default_home
from termwise.base.errors import InputError
from termwise.cli.console import print_row, progress_bar, say
from termwise.documents import output, report
from termwise.documents.result import Progress, Row, TranslatedDocument, as_tmx
from termwise.formats.registry import SUFFIXES
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair

_STANDARD_OUTPUT = Path("-")


@dataclass
class TranslateCommand:
    frontend: Frontend
    source: str
    target: str
    settings: Settings
    out: Path | None
    as_json: bool
    force: bool
    retranslate: bool
    report_path: Path | None
    tmx_path: Path | None
    _said: set[str] = field(default_factory=set)
    _sections: list[report.Section] = field(default_factory=list)

    def __post_init__(self) -> None:
        listed = (paths for paths in self.settings.values() if isinstance(paths, list))
        self._inputs = [Path(path) for paths in listed for path in paths]
        command = (Path.cwd(), self.source, self.target, self.settings, self.out)
        self._journal = output.Journal(default_home(), command)

    def translate_text(self, text: str) -> None:
        if self.report_path or self.tmx_path:
            raise InputError("--report and --tmx are for files, not for --text")
        self._check(self.out)
        result = self.frontend.translate(text, self.source, self.target, **self.settings)
        self._tell("", [Row("", result)])
        self._deliver(f"{result.target}\n".encode(), self.out)
        self._finish()

    def translate_stream(self, data: bytes) -> None:
        text = SourceFile.at("standard input").decode(data)
        self._check(self.out, self.report_path, self.tmx_path)
        self._deliver(self._translate(SourceFile.of(text.encode(), "input.txt"), "").data, self.out)
        self._finish()

    def translate_files(self, named: Sequence[Path]) -> int:
        """A bad file does not stop the others. Returns the exit status."""
        if self.out and not self.out.is_dir() and (len(named) > 1 or named[0].is_dir()):
            if self.out.exists() or self.out == _STANDARD_OUTPUT or self.out.suffix in SUFFIXES:
                raise InputError(f"{self.out}: with several files, -o must be a folder")
            self.out.mkdir(parents=True)
        files = [found for path in named for found in self._documents(path)]
        self._inputs += (file for file, _ in files)
        self._check(self.report_path, self.tmx_path)
        status = 0
        for file, root in files:
            try:
                self._translate_file(file, root)
            except InputError as error:
                if str(error) not in self._said:  # a bad termbase is every file's fault
                    self._said.add(str(error))
                    say(f"termwise: {error}")
                status = 2
        self._finish()
        return status

    def _documents(self, path: Path) -> Iterator[tuple[Path, Path | None]]:
        """Each file, with the folder that it was found in."""
        if not path.is_dir():
            yield path, None
            return
        own = {other.resolve() for other in self._inputs}
        is_inside = self.out and path.resolve() in self.out.resolve().parents
        outputs = self.out.resolve() if self.out and is_inside else None
        found = False
        for file in sorted(path.rglob("*")):
            is_hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            is_output = outputs in file.resolve().parents
            is_document = file.suffix.lower() in SUFFIXES or SourceFile.at(file).way_out
            if is_document and not (
                is_hidden or is_output or file.is_dir() or file.resolve() in own
            ):
                found = True
                yield file, path
        if not found:
            raise InputError(f"{path}: there is no document in this folder")

    def _destination(self, file: Path, root: Path | None, language: str) -> Path | None:
        if self.as_json and not self.out:
            return None
        if root:
            whole = root.resolve()
            path = (self.out or whole.with_name(f"{whole.name}.{language}")) / file.relative_to(
                root
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            return path.with_suffix(output.suffix_of(path))
        if self.out and not self.out.is_dir():
            return self.out
        return output.default_path(file, language, self.out)

    def _translate_file(self, file: Path, root: Path | None) -> None:
        path = None

        def on_languages(languages: Pair) -> None:
            nonlocal path
            self._check(path := self._destination(file, root, languages.target))

        done = self._translate(SourceFile.at(file), str(file), on_languages)
        self._deliver(done.data, path)
        if path and path != _STANDARD_OUTPUT:
            self._inputs.append(path)  # two files of one name must not collide
            kept = f"; {done.kept} left alone (translated or locked)" if done.kept else ""
            say(f"{path}: {len(done.rows)} segments, {done.flawed} with findings{kept}")

    def _translate(
        self, file: SourceFile, name: str, on_languages: Callable[[Pair], None] = lambda _: None
    ) -> TranslatedDocument:
        with progress_bar(name) as show:

            def on_progress(progress: Progress) -> None:
                if not progress.done:  # before any work is wasted
                    on_languages(progress.languages)
                show(progress.done, progress.total)

            done = self.frontend.translate_document(
                file,
                self.source,
                self.target,
                retranslate=self.retranslate,
                on_progress=on_progress,
                **self.settings,
            )
        self._tell(name, done.rows)
        if self.report_path or self.tmx_path:
            self._sections.append(report.Section(name, done.languages, done.rows))
        return done

    def _check(self, *paths: Path | None) -> None:
        for path in paths:
            if path and path != _STANDARD_OUTPUT:
                output.check_writable(path, self._inputs, self.force or self._journal.wrote(path))

    def _tell(self, name: str, rows: Sequence[Row]) -> None:
        for number, row in enumerate(rows, start=1):
            for notice in row.translation.origin.notices:
                if notice not in self._said:
                    self._said.add(notice)
                    say(f"note: {notice}")
            print_row(name, number, row, self.as_json)

    def _deliver(self, data: bytes, path: Path | None) -> None:
        if path and path != _STANDARD_OUTPUT:
            self._check(path)  # again: the translation may have taken hours
            self._journal.record(path, data)
            output.write(path, data)
        elif not self.as_json:
            sys.stdout.buffer.write(data)
            sys.stdout.flush()

    def _finish(self) -> None:
        if self.report_path and self._sections:
            self._deliver(report.render(self._sections), self.report_path)
        if self.tmx_path and self._sections:
            if len({section.languages for section in self._sections}) > 1:
                raise InputError(f"{self.tmx_path}: not written; the files' languages differ")
            rows = [row for section in self._sections for row in section.rows]
            self._deliver(as_tmx(rows, self._sections[0].languages), self.tmx_path)
        self._journal.end()
