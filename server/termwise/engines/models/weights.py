"""A model's sizes and tensors, alike from safetensors and from GGUF. Neither needs torch."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from termwise.engines.models.architecture import Shape, UnsupportedError, architecture_named

Floats = NDArray[np.float32]
Track = Callable[[list[str]], Iterable[str]]
"""Wraps the tensors' names, to show progress."""
SLOWDOWN_TENSOR = "rope_freqs.weight"


@dataclass(frozen=True)
class Weights:
    shape: Shape
    tensors: dict[str, Callable[[], Floats]]
    """Each is read when called. The names are GGUF's, the order of the rows is transformers'."""


def from_safetensors(folder: Path) -> Weights:
    config = json.loads((folder / "config.json").read_bytes())
    shape = _configured_shape(config)
    family = next(k for k, v in gguf.MODEL_ARCH_NAMES.items() if v == shape.architecture.gguf_name)
    gguf_names = gguf.get_tensor_name_map(family, shape.layers)
    tensors: dict[str, Callable[[], Floats]] = {}
    for path in sorted(folder.glob("*.safetensors")):
        for name in _opened(path).keys():  # noqa: SIM118
            if name.endswith("inv_freq"):
                continue
            if not (own := gguf_names.get_name(name, try_suffixes=(".weight", ".bias"))):
                raise UnsupportedError(f"its tensor {name} is not part of its architecture")
            tensors[own] = partial(_read_tensor, path, name)
    if config.get("tie_word_embeddings"):
        tensors.pop("output.weight", None)
    return Weights(shape, tensors)


def _opened(path: Path) -> Any:
    return safe_open(path, framework="np")


def _read_tensor(path: Path, name: str) -> Floats:
    """A file that stayed open would keep all that was read in memory."""
    return np.asarray(_opened(path).get_tensor(name), np.float32)


def _configured_shape(config: dict[str, Any]) -> Shape:

    architecture = architecture_named(config.get("model_type", "unnamed"))
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    rotation = config.get("rope_parameters") or config.get("rope_scaling") or {}
    base = rotation.get("rope_theta") or config.get("rope_theta", 10000.0)
    if alpha := rotation.get("alpha"):  # Hunyuan's way to stretch the context
        base, rotation = base * alpha ** (head_size / (head_size - 2)), {}
    shape = Shape(
        architecture,
        vocabulary_size=config["vocab_size"],
        layers=config["num_hidden_layers"],
        width=config["hidden_size"],
        inner_width=config["intermediate_size"],
        heads=heads,
        key_heads=config.get("num_key_value_heads") or heads,
        head_size=head_size,
        context_length=config["max_position_embeddings"],
        norm_epsilon=config["rms_norm_eps"],
        rotation_base=base,
        rotation_slowdown=_slowdown(rotation, base, head_size),
        embedding_factor=config.get("embedding_multiplier", 1.0),
        residual_factor=config.get("residual_multiplier", 1.0),
        attention_factor=config.get("attention_multiplier", 0.0),
        logit_divisor=config.get("logits_scaling", 1.0),
    )
    rotating = [shape.rotates(layer) for layer in range(shape.layers)]
    usual: dict[str, object]
    usual = {"hidden_act": "silu", "use_sliding_window": False, "quantization_config": None}
    for key, value in (usual | {"no_rope_layers": rotating}).items():
        if config.get(key) not in (None, value):
            raise UnsupportedError(f"its setting {key} is not the usual one")
    return shape


def _slowdown(rotation: dict[str, Any], base: float, head_size: int) -> tuple[float, ...]:
    kind = rotation.get("rope_type") or rotation.get("type") or "default"
    if kind in ("default", "none"):
        return ()
    if kind == "linear":
        return (rotation["factor"],) * (head_size // 2)
    if kind != "llama3":
        raise UnsupportedError(f"its rotary scaling, {kind}, is not supported")
    # Fast rotations stay, slow ones are slowed by the whole factor, and those between by a part.
    turns = rotation["original_max_position_embeddings"] * frequencies(base, head_size) / 2 / np.pi
    bounds = rotation["low_freq_factor"], rotation["high_freq_factor"]
    return tuple((1 / np.interp(turns, bounds, (1 / rotation["factor"], 1))).tolist())


def frequencies(base: float, head_size: int) -> NDArray[np.float64]:
    return np.asarray(base ** -(np.arange(0, head_size, 2) / head_size), np.float64)


def gguf_field(reader: gguf.GGUFReader, name: str, default: Any = None) -> Any:
    field = reader.fields.get(name)
    return field.contents() if field else default


def from_gguf(reader: gguf.GGUFReader) -> Weights:
    architecture = architecture_named(gguf_field(reader, "general.architecture", "unnamed"))

    def setting(name: str, default: Any = None) -> Any:
        return gguf_field(reader, f"{architecture.gguf_name}.{name}", default)

    stored = {tensor.name: tensor for tensor in reader.tensors}
    heads, base = setting("attention.head_count"), setting("rope.freq_base", 10000.0)
    head_size = setting("attention.key_length") or setting("embedding_length") // heads
    rotation = {"type": setting("rope.scaling.type"), "factor": setting("rope.scaling.factor", 1)}
    slowdown = _slowdown(rotation, base, head_size)
    if listed := stored.pop(SLOWDOWN_TENSOR, None):
        slowdown = tuple(listed.data.tolist())
    shape = Shape(
        architecture,
        vocabulary_size=len(stored["token_embd.weight"].data),
        layers=setting("block_count"),
        width=setting("embedding_length"),
        inner_width=setting("feed_forward_length"),
        heads=heads,
        key_heads=setting("attention.head_count_kv", heads),
        head_size=head_size,
        context_length=setting("context_length"),
        norm_epsilon=setting("attention.layer_norm_rms_epsilon"),
        rotation_base=base,
        rotation_slowdown=slowdown,
        embedding_factor=setting("embedding_scale", 1.0),
        residual_factor=setting("residual_scale", 1.0),
        attention_factor=setting("attention.scale", 0.0),
        logit_divisor=setting("logit_scale", 1.0),
    )
    return Weights(shape, {name: partial(_dequantised, one, shape) for name, one in stored.items()})


def _dequantised(tensor: gguf.ReaderTensor, shape: Shape) -> Floats:
    values = np.asarray(gguf.dequantize(tensor.data, tensor.tensor_type), np.float32)
    if heads := shape.rotated_heads(tensor.name):
        pairs = values.reshape(heads, -1, 2, *values.shape[1:])
        return pairs.swapaxes(1, 2).reshape(values.shape)
    return values
