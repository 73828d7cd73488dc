"""The speed of Hy-MT's architecture, with random weights in the sizes of Hunyuan-1.8B.

pip install llama-cpp-python
PYTHONPATH=tests python benchmarks/hunyuan.py SCRATCH_FOLDER
"""

import asyncio
import os
import random
import sys
import time
from pathlib import Path

import numpy as np
from llama_cpp import Llama

import hunyuan_model
from termwise.engines.base import Prompt, Request
from termwise.engines.openvino.engine import OpenVinoEngine

WIDTH, INNER, HEAD = 2048, 6144, 128
SIZES = {
    "vocab_size": 120_818,
    "hidden_size": WIDTH,
    "intermediate_size": INNER,
    "num_hidden_layers": 32,
    "num_attention_heads": 16,
    "num_key_value_heads": 4,
    "head_dim": HEAD,
}
LAYER = {
    "self_attn.q_proj": (WIDTH, WIDTH),
    "self_attn.k_proj": (4 * HEAD, WIDTH),
    "self_attn.v_proj": (4 * HEAD, WIDTH),
    "self_attn.o_proj": (WIDTH, WIDTH),
    "self_attn.query_layernorm": (HEAD,),
    "self_attn.key_layernorm": (HEAD,),
    "mlp.gate_proj": (INNER, WIDTH),
    "mlp.up_proj": (INNER, WIDTH),
    "mlp.down_proj": (WIDTH, INNER),
    "input_layernorm": (WIDTH,),
    "post_attention_layernorm": (WIDTH,),
}
# Random weights never end an answer, so each request is a segment's worth of tokens.
PROMPT_WORDS, ANSWER_TOKENS = 64, 24


def tensors():
    chance = np.random.default_rng(0)
    shapes = {"embed_tokens": (SIZES["vocab_size"], WIDTH), "norm": (WIDTH,)}
    shapes |= {f"layers.{n}.{name}": own for n in range(32) for name, own in LAYER.items()}
    for name, shape in shapes.items():
        values = chance.random(shape, np.float32) - 0.5
        yield f"model.{name}.weight", values + 1 if len(shape) == 1 else values / 16


def text() -> str:
    return " ".join(
        random.choices(["the", "pump", "valve", "open", "water", "and"], k=PROMPT_WORDS)
    )


async def on_openvino(file: Path, count: int) -> tuple[float, float]:
    def request() -> Request:
        return Request(Prompt(text(), is_chat=True), ANSWER_TOKENS)

    engine = await OpenVinoEngine.start(file, file.with_name("openvino"))
    answered = []
    await engine.complete(request())
    engine.on_tokens = lambda _, answer: answered.append(answer)
    start = time.perf_counter()
    for _ in range(3):
        await engine.complete(request())
    middle = time.perf_counter()
    await asyncio.gather(*(engine.complete(request()) for _ in range(count)))
    end = time.perf_counter()
    await engine.close()
    assert set(answered) == {ANSWER_TOKENS}
    return (middle - start) / 3, (end - middle) / count


def on_llama_cpp(file: Path, count: int) -> float:
    threads = len(os.sched_getaffinity(0))
    model = Llama(str(file), n_threads=threads, n_threads_batch=threads, verbose=False)
    model(text(), max_tokens=1)
    start = time.perf_counter()
    for _ in range(count):
        reply = model(text(), max_tokens=ANSWER_TOKENS, temperature=0)
        assert reply["usage"]["completion_tokens"] >= ANSWER_TOKENS
    return (time.perf_counter() - start) / count


if __name__ == "__main__":
    if not (path := Path(sys.argv[1], "model.gguf")).exists():
        hunyuan_model.write(path, SIZES, tensors())
    alone, batched = asyncio.run(on_openvino(path, 48))
    peer = on_llama_cpp(path, 5)
    print(f"s a request: llama.cpp {peer:.2f}; OpenVINO {alone:.2f} alone, {batched:.2f} batched")
