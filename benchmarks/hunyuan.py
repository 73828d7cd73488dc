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

from llama_cpp import Llama

from termwise.engines import selection
from termwise.engines.base import Prompt, Request
from termwise.engines.models import catalogue, library
from tiny_models import write_model

SIZES = {
    "model_type": "hunyuan_v1_dense",
    "vocab_size": 120_818,
    "hidden_size": 2048,
    "intermediate_size": 6144,
    "num_hidden_layers": 32,
    "num_attention_heads": 16,
    "num_key_value_heads": 4,
    "head_dim": 128,
}
# Random weights never end an answer, so each request is a segment's worth of tokens.
PROMPT_WORDS, ANSWER_TOKENS = 64, 24


def text() -> str:
    """Each word is a token."""
    return " ".join(random.choices(["the", "pump", "valve", "open", "and"], k=PROMPT_WORDS))


async def on_openvino(folder: Path, count: int) -> tuple[float, float]:
    def request() -> Request:
        return Request(Prompt(text(), is_chat=True), ANSWER_TOKENS)

    engine = await (await selection.select(str(folder), "openvino")).start()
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
    model = str(write_model(Path(sys.argv[1]), "{{ messages[0].content }}", **SIZES))
    try:
        alone, batched = asyncio.run(on_openvino(Path(model), 48))
        peer = on_llama_cpp(selection.pull(model, "llamacpp")[1], 5)
    finally:
        library.remove(catalogue.find(model))
    print(f"s a request: llama.cpp {peer:.2f}; OpenVINO {alone:.2f} alone, {batched:.2f} batched")
