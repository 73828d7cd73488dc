"""What JSON and YAML share: the ways in which frameworks lay their strings out."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from termwise.formats import plurals
from termwise.formats.content import ChooseLanguages, Content
from termwise.formats.markup.splice import Text
from termwise.formats.source import SourceFile
from termwise.formats.strings import purpose
from termwise.formats.strings.entries import Entry, Member, Strings, count_in
from termwise.text.languages import Pair, primary, standardize
from termwise.text.segment import Segment, Span

DEEPEST = 100
Path = tuple[str | int, ...]

_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z\d]{2,4}){0,2}")
_ABOUT_THE_FILE = re.compile(r"@|\$schema|//|_+comment")
_MESSAGE_FIELDS = {"message", "defaultMessage", "string"}
_MESSAGE_PATHS = {(name,) for name in _MESSAGE_FIELDS}
_COMMENT_FIELDS = ("description", "developer_comment", "comment", "context", "meaning")
_RECORD_FIELDS = {*_MESSAGE_FIELDS, *_COMMENT_FIELDS, "placeholders", "id", "character_limit"}
_PLURAL_KEY = re.compile(rf"(?:(.+?(_ordinal)?)[_.])?({'|'.join(plurals.CATEGORIES)})")
_OLD_PLURAL = "the target has other plural forms than a key and its _plural; use _one and _other"


@dataclass(slots=True)
class Leaf:
    path: Path
    text: str | None
    """None if it is not a string."""
    span: Span
    write: Callable[[Segment], str]
    start: int
    """Of its key."""
    separator: str
    """What parts it from its neighbours."""
    comment: str = ""


@dataclass
class Tree:
    leaves: list[Leaf] = field(default_factory=list)
    roots: dict[str, tuple[Span, Callable[[Segment], str]]] = field(default_factory=dict)
    """The outermost keys, and how to write each."""


def content(file: SourceFile, text: Text, tree: Tree, choose: ChooseLanguages) -> Content:
    by_path = {leaf.path: leaf for leaf in tree.leaves}
    leaves = [leaf for leaf in tree.leaves if leaf.path and not _is_about_the_file(leaf.path)]
    are_records = _are_records(leaves)
    tags, locale = [] if are_records else _language_roots(tree), by_path.get(("@@locale",))
    languages = choose((locale and locale.text) or (tags[0] if len(tags) == 1 else ""), "")
    strings = Strings(text, languages)
    if locale and locale.text:
        strings.set(locale.span, locale.write(Segment.of(languages.target.replace("-", "_"))))
    if is_rooted := any(
        primary(tag.replace("_", "-")) == primary(languages.source) for tag in tags
    ):
        if len(tags) > 1:
            raise file.error(f"it holds the languages {', '.join(tags)}; give each its own file")
        span, write = tree.roots[tags[0]]
        strings.set(span, write(Segment.of(languages.target)))
    if are_records:
        leaves = [leaf for leaf in leaves if leaf.path[1:] in _MESSAGE_PATHS]
    named = slice(1) if are_records else slice(is_rooted, None)
    entries = [
        (leaf, _entry(leaf, leaf.path[named], by_path, are_records))
        for leaf in leaves
        if leaf.text is not None
    ]
    is_named = purpose.is_named_as_strings(file) or _is_named_after(file, languages)
    is_strings = is_rooted or are_records or is_named or file.suffix == ".arb"
    purpose.lock_settings([entry for _, entry in entries], is_strings, len(leaves) - len(entries))
    _add(strings, entries, languages, has_plural_keys=file.suffix != ".arb")
    return strings.content()


def _is_about_the_file(path: Path) -> bool:
    return any(isinstance(step, str) and _ABOUT_THE_FILE.match(step) for step in path)


def _is_named_after(file: SourceFile, languages: Pair) -> bool:
    """As en.json, app_en.yml and en-US/common.json are."""
    name = rf"(?:^|[/\\_.]){primary(languages.source)}(?:[-_][A-Z]\w+)?(?:[/\\][^/\\]*)?\.\w+$"
    return bool(re.search(name, file.name))


def _language_roots(tree: Tree) -> list[str]:
    """Rails has everything under the language's tag."""
    are_tags = all(_LANGUAGE.fullmatch(key) and standardize(key) for key in tree.roots)
    return [*tree.roots] if are_tags and all(len(leaf.path) > 1 for leaf in tree.leaves) else []


def _are_records(leaves: list[Leaf]) -> bool:
    """As in Chrome's messages.json, each string is an object that also describes it."""
    fields: defaultdict[str | int, set[str | int]] = defaultdict(set)
    for leaf in leaves:
        if len(leaf.path) < 2 or leaf.path[1] not in _RECORD_FIELDS:
            return False
        fields[leaf.path[0]].add(leaf.path[1])
    return all(own & _MESSAGE_FIELDS for own in fields.values())


def _entry(leaf: Leaf, path: Path, by_path: dict[Path, Leaf], is_record: bool) -> Entry:
    key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    key, comment = key.removeprefix("."), leaf.comment
    if is_record and (named := by_path.get((*path, "id"))):
        key = named.text or key
    owner = path if is_record else (f"@{key}",)
    for name in _COMMENT_FIELDS if is_record else _COMMENT_FIELDS[:1]:
        if (described := by_path.get((*owner, name))) and described.text:
            comment += f" {described.text}"
    return Entry(key, Segment.of(leaf.text or ""), leaf.span, leaf.write, comment)


def _add(
    strings: Strings, entries: list[tuple[Leaf, Entry]], languages: Pair, has_plural_keys: bool
) -> None:
    groups = dict(_plurals(entries)) if has_plural_keys else {}
    grouped = {id(member.entry) for members in groups.values() for member in members.values()}
    has_two_forms = (
        sum(form.is_common for form in plurals.forms(languages, frozenset(["other"]), frozenset()))
        == 2
    )
    for leaf, entry in entries:
        if members := groups.get(leaf.span):
            name = entry.key.removesuffix("other").rstrip("._")
            strings.add_plural(name, members, leaf.separator, name.endswith("_ordinal"))
        elif id(entry) not in grouped:
            if (
                entry.key.endswith("_plural")
                and "{{count" in entry.value.text
                and not has_two_forms
            ):
                entry.faults = (_OLD_PLURAL,)
            strings.add(entry)


def _plurals(entries: list[tuple[Leaf, Entry]]) -> Iterator[tuple[Span, dict[str, Member]]]:
    """Rails' `one` and `other`, or i18next's `key_one` and `key_other`, by where `other` is."""
    found: defaultdict[tuple[Path, str], dict[str, Member]] = defaultdict(dict)
    for leaf, entry in entries:
        if not entry.is_locked and (key := _PLURAL_KEY.fullmatch(str(leaf.path[-1]))):
            found[leaf.path[:-1], key[1]][key[3]] = Member(entry, Span(leaf.start, leaf.span.end))
    for members in found.values():
        texts = {key: member.entry.value.text for key, member in members.items()}
        # "Other" is also a choice in many a list.
        if texts.get("other") and ("one" in texts or "count" in count_in(texts).lower()):
            yield members["other"].entry.span, members
