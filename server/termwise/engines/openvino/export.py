"""Safetensors or GGUF to a folder that OpenVINO runs, with weights of 8 bits."""

import json
import math
import mmap
from pathlib import Path

import gguf
import numpy as np
import openvino as ov

from termwise.engines.models import vocabulary, weights
from termwise.engines.models.architecture import Shape, UnsupportedError
from termwise.engines.models.weights import Floats, Track
from termwise.engines.openvino import graph
from termwise.engines.openvino.tokenizer import SETTINGS_FILE, TOKENIZER_FILE, Tokenizer

_ROWS_AT_ONCE = 128  # they stay in the processor's cache


def export(source: Path, folder: Path, track: Track = iter) -> None:
    if source.is_dir():
        read, words = weights.from_safetensors(source), vocabulary.from_folder(source)
    else:
        reader = gguf.GGUFReader(source)
        read, words = weights.from_gguf(reader), vocabulary.from_gguf(reader)
    words.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    settings = {"template": words.template, "names": words.names, "stops": words.stops}
    (folder / SETTINGS_FILE).write_text(json.dumps(settings))
    Tokenizer(folder)  # a faulty template shows before the long part
    tensors: dict[str, graph.Rounded | Floats] = {}
    for name in track(list(read.tensors)):
        values, factor = read.tensors[name](), _factor(name, read.shape)
        if values.ndim > 2:
            raise UnsupportedError("it is a mixture of experts")
        tensors[name] = values * factor if values.ndim == 1 else _rounded(values, factor)
    model = graph.build(read.shape, tensors)
    ov.save_model(model, folder / graph.MODEL_FILE, compress_to_fp16=False)


def _factor(name: str, shape: Shape) -> float:
    """Granite's multipliers cost nothing once they are in the weights."""
    return {
        "attn_q": shape.attention_factor * shape.head_size**0.5 or 1.0,
        "attn_output": shape.residual_factor,
        "ffn_down": shape.residual_factor,
        "output_norm": 1 / shape.logit_divisor,
    }.get(name.split(".")[-2], 1.0)


def _rounded(values: Floats, factor: float) -> graph.Rounded:
    groups = values.reshape(len(values), -1, math.gcd(values.shape[1], graph.GROUP_SIZE))
    # Unlike the heap, a mapping goes back to the system as soon as the export is over.
    steps = np.frombuffer(mmap.mmap(-1, values.size), np.uint8).reshape(groups.shape)
    scales = np.empty((*groups.shape[:2], 1), np.float16)
    for start in range(0, len(values), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        exact = groups[rows] * factor
        scales[rows] = np.maximum(np.abs(exact).max(-1, keepdims=True) / 127, 1e-7)
        exact /= scales[rows].astype(np.float32)
        steps[rows] = np.rint(exact).clip(-127, 127) + graph.ZERO
    return graph.Rounded(steps, scales)
