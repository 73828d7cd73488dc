"""Words of two languages as vectors in one space."""

from collections.abc import Callable, Sequence
from importlib import util
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from termwise.base.errors import InputError, NotFoundError
from termwise.formats.source import SourceFile

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str], bool], Vectors]
"""From words, and whether they are the target's. An unknown word's vector is zero."""

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 256


def has_encoder_runtime() -> bool:
    return bool(util.find_spec("torch") and util.find_spec("transformers"))


def encoder(name: str) -> Embed:
    """Any multilingual encoder from the hub or a folder, by the mean of its last layer."""
    if not has_encoder_runtime():
        raise InputError('an encoder needs Termwise installed with the extra "encoders"')
    import torch  # noqa: PLC0415
    import transformers  # noqa: PLC0415

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(is_offline: bool) -> tuple[transformers.PreTrainedTokenizerBase, torch.nn.Module]:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=is_offline)
        return tokenizer, transformers.AutoModel.from_pretrained(name, local_files_only=is_offline)

    try:
        try:
            tokenizer, model = load(is_offline=True)
        except OSError:
            tokenizer, model = load(is_offline=False)
    except OSError, ValueError:
        raise NotFoundError(f"the encoder {name} cannot be found or downloaded") from None

    def embed(words: Sequence[str], _: bool) -> Vectors:
        tokens = tokenizer(list(words), truncation=True, max_length=32)["input_ids"]
        order = sorted(range(len(words)), key=lambda n: len(tokens[n]))  # so that little is padded
        vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
        for start in range(0, len(order), _BATCH):
            own = order[start : start + _BATCH]
            batch = tokenizer.pad({"input_ids": [tokens[n] for n in own]}, return_tensors="pt")
            with torch.inference_mode():
                states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            vectors[own] = (states.sum(1) / batch["attention_mask"].sum(1, keepdim=True)).numpy()
        return vectors

    return embed


def aligned_vectors(source: Path, target: Path) -> Embed:
    """Two files in word2vec's text format, as MUSE and fastText publish them."""

    def embed(words: Sequence[str], is_target: bool) -> Vectors:
        file = SourceFile.at(target if is_target else source)
        wanted = {form for word in words for form in (*word.split(), *word.lower().split())}
        known, size = _read_vectors(file, wanted)
        missing = np.zeros(size, np.float32)
        parts = (
            [known.get(part, known.get(part.lower(), missing)) for part in word.split()]
            for word in words
        )
        return np.array([np.mean(own, axis=0) for own in parts], np.float32)

    return embed


def _read_vectors(file: SourceFile, wanted: set[str]) -> tuple[dict[str, Vectors], int]:
    known, size = {}, 0
    with file.open() as stream:
        for number, line in enumerate(stream, start=1):
            word, _, values = line.decode("utf-8-sig", "replace").strip().partition(" ")
            if number == 1 and word.isdecimal() and values.isdecimal():
                size = int(values)
            elif word in wanted:
                try:
                    known[word] = np.array(values.split(), np.float32)
                except ValueError:
                    raise file.error("not a word followed by numbers", number) from None
                if len(known[word]) != (size := size or len(known[word])):
                    raise file.error(f"the vector does not have {size} numbers", number)
    if not known:
        raise file.error("it has none of the words; are the two vector files swapped?")
    return known, size
