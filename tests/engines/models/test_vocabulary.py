import gguf
import pytest
from tokenizers import pre_tokenizers

from termwise.engines.llamacpp import LlamaCppEngine
from termwise.engines.models import convert, vocabulary
from termwise.engines.models.architecture import UnsupportedError
from tiny_models import write_model, write_tokenizer

TEXTS = [
    "Close the valve's 1200 bolts, 120120.\n\n  (see §4.2)",
    "请关闭阀门。バルブ 7 клапан #the",
    "<|im_end|>a",
]


@pytest.mark.parametrize(
    "rules", ["gpt-2", "smollm", "qwen2", "llama-bpe", "hunyuan-dense", "hunyuan", "default"]
)
async def test_text_is_cut_into_the_tokens_that_llama_cpp_makes(tmp_path, monkeypatch, rules):
    monkeypatch.setattr(vocabulary, "rules_of", lambda _: rules)
    convert.convert(write_model(tmp_path / "tiny"), file := tmp_path / "model.gguf")
    tokenizer = vocabulary.from_gguf(gguf.GGUFReader(file)).tokenizer
    engine = await LlamaCppEngine.start(file)
    try:
        for text in TEXTS:
            expected = (await engine._post("/tokenize", content=text, add_special=True))["tokens"]
            assert tokenizer.encode(text).ids == expected
    finally:
        await engine.close()
    assert tokenizer.decode(tokenizer.encode(TEXTS[1]).ids) == TEXTS[1]


def test_the_rules_are_known_by_what_they_do(tmp_path):
    tokenizer = write_tokenizer(tmp_path)
    assert vocabulary.rules_of(tokenizer) == "gpt-2"
    digits = pre_tokenizers.Digits(individual_digits=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([digits, tokenizer.pre_tokenizer])
    assert vocabulary.rules_of(tokenizer) == "smollm"
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    with pytest.raises(UnsupportedError):
        vocabulary.rules_of(tokenizer)
