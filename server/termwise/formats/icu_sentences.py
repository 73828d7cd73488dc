"""An ICU message as whole sentences, one for each way through its choices, and back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from termwise.formats import plurals
from termwise.formats.icu_syntax import BrokenMessage, Choice, Count, Fixed, Node, Selector, walk
from termwise.formats.plurals import Form
from termwise.text.languages import Pair
from termwise.text.literals import PLACEHOLDER
from termwise.text.segment import Code, Kind, Part, Segment

_MOST_SENTENCES, _MOST_CHOICES = 500, 20
Way = tuple[tuple[Selector, Form], ...]


@dataclass(eq=False)
class Sentence:
    way: Way
    source: list[Node]
    existing: list[Node] | None
    translation: Segment | None = None


@dataclass
class Fork:
    selector: Selector
    head: str
    branches: dict[str, Fork | Sentence]


def _choices(nodes: list[Node], selector: Selector | None = None) -> list[Choice]:
    return [n for n in walk(nodes) if isinstance(n, Choice) and selector in (None, n.selector)]


def _keys(choices: list[Choice]) -> list[str]:
    return list(dict.fromkeys(key for choice in choices for key in choice.branches))


def _chosen(nodes: list[Node], selector: Selector, *keys: str) -> list[Node]:
    """With each choice on that selector replaced by the first of these branches that it has."""
    found: list[Node] = []
    for node in nodes:
        if not isinstance(node, Choice):
            found.append(node)
        elif node.selector == selector:
            key = next((k for k in (*keys, "other") if k in node.branches), "")
            found += _chosen(node.branches.get(key, []), selector, *keys)
        else:
            inner = {key: _chosen(own, selector, *keys) for key, own in node.branches.items()}
            found.append(Choice(node.selector, node.head, inner))
    return found


def counts_in(nodes: list[Node], selector: Selector) -> list[Node]:
    """What shows the number that the plural depends on."""
    every = list(walk(nodes))
    if selector.name.startswith("VAR_"):  # Angular's is a code, which does not say what it holds
        codes: list[Node] = [n for n in every if isinstance(n, Code) and n.kind is Kind.STANDALONE]
        return codes if len(codes) == 1 else []
    name = None if selector.offset else selector.name
    return [n for n in every if n == Count(selector) or (isinstance(n, Fixed) and n.name == name)]


@dataclass
class Plan:
    """The target's choices, with all other text moved into their branches."""

    languages: Pair
    sentences: list[Sentence] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Of the translation that exists."""
    has_other_forms: bool = False

    def unfold(
        self, source: list[Node], existing: list[Node] | None, way: Way = ()
    ) -> Fork | Sentence:
        if not (choices := _choices(source)):
            return self._sentence(source, existing, way)
        if len(way) >= _MOST_CHOICES:
            raise BrokenMessage(f"a sentence has more choices than the limit of {_MOST_CHOICES}")
        # `#` means the nearest plural, so that which uses it goes innermost.
        signs = {node.of for node in walk(source) if isinstance(node, Count)}
        first = min(choices, key=lambda c: (c.selector in signs) * (1 + bool(c.selector.offset)))
        selector = first.selector
        given, theirs = _keys(_choices(source, selector)), _keys(_choices(existing or [], selector))
        forms = self._forms(source, selector, given, theirs)
        self.has_other_forms |= {form.key for form in forms} != set(given)
        if existing is not None:
            self.faults += _lacks(selector, forms, theirs)
        branches = {}
        for form in forms:
            exact = [f"={number}" for number in form.numbers[:1] if len(form.numbers) == 1]
            keys = (form.key, *exact, *self._category(selector, form, self.languages.target))
            branches[form.key] = self.unfold(
                _chosen(source, selector, form.source_key, *self._category(selector, form)),
                existing and _chosen(existing, selector, *keys),
                (*way, (selector, form)),
            )
        return Fork(selector, first.head, branches)

    def _category(self, selector: Selector, form: Form, language: str = "") -> list[str]:
        """For a message that has no branch for this exact number."""
        known = plurals.categories(language or self.languages.source, selector.kind != "plural")
        is_exact = selector.is_plural and form.key.startswith("=")
        return [known.get(form.numbers[0], "other")] if is_exact else []

    def _forms(
        self, source: list[Node], selector: Selector, given: list[str], theirs: list[str]
    ) -> list[Form]:
        if not selector.is_plural:
            return [Form(key, key) for key in given]
        exact = [
            Form(key, key, (f"{float(key[1:]) - selector.offset:g}",))
            for key in dict.fromkeys([*given, *theirs])
            if key.startswith("=")
        ]
        if "other" not in given:
            return [*exact, *(Form(key, key) for key in given if not key.startswith("="))]
        counted = (key for key in given if counts_in(_chosen(source, selector, key), selector))
        covered = frozenset(form.numbers[0] for form in exact)
        is_ordinal = selector.kind == "selectordinal"
        return [
            *exact,
            *plurals.forms(
                self.languages, frozenset(given), frozenset(counted), covered, is_ordinal
            ),
        ]

    def _sentence(self, source: list[Node], existing: list[Node] | None, way: Way) -> Sentence:
        if len(self.sentences) >= _MOST_SENTENCES:
            raise BrokenMessage(
                f"its choices make more than the limit of {_MOST_SENTENCES} sentences"
            )
        if any(isinstance(n, Count) and n.of.offset and n.of != way[-1][0] for n in source):
            raise BrokenMessage("two plurals with an offset cannot be made one sentence")
        # A translator may make a choice of what is a plain argument in the source.
        while existing and (added := _choices(existing)):
            selector = added[0].selector
            names = {n.name for n in source if isinstance(n, Fixed)} | {s.name for s, _ in way}
            self.faults += [f"{selector} is not in the source"] * (selector.name not in names)
            existing = _chosen(existing, selector)
        if (
            way
            and existing == []
            and any(isinstance(node, str) and node.strip() for node in source)
        ):
            self.faults.append(f"the branch {way[-1][1].key} is empty")
        self.sentences.append(Sentence(way, source, existing))
        return self.sentences[-1]


def _lacks(selector: Selector, forms: list[Form], theirs: list[str]) -> list[str]:
    if not theirs:
        return [f"{selector} is missing"] * (len(forms) > 1)
    needed = (form.key for form in forms if form.is_common or not selector.is_plural)
    missing = [key for key in needed if key not in theirs]
    if selector.is_plural and {"=1", "one"} & {*theirs}:
        only_one = [form.key for form in forms if form.numbers == ("1",)]
        missing = [key for key in missing if key not in only_one]
    return [f"{selector} lacks the branch {key}" for key in missing]


class Wording:
    """How a message's arguments are shown in its sentences, and how these are written in it."""

    def __init__(self, message: Segment, nodes: list[Node], quotes: bool) -> None:
        self._quotes, self._doubles = quotes, "''" in message.text
        self._gap = " " * (not re.search(r"\b(?:other|one)\{", message.text))
        self._raws = {node.raw for node in walk(nodes) if isinstance(node, Fixed)}
        self._ids = count(max((code.id for code in message.codes), default=0) + 1)
        self._codes: dict[tuple[Fixed, int], Code] = {}

    def shown(self, nodes: list[Node], way: Way) -> list[Part]:
        """A part for each node."""
        coded = (one for one, _ in way if one.is_plural and one.name.startswith("VAR_"))
        counts = [node for selector in coded for node in counts_in(nodes, selector)]
        parts: list[Part] = []
        for index, node in enumerate(nodes):
            if isinstance(node, Count):
                name = re.sub(r"\W", "_", node.of.name)
                is_taken = f"{{{name}}}" in self._raws and node.of.offset
                parts.append(f"{{{name}{'_rest' if is_taken else ''}}}")
            elif isinstance(node, Fixed) and not PLACEHOLDER.fullmatch(node.raw):
                code = Code(Kind.STANDALONE, next(self._ids), node.raw)
                parts.append(self._codes.setdefault((node, nodes[:index].count(node)), code))
            elif isinstance(node, Fixed):
                parts.append(node.raw)
            elif not isinstance(node, Choice):
                parts.append("{count}" if node in counts else node)
        return parts

    def written(self, node: Fork | Sentence) -> Iterator[Part]:
        if isinstance(node, Sentence):
            yield from self._sentence(node)
            return
        yield node.head
        for index, (key, branch) in enumerate(node.branches.items()):
            if node.selector.kind == "choice":
                yield from ("|" * bool(index), key, *self.written(branch))
            else:
                yield from (f" {key}{self._gap}{{", *self.written(branch), "}")
        yield "}"

    def _sentence(self, sentence: Sentence) -> Iterator[Part]:
        nearest, shown = sentence.way[-1][0], self.shown(sentence.source, sentence.way)
        natives: dict[Part, Part] = {}
        for node, part in zip(sentence.source, shown, strict=True):
            if isinstance(node, Count):
                natives[part] = "#" if node.of == nearest else f"{{{node.of.name}, number}}"
            elif isinstance(node, Fixed | Code):
                natives[part] = node.raw if isinstance(node, Fixed) else node
        known = "|".join(re.escape(part) for part in natives if isinstance(part, str)) or "(?!)"
        for part in (sentence.translation or Segment.of(*shown)).parts:
            if isinstance(part, Code):
                yield natives[part]
                continue
            for index, piece in enumerate(re.split(f"({known})", part)):
                yield natives[piece] if index % 2 else self._escaped(piece, sentence.way)

    def _escaped(self, text: str, way: Way) -> str:
        has_ranges = any(selector.kind == "choice" for selector, _ in way)
        # Libraries disagree on an apostrophe beside syntax. All of them leave a curly one alone.
        text = re.sub("'" if has_ranges else r"'(?=['{}#|]|\Z)|(?<=[{}#])'|\A'", "’", text)
        if self._doubles:
            text = text.replace("'", "''")
        if not self._quotes:
            return text.replace("{", "(").replace("}", ")")
        signs = "{}" + "#<≤|" * has_ranges + "#" * way[-1][0].is_plural
        return re.sub(f"[{signs}]+", r"'\g<0>'", text)
