"""Safetensors to 8-bit GGUF, for llama.cpp."""

from pathlib import Path

import gguf
import numpy as np

from termwise.engines.models import vocabulary, weights
from termwise.engines.models.architecture import Shape
from termwise.engines.models.weights import Floats, Track


def convert(folder: Path, output: Path, track: Track = iter) -> None:
    read = weights.from_safetensors(folder)
    writer = gguf.GGUFWriter(output, read.shape.architecture.gguf_name, use_temp_file=True)
    _add_shape(writer, read.shape)
    _add_vocabulary(writer, folder, read.shape.vocabulary_size)
    for name in track(list(read.tensors)):
        values = read.tensors[name]()
        if heads := read.shape.rotated_heads(name):
            values = _interleave_rotary_halves(values, heads)
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            eight_bit = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(values, eight_bit), raw_dtype=eight_bit)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, shape: Shape) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(shape.layers)
    writer.add_context_length(shape.context_length)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.inner_width)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.key_heads)
    writer.add_key_length(shape.head_size)
    writer.add_value_length(shape.head_size)
    writer.add_rope_dimension_count(shape.head_size)
    writer.add_rope_freq_base(shape.rotation_base)
    writer.add_layer_norm_rms_eps(shape.norm_epsilon)
    writer.add_vocab_size(shape.vocabulary_size)
    if len(set(shape.rotation_slowdown)) == 1:
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(shape.rotation_slowdown[0])
    elif shape.rotation_slowdown:
        writer.add_tensor(weights.SLOWDOWN_TENSOR, np.array(shape.rotation_slowdown, np.float32))
    if shape.attention_factor:
        writer.add_attention_scale(shape.attention_factor)
        writer.add_embedding_scale(shape.embedding_factor)
        writer.add_residual_scale(shape.residual_factor)
        writer.add_logit_scale(shape.logit_divisor)


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = vocabulary.from_folder(folder).tokenizer
    if sentencepiece := (folder / "tokenizer.model").exists():
        pieces = dict(enumerate(gguf.SentencePieceVocab(folder).all_tokens()))
    else:
        writer.add_tokenizer_pre(vocabulary.rules_of(tokenizer))
        ids = tokenizer.get_vocab()
        pieces = {id_: (text.encode(), 0.0, gguf.TokenType.NORMAL) for text, id_ in ids.items()}
        for id_, added in tokenizer.get_added_tokens_decoder().items():
            kind = gguf.TokenType.CONTROL if added.special else gguf.TokenType.USER_DEFINED
            pieces[id_] = (added.content.encode(), 0.0, kind)
    listed = [pieces.get(n, (b"[PAD%d]" % n, 0.0, gguf.TokenType.UNUSED)) for n in range(size)]
    writer.add_tokenizer_model("llama" if sentencepiece else "gpt2")
    writer.add_token_list([text for text, _, _ in listed])
    writer.add_token_types([kind for _, _, kind in listed])
    if sentencepiece:
        writer.add_token_scores([score for _, score, _ in listed])
    special = gguf.SpecialVocab(folder, load_merges=not sentencepiece)
    special.add_special_token["bos"] = bool(tokenizer.encode("").ids)
    special.add_to_gguf(writer, quiet=True)


def _interleave_rotary_halves(values: Floats, heads: int) -> Floats:
    """transformers rotates a head's two halves against each other; GGUF rotates neighbours."""
    halves = values.reshape(heads, 2, -1, *values.shape[1:])
    return halves.swapaxes(1, 2).reshape(values.shape)
