"""Llama-family safetensors to 8-bit GGUF, without torch."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from termwise.base.errors import InputError

Track = Callable[[list[str]], Iterable[str]]


def convert(folder: Path, output: Path, track: Track = iter) -> None:
    """Write the model in `folder` to `output`. `track` wraps the tensor names to show progress."""
    config = json.loads((folder / "config.json").read_bytes())
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        raise InputError(
            f"{folder}: only plain Llama-family safetensors can be converted; "
            "use a GGUF file of this model, or the vllm engine"
        )
    writer = gguf.GGUFWriter(output, "llama", use_temp_file=True)
    _add_shape(writer, config)
    _add_vocabulary(writer, folder, config["vocab_size"])
    _add_tensors(writer, folder, config, track)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _heads(config: dict[str, Any]) -> dict[str, int]:
    query = config["num_attention_heads"]
    return {"q_proj": query, "k_proj": config.get("num_key_value_heads", query)}


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = _heads(config)
    head_size = config.get("head_dim") or config["hidden_size"] // heads["q_proj"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_parameters", config).get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    sentencepiece = (folder / "tokenizer.model").exists()
    if sentencepiece:
        pieces = list(gguf.SentencePieceVocab(folder).all_tokens())
    else:
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
        writer.add_tokenizer_pre(_pre_tokenizer_name(folder, tokenizer))
        normal, control = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
        by_id = {n: (text.encode(), 0.0, normal) for text, n in tokenizer["model"]["vocab"].items()}
        by_id |= {t["id"]: (t["content"].encode(), 0.0, control) for t in tokenizer["added_tokens"]}
        pieces = [by_id[n] for n in range(len(by_id))]
    pieces += [(b"[PAD%d]" % n, 0.0, gguf.TokenType.UNUSED) for n in range(len(pieces), size)]
    writer.add_tokenizer_model("llama" if sentencepiece else "gpt2")
    writer.add_token_list([text for text, _, _ in pieces])
    writer.add_token_types([kind for _, _, kind in pieces])
    if sentencepiece:
        writer.add_token_scores([score for _, score, _ in pieces])
    gguf.SpecialVocab(folder, load_merges=not sentencepiece).add_to_gguf(writer, quiet=True)


def _pre_tokenizer_name(folder: Path, tokenizer: dict[str, Any]) -> str:
    """GGUF names the way of splitting text instead of describing it."""
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    names = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}
    if r"\\p{N}{1,3}" in json.dumps(splitter):
        return "llama-bpe"
    if steps not in names:
        raise InputError(f"{folder}: this model's tokenizer cannot be converted; use a GGUF file")
    return names[steps]


def _add_tensors(
    writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], track: Track
) -> None:
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    shards: list[Any] = [
        safe_open(path, framework="np") for path in sorted(folder.glob("*.safetensors"))
    ]
    shard_of = {name: shard for shard in shards for name in shard.keys()}  # noqa: SIM118
    for name in track([name for name in shard_of if not name.endswith("inv_freq")]):
        gguf_name = gguf_names.get_name(name, try_suffixes=(".weight", ".bias"))
        if gguf_name is None:
            raise InputError(f"{folder}: the tensor {name} is not part of a Llama model")
        weights = shard_of[name].get_tensor(name).astype(np.float32)
        if heads := _heads(config).get(name.split(".")[-2]):
            weights = _interleave_rotary_halves(weights, heads)
        if weights.ndim == 1:
            writer.add_tensor(gguf_name, weights)
        else:
            eight_bit = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(gguf_name, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)


def _interleave_rotary_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """transformers rotates a head's two halves against each other; GGUF rotates neighbours."""
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
