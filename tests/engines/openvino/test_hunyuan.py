"""Hy-MT's architecture on OpenVINO, against transformers; its tokenizer, against llama.cpp."""

import gguf
import numpy as np
import pytest

import hunyuan_model
from termwise.engines.base import Prompt, Request
from termwise.engines.llamacpp import LlamaCppEngine
from termwise.engines.openvino import gguf_tokenizer
from termwise.engines.openvino.engine import OpenVinoEngine

pytestmark = pytest.mark.torch

SIZES = {
    "vocab_size": 49152,
    "hidden_size": 256,
    "intermediate_size": 512,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 128,
}
TEXTS = [
    "Close the valve's 12345 bolts.\n\n  (see §4.2)",
    "请关闭阀门。バルブ 7 клапан #tag",
    "<|im_end|>a",
]


@pytest.fixture(scope="module")
def reference():
    import torch  # noqa: PLC0415
    import transformers  # noqa: PLC0415

    torch.manual_seed(0)
    rotation = {"rope_type": "dynamic", "rope_theta": 10_000.0, "alpha": 1000.0, "factor": 1.0}
    settings = {"rope_parameters": rotation, "tie_word_embeddings": True, "initializer_range": 0.1}
    model = transformers.HunYuanDenseV1ForCausalLM(
        transformers.HunYuanDenseV1Config(**SIZES, **settings)
    )
    for name, weights in model.named_parameters():
        if "norm" in name:  # with weights of one, the architecture would be Qwen3's
            weights.data = torch.rand_like(weights) * 1.6 + 0.2
    return model.eval().requires_grad_(False)


def written(reference, path, **more):
    hunyuan_model.write(
        path, SIZES, ((n, w.numpy()) for n, w in reference.named_parameters()), **more
    )
    return path


@pytest.mark.parametrize("kind", ["Q8_0", "F16"])
async def test_openvino_computes_what_transformers_does(reference, tmp_path, kind):
    import torch  # noqa: PLC0415

    file = written(reference, tmp_path / "model.gguf", kind=gguf.GGMLQuantizationType[kind])
    engine = await OpenVinoEngine.start(file, tmp_path / "openvino")
    try:
        text = " the pump moves warm water through the long pipe, and the valve stops it." * 4
        request = Request(Prompt("Translate.", is_chat=True), 12)
        scores, answer = await engine.score(request, text), await engine.complete(request)
    finally:
        await engine.close()
    tokenizer = gguf_tokenizer.GgufTokenizer(tmp_path / "openvino")
    prompt = tokenizer.chat(request.prompt.messages())
    assert prompt == "<|im_start|>Translate.<|im_end|><|im_start|>"
    tokens = torch.tensor([tokenizer.encode(prompt + text, False)])
    expected = reference(tokens).logits[0, :-1].log_softmax(-1).gather(1, tokens[0, 1:, None])
    expected = expected[-len(scores) :, 0].numpy()
    print(f"mean error {np.abs(expected - scores).mean():.3f}, spread {expected.std():.3f}")
    assert len(scores) > 50 and np.corrcoef(expected, scores)[0, 1] > 0.99
    assert np.abs(expected - scores).mean() < 0.15 * expected.std() and answer.text


@pytest.mark.parametrize("rules", ["hunyuan-dense", "hunyuan"])
async def test_text_is_cut_into_the_tokens_that_llama_cpp_makes(reference, tmp_path, rules):
    file = written(reference, tmp_path / "model.gguf", rules=rules)
    gguf_tokenizer.save(gguf.GGUFReader(file), tmp_path)
    tokenizer, engine = gguf_tokenizer.GgufTokenizer(tmp_path), await LlamaCppEngine.start(file)
    try:
        for text in TEXTS:
            expected = (await engine._post("/tokenize", content=text, add_special=True))["tokens"]
            assert tokenizer.encode(text, with_start=True) == expected
    finally:
        await engine.close()
    assert tokenizer.decode([tokenizer.encode(TEXTS[1], False)]) == [TEXTS[1]]
