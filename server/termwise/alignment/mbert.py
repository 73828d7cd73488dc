"""Word links as SimAlign finds them: mutual best matches in layer 8 of cased mBERT."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from termwise.alignment.statistical import Links, Sentence

MODEL = "google-bert/bert-base-multilingual-cased"
_LAYER = 8
_PAIRS_A_BATCH = 32
_PAIRS_A_BLOCK = 1024


def _load(kind: Any, **settings: object) -> Any:
    """From the disk if it is there, so that mining needs no network."""
    try:
        return kind.from_pretrained(MODEL, local_files_only=True, **settings)
    except OSError:
        return kind.from_pretrained(MODEL, **settings)


def align(pairs: Sequence[tuple[Sentence, Sentence]]) -> Iterator[tuple[int, Links]]:
    """Each pair's number and its links."""
    has_fast_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
    tokenizer = _load(AutoTokenizer)
    model = _load(AutoModel, dtype=torch.bfloat16 if has_fast_bfloat16 else torch.float32)
    model.encoder.layer = model.encoder.layer[:_LAYER]

    def embedded(sentences: list[Sentence]) -> list[tuple[list[int], Any]]:
        """For each sentence, the word of each word piece, and the pieces' vectors."""
        pieces = tokenizer(sentences, is_split_into_words=True, truncation=True)
        order = sorted(range(len(sentences)), key=lambda n: len(pieces["input_ids"][n]))
        found = {}
        for start in range(0, len(order), _PAIRS_A_BATCH):
            numbers = order[start : start + _PAIRS_A_BATCH]
            batch = {"input_ids": [pieces["input_ids"][n] for n in numbers]}
            with torch.inference_mode():
                states = model(**tokenizer.pad(batch, return_tensors="pt")).last_hidden_state
            for number, vectors in zip(numbers, states.float(), strict=True):
                words = pieces.word_ids(number)[1:-1]
                found[number] = words, torch.nn.functional.normalize(vectors[1 : len(words) + 1])
        return [found[number] for number in range(len(sentences))]

    for start in range(0, len(pairs), _PAIRS_A_BLOCK):
        block = pairs[start : start + _PAIRS_A_BLOCK]
        sides = (embedded([list(pair[side]) for pair in block]) for side in (0, 1))
        for number, ((ours, one), (theirs, other)) in enumerate(zip(*sides, strict=True), start):
            if ours and theirs:
                likeness = one @ other.T
                forward, backward = likeness.argmax(1).tolist(), likeness.argmax(0).tolist()
                mutual = ((i, j) for i, j in enumerate(forward) if backward[j] == i)
                yield number, sorted({(ours[i], theirs[j]) for i, j in mutual})
