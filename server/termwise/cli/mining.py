"""The two ways of `termwise mine`."""

from collections.abc import Sequence
from pathlib import Path

from termwise.base.errors import InputError
from termwise.cli.console import say, with_progress
from termwise.documents import output
from termwise.formats.memories import tmx, tmx_writer
from termwise.formats.registry import SUFFIXES
from termwise.formats.source import SourceFile
from termwise.mining import embeddings, mined, unknown_words
from termwise.mining.corpus import Corpus, texts_of
from termwise.mining.induction import MinedPair
from termwise.service.requests import Options
from termwise.service.translator import Translator
from termwise.store.units import Unit
from termwise.text.languages import Pair


def from_memory(
    translator: Translator, file: Path, source: str, target: str, aligner: str, min_count: int
) -> tuple[Pair, list[MinedPair]]:
    languages = Pair.parse(*tmx.completed_languages(SourceFile.at(file), source, target))
    memory = translator.open_memory(file, *languages)
    translator.run(mined.mine(memory, languages, aligner))
    found = mined.stored(memory, aligner)
    pairs = [pair for pair in (found.pairs if found else ()) if pair.count >= min_count]
    if not pairs:
        raise InputError(f"{file}: no pair occurs in {min_count} or more confirmed units")
    return languages, pairs


def embedder(encoder: str | None, vectors: tuple[Path, Path] | None) -> embeddings.Embed | None:
    if vectors:
        return embeddings.aligned_vectors(*vectors)
    if encoder is None and not embeddings.has_encoder_runtime():
        say('note: ranking by spelling alone; install the extra "encoders" to rank by meaning too')
        return None
    return None if encoder == "none" else embeddings.encoder(encoder or embeddings.DEFAULT_ENCODER)


def from_corpus(
    translator: Translator,
    known: Options,
    document: Path,
    named: Sequence[Path],
    embed: embeddings.Embed | None,
) -> tuple[Pair, list[MinedPair]]:
    job = translator.run(translator.service.job(known))
    languages = job.languages
    unknown = unknown_words.find(texts_of(SourceFile.at(document), languages, False), job)
    readable = {*SUFFIXES, ".tmx"}
    paths = [
        file
        for path in named
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file is path or (file.suffix.lower() in readable and file.name[0] not in ".~")
    ]
    texts = (text for path in paths for text in texts_of(SourceFile.at(path), languages, True))
    corpus = Corpus(texts, languages.target)
    if not corpus.counts:
        raise InputError("the corpus has no words")
    say(f"{document}: {len(unknown)} rare words that no termbase or memory covers")
    return languages, unknown_words.candidates(unknown, corpus, embed)


def write_synthetic(
    translator: Translator,
    pairs: Sequence[MinedPair],
    languages: Pair,
    each: int,
    profile: str,
    path: Path,
) -> None:
    """A pair with a finding, such as the unknown word missing, is left out."""
    items = list(unknown_words.to_translate_back(pairs, each))
    results = translator.translate_many(items, languages.target, languages.source, profile=profile)
    shown = with_progress(results, len(items), "translating back")
    units = [Unit(r.target, r.source, is_machine=True) for r in shown if not r.findings]
    output.write(path, b"".join(tmx_writer.write(units, languages)))
    say(f"{path}: {len(units)} synthetic pairs, marked as machine-made")
