"""The architectures that can be converted, and the sizes of one model."""

from dataclasses import dataclass
from typing import NamedTuple


class UnsupportedError(Exception):
    """The model's files are sound, but cannot be converted. The message says why."""


class Architecture(NamedTuple):
    """How a family differs from Llama, beyond what its sizes and its tensors tell."""

    model_type: str
    """Its name in config.json."""
    gguf_name: str
    is_interleaved: bool = False
    """In GGUF, a head's neighbours rotate against each other, and not its two halves."""
    norms_after_rotation: bool = False
    """Where queries and keys are normalised, if they are."""
    unrotated_every: int = 0
    """Every such layer has no rotary embedding."""


ARCHITECTURES = (
    Architecture("llama", "llama", is_interleaved=True),
    Architecture("granite", "granite", is_interleaved=True),
    Architecture("smollm3", "smollm3", is_interleaved=True, unrotated_every=4),
    Architecture("qwen2", "qwen2"),
    Architecture("qwen3", "qwen3"),
    Architecture("hunyuan_v1_dense", "hunyuan-dense", norms_after_rotation=True),
)


def architecture_named(name: str) -> Architecture:
    for known in ARCHITECTURES:
        if name in (known.model_type, known.gguf_name):
            return known
    names = ", ".join(known.gguf_name for known in ARCHITECTURES)
    raise UnsupportedError(f"its architecture, {name}, is none of {names}")


@dataclass(frozen=True)
class Shape:
    architecture: Architecture
    vocabulary_size: int
    layers: int
    width: int
    inner_width: int
    heads: int
    key_heads: int
    head_size: int
    context_length: int
    norm_epsilon: float
    rotation_base: float
    rotation_slowdown: tuple[float, ...] = ()
    """What each rotary frequency is divided by, to stretch the context."""
    embedding_factor: float = 1.0
    residual_factor: float = 1.0
    attention_factor: float = 0.0
    """Zero for the usual one, which follows from the head's size."""
    logit_divisor: float = 1.0

    def rotates(self, layer: int) -> bool:
        every = self.architecture.unrotated_every
        return not every or (layer + 1) % every != 0

    def rotated_heads(self, tensor: str) -> int:
        """How many heads a tensor has, if GGUF orders its rows in another way; else zero."""
        heads = {"attn_q": self.heads, "attn_k": self.key_heads}.get(tensor.split(".")[-2], 0)
        return heads if self.architecture.is_interleaved else 0
