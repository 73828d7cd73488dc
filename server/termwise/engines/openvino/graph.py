"""A GGUF file as an OpenVINO model folder, which loads and runs faster than the file itself."""

import os
import shutil
import tempfile
from pathlib import Path

import gguf
import numpy as np
import openvino as ov
import openvino.opset13 as ops
import openvino_genai as genai

from termwise.engines.openvino import gguf_tokenizer, hunyuan

# Weights that share one scale. GGUF's 32 keep the CPU's integer units waiting for the scaling.
GROUP_SIZE = 128
MODEL_FILE = "openvino_model.xml"


def export(model_file: Path, folder: Path) -> None:
    """Fill `folder` with the model and its tokenizer, or leave it empty if OpenVINO refuses it."""
    reader = gguf.GGUFReader(model_file)
    is_hunyuan = hunyuan.is_hunyuan(reader) and gguf_tokenizer.knows(reader)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        # OpenVINO saves beside the file that it reads, and that must not be the user's folder.
        scratch = Path(name)
        link = scratch / "model.gguf"
        if is_hunyuan:
            query_factors = hunyuan.write_as_qwen(reader, link)
        elif os.name == "nt":  # symbolic links need a privilege there
            shutil.copyfile(model_file, link)
        else:
            link.symlink_to(model_file.resolve())
        try:
            tokenizer = genai.Tokenizer(link, enable_save_ov_model=True)
            genai.ContinuousBatchingPipeline(
                link, tokenizer, genai.SchedulerConfig(), "CPU", enable_save_ov_model=True
            )
        except (RuntimeError, LookupError):
            return
        model = ov.Core().read_model(scratch / MODEL_FILE, config={"ENABLE_MMAP": False})
        for node in model.get_ops():
            if node.get_type_name() == "MatMul":
                _widen_groups(node)
        if is_hunyuan:
            hunyuan.scale_queries(model, query_factors)
            gguf_tokenizer.save(reader, folder)
        ov.save_model(model, folder / MODEL_FILE, compress_to_fp16=False)
        for path in scratch.glob("*tokenizer*"):
            path.rename(folder / path.name)


def _constants(node: ov.Node) -> list[ov.Node]:
    """The constants that a node is computed from, in input order."""
    if node.get_type_name() == "Constant":
        return [node]
    return [found for value in node.input_values() for found in _constants(value.get_node())]


def _widen_groups(matmul: ov.Node) -> None:
    """Round 8-bit weights again, to GROUP_SIZE weights a scale. Other weights stay as they are."""
    weights = matmul.input_value(1)
    if weights.get_partial_shape().is_dynamic:
        return
    parts = _constants(weights.get_node())
    rows, columns = weights.get_shape()[-2:]
    if len(parts) != 4 or parts[0].get_element_type() != ov.Type.u8 or columns % GROUP_SIZE:
        return
    steps, zero, scale = (part.data for part in parts[:3])
    exact = ((steps.astype(np.float32) - zero) * scale).reshape(rows, -1, GROUP_SIZE)
    scale = np.maximum(np.abs(exact).max(-1, keepdims=True) / 127, 1e-7).astype(np.float16)
    steps = np.rint(exact / scale).clip(-127, 127).astype(np.int16) + 128
    centred = ops.subtract(
        ops.convert(ops.constant(steps.astype(np.uint8)), "f16"),
        ops.convert(ops.constant(np.full(scale.shape, 128, np.uint8)), "f16"),
    )
    widened = ops.reshape(ops.multiply(centred, ops.constant(scale)), [rows, columns], False)
    matmul.input(1).replace_source_output(ops.convert(widened, "f32").output(0))
