import io
import shutil

import gguf
import pytest
import sentencepiece

from termwise.base.errors import EngineError, InputError, NotFoundError
from termwise.engines import selection
from termwise.engines.base import Prompt, Request
from termwise.engines.models import catalogue, library
from tiny_models import write_model, write_weights

pytestmark = pytest.mark.usefixtures("own_models")


@pytest.fixture
def tiny_model(tmp_path):
    """With a SentencePiece tokenizer, like EuroLLM's."""
    folder = write_weights(tmp_path / "tiny", bos_token_id=1, eos_token_id=2)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["close the valve and open the pump"] * 9),
        model_writer=(tokenizer := io.BytesIO()),
        model_type="bpe",
        vocab_size=290,
        byte_fallback=True,
        minloglevel=2,
    )
    (folder / "tokenizer.model").write_bytes(tokenizer.getvalue())
    return folder


async def scores(chosen, text=" and ö pen"):
    engine = await chosen.start()
    try:
        tokens = await engine.score(Request(Prompt("close the valve"), 1), text)
        return engine.name, [token.log_probability for token in tokens]
    finally:
        await engine.close()


def kept(name):
    folder = library.folder(catalogue.find(name))
    return {path.name for path in folder.iterdir() if path.is_dir()} - {"notes"}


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
    assert len(gguf.GGUFReader(library.gguf_file(model)).tensors) == 11
    library.remove(model)
    assert (tiny_model / "model.safetensors").exists() and not library.folder(model).exists()


async def test_a_sentencepiece_model_scores_alike_in_each_form(tiny_model):
    file = library.gguf_file(catalogue.find(str(tiny_model)))
    ways = ((tiny_model, "openvino"), (file, "openvino"), (file, "llamacpp"))
    direct, from_gguf, theirs = [
        (await scores(await selection.select(str(path), engine)))[1] for path, engine in ways
    ]
    assert direct == pytest.approx(from_gguf, abs=0.1)
    # llama.cpp leaves out the first byte of "ö"
    assert direct[:2] + direct[-2:] == pytest.approx(theirs[:2] + theirs[-2:], abs=0.1)


@pytest.mark.parametrize("kind", ["F16", "Q4_0"])
async def test_a_gguf_file_of_another_precision_scores_alike_on_both_engines(tmp_path, kind):
    eight_bit = library.gguf_file(catalogue.find(str(write_model(tmp_path / "tiny"))))
    reader, kind = gguf.GGUFReader(eight_bit), gguf.GGMLQuantizationType[kind]
    writer = gguf.GGUFWriter(file := tmp_path / "other.gguf", "llama")
    for name, field in reader.fields.items():
        if name.startswith(("llama.", "tokenizer.")):
            writer.add_key_value(name, field.contents(), *field.types[:2])
    for tensor in reader.tensors:
        values = gguf.dequantize(tensor.data, tensor.tensor_type)
        own = kind if values.ndim == 2 else tensor.tensor_type
        writer.add_tensor(tensor.name, gguf.quantize(values, own), raw_dtype=own)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    ours, theirs = [
        (await scores(await selection.select(str(file), engine), " and open the pump"))[1]
        for engine in ("openvino", "llamacpp")
    ]
    assert ours == pytest.approx(theirs, abs=0.1)


@pytest.mark.parametrize(("engine", "form"), [("auto", "openvino"), ("llamacpp", "gguf")])
async def test_one_copy_is_kept_and_not_downloaded_again(hub, engine, form):
    first, second = [await selection.select("owner/tiny", engine) for _ in range(2)]
    assert kept("owner/tiny") == {form} and hub.downloads == ["owner/tiny"]
    assert (first.fingerprint, first.folder) == (second.fingerprint, second.folder)
    assert first.folder.is_dir()


async def test_the_fingerprint_follows_the_weights_and_not_the_name(hub):
    async def pulled_anew(seed):
        hub.settings = {"seed": seed}
        chosen = await selection.select("owner/tiny", None)
        library.remove(chosen.model)
        return chosen.fingerprint

    assert await pulled_anew(1) == await pulled_anew(1) != await pulled_anew(2)


async def test_the_first_releases_cache_works_without_a_download(hub, tiny_model):
    folder = library.folder(catalogue.find("smollm2-1.7b"))
    shutil.copytree(library.gguf_file(catalogue.find(str(tiny_model))).parent, folder / "gguf")
    (folder / "openvino-2026.4.1.0").mkdir()  # as its failed export left it
    for asked, expected in (("auto", "openvino"), ("llamacpp", "llamacpp")):
        assert (await scores(await selection.select("smollm2-1.7b", asked)))[0] == expected
    assert kept("smollm2-1.7b") == {"gguf", "openvino"} and not hub.downloads


async def test_a_failed_export_is_explained_and_tried_again(tiny_model, monkeypatch):
    def full(*_, **__):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("openvino.save_model", full)
        with pytest.raises(InputError, match="for OpenVINO: No space left"):
            await selection.select(str(tiny_model), "openvino")
        slow = await selection.select(str(tiny_model), None)
    assert "No space left on device; the slower engine" in slow.notice
    assert (await scores(slow))[0] == "llamacpp"
    fast = await selection.select(str(tiny_model), None)
    assert (fast.notice, (await scores(fast))[0]) == ("", "openvino")


async def test_an_engine_that_does_not_start_is_replaced_aloud(tiny_model, monkeypatch, caplog):
    monkeypatch.setenv("TERMWISE_OPENVINO_DEVICE", "ABSENT")
    with pytest.raises(EngineError, match="try --engine llamacpp"):
        await (await selection.select(str(tiny_model), None)).start()
    selection.pull(str(tiny_model), "llamacpp")
    assert (await scores(await selection.select(str(tiny_model), None)))[0] == "llamacpp"
    assert "the openvino engine failed" in caplog.text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model_type": "gemma3"}, "its architecture, gemma3, is none of llama"),
        ({"rope_scaling": {"rope_type": "yarn"}}, "its rotary scaling, yarn"),
        ({"use_sliding_window": True}, "its setting use_sliding_window"),
    ],
)
async def test_what_would_be_computed_wrongly_is_refused(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        await selection.select(str(write_model(tmp_path / "odd", **settings)), None)


async def test_a_file_that_is_no_model_is_named(write):
    with pytest.raises(InputError, match="not a GGUF model file"):
        await selection.select(str(write("m.gguf", "text")), None)
    chosen = await selection.select(str(write("m.gguf", b"GGUF" + bytes(40))), None)
    with pytest.raises(EngineError, match=r"m\.gguf is damaged"):
        await chosen.start()
