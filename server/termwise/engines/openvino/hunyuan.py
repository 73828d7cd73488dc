"""Hy-MT's architecture, hunyuan-dense, in a form that OpenVINO's GGUF reader accepts.

It is Qwen3 but for one thing: queries and keys are normalised after the rotation, not before. A
rotation keeps a vector's length, so only the norms' weights cannot change places with it. They
meet in the product of query and key, so the file gets weights of one, and the graph multiplies the
rotated query by both.
"""

from pathlib import Path

import gguf
import numpy as np
import openvino as ov
import openvino.opset13 as ops
from numpy.typing import NDArray

ARCHITECTURE = "hunyuan-dense"
_STAND_IN = "qwen3"
_NORMS = ("attn_q_norm.weight", "attn_k_norm.weight")


def is_hunyuan(reader: gguf.GGUFReader) -> bool:
    return bool(reader.fields["general.architecture"].contents() == ARCHITECTURE)


def write_as_qwen(reader: gguf.GGUFReader, path: Path) -> list[NDArray[np.float32]]:
    """In 8 bits, the fast path. Returns what each layer's query is to be multiplied by."""
    writer = gguf.GGUFWriter(path, _STAND_IN, use_temp_file=True)
    for name, field in reader.fields.items():
        if name.startswith((f"{ARCHITECTURE}.", "tokenizer.ggml.")) and not name.endswith(".pre"):
            own = name.replace(ARCHITECTURE, _STAND_IN)
            writer.add_key_value(own, field.contents(), *field.types[:2])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_tokenizer_pre("qwen2")  # the reader insists on a tokenizer, which is never called
    norms = {}
    for tensor in reader.tensors:
        values = gguf.dequantize(tensor.data, tensor.tensor_type).astype(np.float32)
        if tensor.name.endswith(_NORMS):
            norms[tensor.name], values = values, np.ones_like(values)
        if values.ndim == 1:
            writer.add_tensor(tensor.name, values)
        else:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(tensor.name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    layers = range(len(norms) // 2)
    return [norms[f"blk.{n}.{_NORMS[0]}"] * norms[f"blk.{n}.{_NORMS[1]}"] for n in layers]


def scale_queries(model: ov.Model, factors: list[NDArray[np.float32]]) -> None:
    nodes = (n for n in model.get_ordered_ops() if n.get_type_name() == "ScaledDotProductAttention")
    for attention, factor in zip(nodes, factors, strict=True):
        scaled = ops.multiply(attention.input_value(0), ops.constant(factor.reshape(1, 1, 1, -1)))
        attention.input(0).replace_source_output(scaled.output(0))
