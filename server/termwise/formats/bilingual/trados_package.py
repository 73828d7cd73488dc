"""A Trados project package, which is written as the return package of one target language."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import PureWindowsPath
from urllib.parse import unquote

from termwise.base.errors import InputError
from termwise.formats.bilingual import xliff
from termwise.formats.content import Brought, ChooseLanguages, Content, Slot
from termwise.formats.memories import sdltm
from termwise.formats.office.package import Package
from termwise.formats.source import SourceFile
from termwise.formats.terms import sdltb
from termwise.formats.xmlstream import Element
from termwise.text.languages import Pair, best_match, match_pair, standardize

# MultiTerm keeps a termbase's search indexes beside it.
_RESOURCES = r".*\.(sdltm|sdltb|mdf|mtf)"


def read(file: SourceFile, choose: ChooseLanguages) -> Content:
    package = Package(file)
    if len(projects := package.parts(r"[^/\\]*\.sdlproj")) != 1:
        raise package.damaged()
    project = _Project(file, package, projects[0])
    pair = project.languages(choose)
    names = project.work_files(pair.target)
    slots = [slot for name in names for slot in _slots(package, name, pair, len(names) > 1)]
    return Content(
        pair,
        slots,
        lambda: project.returned(pair, names),
        is_bilingual=True,
        brought=project.resources(pair),
    )


def _slots(package: Package, name: str, pair: Pair, is_one_of_many: bool) -> list[Slot]:
    _, slots = xliff.slots_of(package.named(name), package.part(name), lambda *_: pair)
    for slot in slots if is_one_of_many else ():
        slot.label = f"{PureWindowsPath(*PureWindowsPath(name).parts[1:]).as_posix()}: {slot.label}"
    return slots


def _tag(element: Element, attribute: str) -> str:
    return standardize(element.get(attribute, "")) or ""


def _remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)


class _Project:
    """Paths are Windows's: either slash, and any case."""

    def __init__(self, file: SourceFile, package: Package, root: Element) -> None:
        self._file, self._package, self._root = file, package, root
        self._members = {PureWindowsPath(name): name for name in package.names(".*[^/\\\\]")}
        self._directions = {
            _tag(direction, "TargetLanguageCode"): direction
            for direction in root.iter("{*}LanguageDirection")
        }
        self._directions.pop("", None)

    def languages(self, choose: ChooseLanguages) -> Pair:
        """A package for one translator may list the whole project's languages."""
        targets = sorted(tag for tag in self._directions if self._documents(tag))
        if not targets:
            raise self._file.error("the package has no files to translate")
        source = _tag(self._directions[targets[0]], "SourceLanguageCode")
        offered = f"the package is from {source} into {', '.join(targets)}"
        try:
            asked = choose(source, targets[0] if len(targets) == 1 else "")
        except InputError:
            raise self._file.error(f"{offered}; choose the target language with --to") from None
        target = best_match(asked.target, targets)
        if not target or not best_match(asked.source, [source]):
            raise self._file.error(f"{offered}, not from {asked.source} into {asked.target}")
        return Pair(source, target)

    def _language_files(self) -> Iterator[tuple[Element, str]]:
        """A merged file's element has another name."""
        found = self._root.iterfind("{*}ProjectFiles//*[@LanguageCode]")
        return ((element, _tag(element, "LanguageCode")) for element in found)

    def _versions(self, language_file: Element) -> Iterator[tuple[Element, PureWindowsPath]]:
        for version in language_file.iterfind("{*}FileVersions/{*}FileVersion[@PhysicalPath]"):
            yield version, PureWindowsPath(version.get("PhysicalPath", ""))

    def _files(self, language: str) -> list[PureWindowsPath]:
        """Those in the language's folder, and any others that the project lists for it."""
        listed = {
            path
            for element, own in self._language_files()
            if own == language
            for _, path in self._versions(element)
        }
        return [
            path
            for path in self._members
            if path in listed or (len(path.parts) > 1 and path.parts[0].lower() == language.lower())
        ]

    def _documents(self, language: str) -> list[PureWindowsPath]:
        return [path for path in self._files(language) if path.suffix.lower() == ".sdlxliff"]

    def work_files(self, language: str) -> list[str]:
        """Not those that are sent only for reference."""
        purposes: dict[str | None, set[str | None]] = {}
        for task in self._root.iterfind("{*}Tasks/{*}ManualTask/{*}Files/{*}TaskFile"):
            purposes.setdefault(task.get("LanguageFileGuid"), set()).add(task.get("Purpose"))
        references: set[PureWindowsPath] = set()
        for element in (element for element, own in self._language_files() if own == language):
            paths = [path for _, path in self._versions(element)]
            role = next((up.get("Role") for up in element.iterancestors() if up.get("Role")), "")
            purpose = purposes.get(element.get("Guid"), set())
            if role == "Reference" or purpose == {"ReferenceFile"}:
                references.update(paths)
            elif "WorkFile" in purpose and paths and paths[-1] not in self._members:
                raise self._file.error(f"damaged: it lacks {paths[-1]}; ask for the package again")
        return [self._members[path] for path in self._documents(language) if path not in references]

    def resources(self, pair: Pair) -> Brought:
        """In the project's order. A memory with a penalty is one that the customer doubts."""
        entries = self._memory_entries(pair.target)
        rank = {name: number for number, name in enumerate(entries)}
        memories: list[SourceFile] = []
        drafts: list[SourceFile] = []
        names = {n: PureWindowsPath(n).name.lower() for n in self._package.names(r".*\.sdltm")}
        for name in sorted(names, key=lambda name: rank.get(names[name], len(rank))):
            is_on, is_doubted = entries.get(names[name], (True, False))
            if is_on and _fits(pair, sdltm.languages(memory := self._package.member(name))):
                (drafts if is_doubted else memories).append(memory)
        termbases = map(self._package.member, self._package.names(r".*\.sdltb"))
        fitting = (t for t in termbases if all(match_pair(pair, sdltb.languages(t))))
        return Brought(tuple(fitting), tuple(memories), tuple(drafts))

    def _memory_entries(self, target: str) -> dict[str, tuple[bool, bool]]:
        """By a memory's file name: whether it is switched on, and whether it has a penalty."""
        found: dict[str, tuple[bool, bool]] = {}
        for holder in (self._directions[target], self._root):
            for entry in holder.iterfind("{*}CascadeItem/{*}CascadeEntryItem"):
                for item in reversed(entry.findall("*[@Uri]")):  # the project's memory is newer
                    name = PureWindowsPath(unquote(item.get("Uri", "").partition("?")[0])).name
                    is_on = "false" not in (item.get("Enabled"), entry.get("PerformNormalSearch"))
                    found.setdefault(name.lower(), (is_on, entry.get("Penalty", "0") != "0"))
        return found

    def returned(self, pair: Pair, names: list[str]) -> bytes:
        """Without the other languages, whose untranslated files could replace colleagues' work."""
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        others = {*self._directions} - {*pair}
        changed: dict[str, bytes | None] = dict.fromkeys(self._package.names(_RESOURCES))
        changed |= {self._members[path]: None for own in others for path in self._files(own)}
        written = {name: self._package.written(name) for name in names}
        for element, _ in self._language_files():
            for version, path in self._versions(element):
                if (data := written.get(self._members.get(path, ""))) is not None:
                    version.attrib.update({"Size": str(len(data)), "FileTimeStamp": now})
        gone = [element for element, own in self._language_files() if own in others]
        guids = {element.get("Guid") for element in gone}
        uses = self._root.iterfind(".//*[@LanguageFileGuid]")
        _remove([*gone, *(use for use in uses if use.get("LanguageFileGuid") in guids)])
        self._root.attrib.update({"PackageType": "ReturnPackage", "PackageCreatedAt": now})
        return self._package.data({**changed, **written})


def _fits(pair: Pair, offered: tuple[str, str]) -> bool:
    """As in Trados, a memory serves only its own direction."""
    return match_pair(pair, offered) == offered
