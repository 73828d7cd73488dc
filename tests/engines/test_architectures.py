"""Each architecture, with random weights, on both engines against transformers."""

import shutil

import numpy as np
import pytest

from termwise.engines import selection
from termwise.engines.base import Prompt, Request
from termwise.engines.models import catalogue, library
from tiny_models import write_tokenizer

pytestmark = pytest.mark.torch

SIZES = {
    "vocab_size": 512,
    "hidden_size": 256,
    "intermediate_size": 384,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.06,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": None,
}
LLAMA_3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
FAMILIES = {
    "llama": {
        "num_key_value_heads": 4,
        "rope_parameters": {"rope_type": "linear", "rope_theta": 500.0, "factor": 4.0},
    },
    "llama, with Llama 3's rotation": {
        "rope_parameters": LLAMA_3
        | {"rope_type": "llama3", "rope_theta": 500.0, "original_max_position_embeddings": 32}
    },
    "granite": {
        "embedding_multiplier": 3.0,
        "residual_multiplier": 0.4,
        "attention_multiplier": 0.25,
        "logits_scaling": 0.5,
        "tie_word_embeddings": True,
    },
    "smollm3": {"tie_word_embeddings": True, "num_hidden_layers": 8, "rope_theta": 100.0},
    "qwen2": {},
    "qwen3": {"head_dim": 128},
    "hunyuan_v1_dense": {
        "head_dim": 128,
        "tie_word_embeddings": True,
        "rope_parameters": {"rope_type": "dynamic", "rope_theta": 1e4, "alpha": 1e3, "factor": 1.0},
    },
}
PROMPT, TEXT = "Close it.", " The pump moves 120 litres of warm water, and the valve stops it." * 2


@pytest.fixture(scope="module", params=FAMILIES)
def reference(request, tmp_path_factory):
    """A model's folder, and transformers' scores for the text."""
    import torch  # noqa: PLC0415
    import transformers  # noqa: PLC0415

    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        request.param.partition(",")[0], **SIZES | FAMILIES[request.param]
    )
    model = transformers.AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for name, weights in model.named_parameters():
        if weights.ndim == 1:  # ones and zeros would hide a norm or a bias in the wrong place
            weights.data = torch.rand_like(weights) * 1.6 + (0.2 if "norm" in name else -0.8)
    model.save_pretrained(folder := tmp_path_factory.mktemp("model"))
    tokenizer = write_tokenizer(folder)
    tokens = torch.tensor([tokenizer.encode(PROMPT + TEXT).ids])
    scores = model(tokens).logits[0, :-1].log_softmax(-1).gather(1, tokens[0, 1:, None])
    return folder, scores[len(tokenizer.encode(PROMPT).ids) - 1 :, 0].numpy()


@pytest.mark.parametrize("way", ["openvino", "llamacpp", "openvino, from GGUF"])
async def test_the_scores_are_those_of_transformers(reference, way, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "root", lambda: tmp_path / "models")
    path, expected = reference
    if "GGUF" in way:
        path = shutil.copy(library.gguf_file(catalogue.find(str(path))), tmp_path)
    engine = await (await selection.select(str(path), way.partition(",")[0])).start()
    try:
        tokens = await engine.score(Request(Prompt(PROMPT), 1), TEXT)
        scores = [token.log_probability for token in tokens]
    finally:
        await engine.close()
    error = np.abs(expected - scores).mean() / expected.std()
    print(f"{len(scores)} tokens, mean error {error:.3f} of the spread")
    assert error < 0.08
