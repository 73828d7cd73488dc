"""A word index that narrows a memory down to the units worth comparing."""

import math
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import tantivy

from termwise.text.words import folded_words

VERSION = 1
"""Part of the folder's name: an index is rebuilt from the units when its features change."""

_STEM = 6
# Short texts can be alike without sharing a word, so their letters are indexed too.
_SHORT_UNIT = 60
_SHORT_QUERY = 45
_WRITER_BYTES = 48 << 20


_LONGEST_CACHED = 30
_cached_words = lru_cache(maxsize=1 << 16)(folded_words)


def _words_of(piece: str) -> list[str]:
    return _cached_words(piece) if len(piece) <= _LONGEST_CACHED else folded_words(piece)


def _features(text: str, with_letters: bool) -> list[str]:
    words = [word for piece in text.split() for word in _words_of(piece)]
    features = [word[:_STEM] for word in words]
    if with_letters:
        joined = f"_{'_'.join(words) or ''.join(text.split())}_"
        features += [f"#{joined[start : start + 3]}" for start in range(len(joined) - 2)]
    return features


class Index:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, it lives in memory."""
        builder = tantivy.SchemaBuilder()
        for name in ("words", "letters"):
            builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
        builder.add_unsigned_field("id", fast=True)
        self._schema = builder.build()
        self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader(reload_policy="manual")
        self._searcher = self._index.searcher()

    def release(self) -> None:
        """It is empty from now on. Windows erases no file that is mapped."""
        self._index = tantivy.Index(self._schema)
        self._searcher = self._index.searcher()

    def extend(self, texts: Iterable[tuple[int, str]]) -> None:
        writer = self._index.writer(_WRITER_BYTES, num_threads=1)
        for id_, text in texts:
            document = tantivy.Document()
            document.add_unsigned("id", id_)
            document.add_text("words", " ".join(_features(text, with_letters=False)))
            if len(text) <= _SHORT_UNIT:
                document.add_text("letters", " ".join(_features(text, with_letters=True)))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, text: str, limit: int, most_words: int = 0) -> list[int]:
        """The ids of the texts that share most of the rare words, or letters, with this one.

        With `most_words`, only so many of the rarest are asked for, which is enough for close ones.
        """
        words = _features(text, with_letters=False)
        if 0 < most_words < len(words):
            counts = {word: self._searcher.doc_freq("words", word) for word in words}
            words = sorted(filter(counts.get, counts), key=counts.__getitem__)[:most_words]
        found = self._search("words", words, limit)
        if len(text) <= _SHORT_QUERY:
            found += self._search("letters", _features(text, with_letters=True), limit)
        return list(dict.fromkeys(found))

    def _search(self, field: str, features: list[str], limit: int) -> list[int]:
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, field, feature, "freq"))
            for feature in dict.fromkeys(features)
        ]
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        ids = self._searcher.fast_field_values("id", [address for _, address in hits])
        return [int(id_) for id_ in ids if id_ is not None]

    def rarity(self, word: str) -> float:
        """Inverse document frequency."""
        count = self._searcher.doc_freq("words", word[:_STEM])
        return math.log((self._searcher.num_docs + 1) / (count + 0.5))
