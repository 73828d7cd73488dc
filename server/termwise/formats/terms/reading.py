"""What a translator is told about how a file was read."""

from collections import defaultdict
from dataclasses import dataclass, field

from termwise.base.errors import InputError
from termwise.formats.source import SourceFile
from termwise.text.languages import Pair, primary

_MOST_PLACES = 10
_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


@dataclass
class _Places:
    first: list[str] = field(default_factory=list)
    count: int = 0
    last: int = 0


class Reading:
    def __init__(self, file: SourceFile, pair: Pair) -> None:
        self.file, self.pair = file, pair
        self._target = primary(pair.target)
        self.sheet = ""
        """The sheet that is being read, in a workbook that has several."""
        self.unit = "row"
        self.number = 0
        """Of the row or entry that is being read."""
        self.languages: set[str] = set()
        """That the file has, though perhaps no term in them."""
        self._sentences: dict[tuple[str, str], _Places] = defaultdict(_Places)

    def is_target(self, language: str) -> bool:
        return primary(language) == self._target

    def say(self, sentence: str) -> None:
        self._sentences.setdefault((self.sheet, sentence), _Places())

    def note(self, cause: str, example: str = "") -> None:
        """Of the current row. Only the first rows of each cause are kept."""
        places = self._sentences[self.sheet, cause]
        if places.last != self.number:
            places.count, places.last = places.count + 1, self.number
            if len(places.first) < _MOST_PLACES:
                places.first.append(f"{self.number} ({quoted(example)})".removesuffix(' ("")'))

    def unclear(self, cause: str) -> InputError:
        sheet = f"sheet {quoted(self.sheet)}, " if self.sheet else ""
        return self.file.error(f"{sheet}{self.unit} {self.number}: {cause}")

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            (f"Sheet {quoted(sheet)}: " if sheet else "") + text + self._listed(places) + "."
            for (sheet, text), places in self._sentences.items()
        )

    def _listed(self, places: _Places) -> str:
        if not places.count:
            return ""
        unit = self.unit if places.count == 1 else {"entry": "entries"}.get(self.unit, "rows")
        more = places.count - len(places.first)
        return f": {unit} {', '.join(places.first)}" + (f" and {more:,} more" if more else "")
