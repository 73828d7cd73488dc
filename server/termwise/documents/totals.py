"""What a caller gets from extracting, learning and analysing."""

from dataclasses import astuple, dataclass

BAND_NAMES = ("context", "repetition", "100", "95-99", "85-94", "75-84", "new")


@dataclass(frozen=True)
class Extracted:
    source_language: str
    target_language: str
    segments: int
    data: bytes
    """The XLIFF."""


@dataclass(frozen=True)
class Learned:
    source_language: str
    target_language: str
    confirmed: int
    unconfirmed: int
    """Drafts. They can be examples for the model, but are never matches."""
    skipped: int
    """Without a translation, or longer than a segment may be."""


@dataclass(frozen=True)
class Bands:
    """Words, in the order of `BAND_NAMES`."""

    context: int = 0
    repetition: int = 0
    exact: int = 0
    from_95: int = 0
    from_85: int = 0
    from_75: int = 0
    new: int = 0

    def by_name(self) -> dict[str, int]:
        return dict(zip(BAND_NAMES, astuple(self), strict=True))


@dataclass(frozen=True)
class Analysis:
    file: str
    segments: int = 0
    words: int = 0
    bands: Bands = Bands()
    counts_characters: bool = False
    """Some of its "words" are characters of a script without spaces."""
    translated: int = 0
    """Of its words, those that have a confirmed translation in the file."""
    locked: int = 0
    """Words that are not counted."""
    error: str = ""
    """Why the file could not be counted."""

    def as_json(self) -> dict[str, object]:
        counts = {"segments": self.segments, "words": self.words, "bands": self.bands.by_name()}
        return {"file": self.file, **counts}
