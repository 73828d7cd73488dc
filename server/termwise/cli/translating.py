"""One run of `termwise translate`: where its results go and what it tells the user."""

import filecmp
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from termwise.api.python.frontend import Frontend
from termwise.api.python.settings import Settings
from termwise.base.disk import default_home
from termwise.base.errors import InputError
from termwise.cli.console import print_json, print_row, progress_bar, say
from termwise.cli.folders import Folder
from termwise.documents import output, report
from termwise.documents.result import Progress, Row, TranslatedDocument, as_tmx
from termwise.formats.registry import SUFFIXES
from termwise.formats.source import SourceFile
from termwise.text import languages
from termwise.text.languages import Pair

_STANDARD_OUTPUT = Path("-")
_TEXT = Path("input.txt")


@dataclass
class TranslateCommand:
    frontend: Frontend
    source: str
    targets: list[str]
    """One that is empty leaves the language to the file or the profile."""
    settings: Settings
    out: Path | None
    as_json: bool
    force: bool
    retranslate: bool
    report_path: Path | None
    tmx_path: Path | None
    _status: int = 0
    _said: set[str] = field(default_factory=set)
    _sections: list[report.Section] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.targets = list(dict.fromkeys(tag and languages.parse(tag) for tag in self.targets))
        listed = (paths for paths in self.settings.values() if isinstance(paths, list))
        self._inputs = [Path(path) for paths in listed for path in paths]
        command = (Path.cwd(), self.source, self.targets, self.settings, self.out)
        self._journal = output.Journal(default_home(), command)

    @property
    def _has_several(self) -> bool:
        return len(self.targets) > 1

    def translate_text(self, text: str) -> None:
        """A line for each language."""
        if self.report_path or self.tmx_path:
            raise InputError("--report and --tmx are for files, not for --text")
        self._check_for_text()
        lines = []
        for target in self.targets:
            result = self.frontend.translate(text, self.source, target, **self.settings)
            self._tell("", [Row("", result)], target)
            lines.append(f"{result.target}\n")
        self._deliver("".join(lines).encode(), self.out)
        self._finish()

    def translate_stream(self, data: bytes) -> None:
        if self._has_several:
            raise InputError("standard input goes into one language; name a file for several")
        text = SourceFile.at("standard input").decode(data)
        self._check_for_text()
        file = SourceFile.of(text.encode(), _TEXT.name)
        self._deliver(self._translate(file, "", self.targets[0]).data, self.out)
        self._finish()

    def _check_for_text(self) -> None:
        if self.out:
            output.check_suffix(self.out, _TEXT)
        self._check(self.out, self.report_path, self.tmx_path)

    def translate_files(self, named: Sequence[Path]) -> int:
        """A bad file does not stop the others. Returns the exit status."""
        is_many = len(named) > 1 or named[0].is_dir() or self._has_several
        if self.out and is_many and not self.out.is_dir():
            if self.out.exists() or self.out == _STANDARD_OUTPUT or output.names_a_format(self.out):
                raise InputError(f"{self.out}: with several files, -o must be a folder")
            self.out.mkdir(parents=True)
        own = [*self._inputs, *filter(None, (self.out, self.report_path, self.tmx_path))]
        jobs = [Folder.read(path, own) if path.is_dir() else path for path in named]
        for job in jobs:
            self._inputs += [*job.documents, *job.others] if isinstance(job, Folder) else [job]
        self._check(self.report_path, *map(self._tmx_path, self.targets))
        for target, job in product(self.targets, jobs):
            if isinstance(job, Folder):
                self._translate_folder(job, target)
            else:
                with self._going_on():
                    self._translate_file(job, None, target)
        self._finish()
        return self._status

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._say_once(f"termwise: {error}")  # a bad termbase is every file's fault
            self._status = 2

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)

    def _translate_folder(self, folder: Folder, target: str) -> None:
        """Each translated folder also gets the files that are not translated, so that it works."""
        delivered = set()
        for file in folder.documents:
            with self._going_on():
                delivered.add(self._translate_file(file, folder.path, target))
        unreadable = [file for file in folder.documents if file.suffix.lower() not in SUFFIXES]
        for language, file in product(sorted(delivered), [*folder.others, *unreadable]):
            with self._going_on():
                self._copy(file, self._in_folder(file, folder.path, language))
        for file, reason in folder.skipped.items():
            self._say_once(f"{file}: skipped, as {reason}")

    def _copy(self, file: Path, path: Path | None) -> None:
        if path and not (path.is_file() and filecmp.cmp(file, path, shallow=False)):
            self._check(path)
            output.copy(file, path)
        self._say_once(f"{file}: not translated" + (", but copied" if path else ""))

    def _in_folder(self, file: Path, root: Path, language: str) -> Path | None:
        if self.as_json and not self.out:
            return None
        whole = root.resolve()
        if self.out:
            top = self.out / language if self._has_several else self.out
        else:
            top = whole.with_name(f"{whole.name}.{language}")
        path = top / file.relative_to(root)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _destination(self, file: Path, root: Path | None, language: str) -> Path | None:
        if root:
            path = self._in_folder(file, root, language)
            return path and path.with_suffix(output.suffix_of(path))
        if self.as_json and not self.out:
            return None
        if self._has_several:
            return output.path_in(language, file, self.out)
        return output.destination(file, language, self.out)

    def _translate_file(self, file: Path, root: Path | None, target: str) -> str:
        """Returns the language that it was translated into."""
        path = None

        def on_languages(pair: Pair) -> None:
            nonlocal path
            self._check(path := self._destination(file, root, pair.target))

        done = self._translate(SourceFile.at(file), str(file), target, on_languages)
        self._deliver(done.data, path)
        if path and path != _STANDARD_OUTPUT:
            self._inputs.append(path)  # two files of one name must not collide
            kept = f"; {done.kept} left alone (translated or locked)" if done.kept else ""
            say(f"{path}: {len(done.rows)} segments, {done.flawed} with findings{kept}")
        return done.languages.target

    def _translate(
        self,
        file: SourceFile,
        name: str,
        target: str,
        on_languages: Callable[[Pair], None] = lambda _: None,
    ) -> TranslatedDocument:
        with progress_bar(name) as show:

            def on_progress(progress: Progress) -> None:
                if not progress.done:  # before any work is wasted
                    on_languages(progress.languages)
                show(progress.done, progress.total)

            done = self.frontend.translate_document(
                file,
                self.source,
                target,
                retranslate=self.retranslate,
                on_progress=on_progress,
                **self.settings,
            )
        self._tell(name, done.rows, target)
        if self.report_path or self.tmx_path:
            self._sections.append(
                report.Section(self._label(name, target), done.languages, done.rows)
            )
        return done

    def _check(self, *paths: Path | None) -> None:
        for path in paths:
            if path and path != _STANDARD_OUTPUT:
                output.check_writable(path, self._inputs, self.force or self._journal.wrote(path))

    def _tell(self, name: str, rows: Sequence[Row], target: str) -> None:
        for number, row in enumerate(rows, start=1):
            for notice in row.translation.origin.notices:
                self._say_once(f"note: {notice}")
            if self.as_json and self._has_several:
                place = {"file": name, "unit": row.label} if name else {}
                print_json(row.translation.as_json() | place | {"language": target})
            else:
                print_row(self._label(name, target), number, row, self.as_json)

    def _label(self, name: str, target: str) -> str:
        return f"{name} ({target})".lstrip() if self._has_several else name

    def _tmx_path(self, target: str) -> Path | None:
        """Each language has a memory of its own."""
        path = self.tmx_path
        return output.path_in(target, path) if path and self._has_several else path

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
            self._deliver(report.render(self._sections, self.report_path.suffix), self.report_path)
        for target in self.targets if self.tmx_path else ():
            own = [s for s in self._sections if not target or s.languages.target == target]
            if len({section.languages for section in own}) > 1:
                raise InputError(f"{self.tmx_path}: not written; the files' languages differ")
            if own:
                rows = [row for section in own for row in section.rows]
                self._deliver(as_tmx(rows, own[0].languages), self._tmx_path(target))
        self._journal.end()
