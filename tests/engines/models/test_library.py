import asyncio
import io
import json

import gguf
import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import save_file

from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.engines import selection
from termwise.engines.base import Prompt, Request
from termwise.engines.models import catalogue, library


@pytest.fixture(autouse=True)
def own_models(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "root", lambda: tmp_path / "models")


@pytest.fixture
def tiny_model(tmp_path):
    """A Llama with random weights and a SentencePiece tokenizer, like EuroLLM's."""
    folder, width, tokenizer = tmp_path / "tiny", 128, io.BytesIO()
    folder.mkdir()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["close the valve and open the pump"] * 9),
        model_writer=tokenizer,
        model_type="bpe",
        vocab_size=290,
        byte_fallback=True,
        minloglevel=2,
    )
    (folder / "tokenizer.model").write_bytes(tokenizer.getvalue())
    config = {"model_type": "llama", "hidden_size": width, "intermediate_size": width}
    config |= {"num_attention_heads": 2, "num_hidden_layers": 1, "rms_norm_eps": 1e-5}
    config |= {"vocab_size": 320, "max_position_embeddings": 8192}
    (folder / "config.json").write_text(json.dumps(config | {"bos_token_id": 1, "eos_token_id": 2}))
    shapes = {"model.embed_tokens": (320, width), "lm_head": (320, width), "model.norm": (width,)}
    for name in ("input_layernorm", "post_attention_layernorm"):
        shapes[f"model.layers.0.{name}"] = (width,)
    for name in (*(f"self_attn.{x}" for x in "qkvo"), "mlp.up", "mlp.gate", "mlp.down"):
        shapes[f"model.layers.0.{name}_proj"] = (width, width)
    chance = np.random.default_rng(1)
    weights = {
        f"{name}.weight": np.float32(len(shape) == 1) + chance.normal(0, 0.1, shape).astype("f4")
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    return folder


def test_what_a_model_argument_names(tmp_path):
    assert catalogue.find("HuggingFaceTB/SmolLM2-135M-Instruct").name == "smollm2-135m"
    assert catalogue.find("owner/name:q8.gguf").file == "q8.gguf"
    (tmp_path / "Hy-MT3-7B-Q8_0.gguf").touch()
    assert catalogue.find(str(tmp_path / "Hy-MT3-7B-Q8_0.gguf")).prompt_style == "hy-mt"
    for missing in ("nonsense", "models/absent.gguf", "/absent/folder"):
        with pytest.raises(NotFoundError, match="no such file"):
            catalogue.find(missing)


def test_an_interrupted_conversion_leaves_no_model_and_is_redone(tiny_model, monkeypatch):
    def interrupted(names):
        yield names[0]
        raise KeyboardInterrupt

    model = catalogue.find(str(tiny_model))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(library, "_with_progress_bar", interrupted)
        library.gguf_file(model)
    assert not list(library.folder(model).rglob("*.gguf"))
    leftover = library.folder(model) / "gguf.partial"  # as after kill -9
    leftover.mkdir()
    (leftover / "model-q8_0.gguf").write_bytes(b"GGUF, half")
    assert len(gguf.GGUFReader(library.gguf_file(model)).tensors) == 12
    library.remove(model)
    assert (tiny_model / "model.safetensors").exists() and not library.folder(model).exists()


async def test_a_converted_sentencepiece_model_scores_alike_on_both_engines(tiny_model):
    scores = []
    for name in ("auto", "llamacpp"):
        engine = await (await selection.select(str(tiny_model), name)).start()
        scores.append(await engine.score(Request(Prompt("close the valve"), 1), " and open"))
        await engine.close()
    assert scores[0] == pytest.approx(scores[1], abs=0.3)


async def test_a_file_that_is_no_model_is_named(write):
    with pytest.raises(InputError, match="not a GGUF model file"):
        await selection.select(str(write("m.gguf", "text")), None)
    chosen = await selection.select(str(write("m.gguf", b"GGUF" + bytes(40))), None)
    with pytest.raises(EngineError, match=r"m\.gguf is damaged"):
        await chosen.start()


def test_the_stand_in_is_announced_and_remembered_until_a_pull(monkeypatch, tmp_path):
    tried = []

    def fetch(model):
        tried.append(model.name)
        library.root().mkdir(exist_ok=True)
        if model.role == "cpu":
            raise library.DownloadError("no network")
        return tmp_path / "model.gguf"

    def default():
        return asyncio.run(selection.select(None, "llamacpp"))

    monkeypatch.setattr(library, "gguf_file", fetch)
    assert "smollm2-1.7b stands in" in default().notice
    assert default().notice and tried.count("hy-mt3-1.8b") == 1
    with pytest.raises(NotFoundError):
        selection.pull(None, "llamacpp")
    assert default().notice and tried.count("hy-mt3-1.8b") == 3
    with pytest.raises(NotFoundError):
        asyncio.run(selection.select("hy-mt3-1.8b", "llamacpp"))
