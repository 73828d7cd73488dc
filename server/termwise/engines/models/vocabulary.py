"""A model's tokenizer and chat template, alike from a hub folder and from GGUF."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gguf
from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    pre_tokenizers,
    processors,
)

from termwise.engines.models.architecture import UnsupportedError
from termwise.engines.models.weights import gguf_field

_GPT_2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_QWEN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_HUNYUAN = (
    r"\p{N}{1,3}",
    "[\u4e00-\u9fa5\u3040-\u30ff]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"
    r"| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
)
# How text is cut before merging. A GGUF file only names its rules.
_SPLITS: dict[str, tuple[str, ...]] = {
    name: patterns
    for names, patterns in {
        "gpt-2 olmo": (_GPT_2,),
        "smollm refact starcoder": (r"\p{N}", _GPT_2),
        "qwen2 hunyuan deepseek-r1-qwen": (_QWEN,),
        "llama-bpe llama3 falcon3 smaug-bpe": (_QWEN.replace(r"|\p{N}|", r"|\p{N}{1,3}|"),),
        "hunyuan-dense": _HUNYUAN,
        "default": (r"[\p{P}$+<=>^~|]+", _GPT_2, r"\p{N}+", "[0-9]{3}"),
    }.items()
    for name in names.split()
}
_LIKE_LLAMA_3 = ("llama-bpe", "llama3", "falcon3")
"""With these, a text has a first token, and a word that is a token is not cut."""
_TELLS_SPLITS_APART = "It'S 12345 km.\n\n  (a-b)  7 x²  阀门バルブ1a $x\t#tag, e\u0301!"
# A GGUF file has room for two tokens that end an answer, and some models have more.
_ENDS = ("<|im_end|>", "<|eot_id|>", "<|end_of_text|>", "<|endoftext|>")
_WHOLE = (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)


class Vocabulary(NamedTuple):
    tokenizer: Tokenizer
    template: str
    names: dict[str, str]
    """The tokens that the template may use, such as `bos_token`."""
    stops: list[int]


def _settings(folder: Path, name: str) -> dict[str, Any]:
    path = folder / f"{name}.json"
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _present(ids: list[int | None]) -> list[int]:
    return sorted({id_ for id_ in ids if id_ is not None})


def from_folder(folder: Path) -> Vocabulary:
    settings, config = _settings(folder, "tokenizer_config"), _settings(folder, "config")
    if (folder / "tokenizer.json").exists():
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
    else:
        pieces, scores, kinds = zip(*gguf.SentencePieceVocab(folder).all_tokens(), strict=True)
        tokens = [piece.decode() for piece in pieces]
        start = config.get("bos_token_id") if settings.get("add_bos_token", True) else None
        tokenizer = _completed(_sentencepiece(tokens, scores, True), tokens, kinds, start)
    names = {
        key: value["content"] if isinstance(value, dict) else value
        for key, value in (_settings(folder, "special_tokens_map") | settings).items()
        if key.endswith("_token") and isinstance(value, dict | str)
    }
    template = settings.get("chat_template") or ""
    if (folder / "chat_template.jinja").exists():
        template = (folder / "chat_template.jinja").read_text("utf-8")
    elif isinstance(template, list):
        template = next(one["template"] for one in template if one["name"] == "default")
    stops = [tokenizer.token_to_id(names.get("eos_token", ""))]
    for source in (config, _settings(folder, "generation_config")):
        stops += ids if isinstance(ids := source.get("eos_token_id"), list) else [ids]
    return Vocabulary(tokenizer, template, names, _present(stops))


def from_gguf(reader: gguf.GGUFReader) -> Vocabulary:
    def field(name: str, default: Any = None) -> Any:
        return gguf_field(reader, f"tokenizer.ggml.{name}", default)

    tokens, kind, rules = field("tokens"), field("model"), field("pre", "default")
    if kind == "llama":
        tokenizer = _sentencepiece(tokens, field("scores"), field("add_space_prefix", True))
    elif kind == "gpt2" and rules in _SPLITS:
        tokenizer = _byte_pairs(tokens, field("merges"), rules)
    else:
        raise UnsupportedError(f"its tokenizer, {kind} with the rules {rules}, is not supported")
    usual = {"bos": 1, "eos": 2} if kind == "llama" else {}
    ids = {name: field(f"{name}_token_id", usual.get(name)) for name in ("bos", "eos", "eot")}
    has_start = field("add_bos_token", kind == "llama" or rules in _LIKE_LLAMA_3)
    stops = [ids["eos"], ids["eot"], *map(tokenizer.token_to_id, _ENDS)]
    return Vocabulary(
        _completed(tokenizer, tokens, field("token_type"), ids["bos"] if has_start else None),
        gguf_field(reader, "tokenizer.chat_template", ""),
        {f"{name}_token": tokens[id_] for name, id_ in ids.items() if id_ is not None},
        _present(stops),
    )


def _splitter(rules: str) -> pre_tokenizers.PreTokenizer:
    splits = (pre_tokenizers.Split(Regex(pattern), "isolated") for pattern in _SPLITS[rules])
    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    return pre_tokenizers.Sequence([*splits, as_bytes])


def rules_of(tokenizer: Tokenizer) -> str:
    """GGUF's name for the way that a tokenizer cuts text."""
    own = tokenizer.pre_tokenizer and tokenizer.pre_tokenizer.pre_tokenize_str(_TELLS_SPLITS_APART)
    for rules in _SPLITS:
        if _splitter(rules).pre_tokenize_str(_TELLS_SPLITS_APART) == own:
            return rules
    raise UnsupportedError("its tokenizer is not supported")


def _byte_pairs(tokens: list[str], merges: list[str], rules: str) -> Tokenizer:
    ids = {token: number for number, token in enumerate(tokens)}
    pairs = [(first, second) for first, second in (merge.split(" ") for merge in merges)]
    tokenizer = Tokenizer(models.BPE(ids, pairs, ignore_merges=rules in _LIKE_LLAMA_3))
    tokenizer.pre_tokenizer = _splitter(rules)
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _sentencepiece(tokens: list[str], scores: Sequence[float], adds_space: bool) -> Tokenizer:
    """It lists no merges: any two pieces join if they make a piece, the best scored first."""
    ids = {token: number for number, token in enumerate(tokens)}
    merges = [
        (token[:cut], token[cut:])
        for token in sorted(ids, key=lambda token: -scores[ids[token]])
        for cut in range(1, len(token))
        if token[:cut] in ids and token[cut:] in ids
    ]
    tokenizer = Tokenizer(models.BPE(ids, merges, byte_fallback=True))
    scheme = "always" if adds_space else "never"
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=scheme, split=False)
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback()])
    return tokenizer


def _completed(
    tokenizer: Tokenizer, tokens: list[str], kinds: Sequence[int], start: int | None
) -> Tokenizer:
    """With the tokens that are never cut, and the one that starts a text."""
    tokenizer.add_tokens(
        [
            AddedToken(token, special=kind == gguf.TokenType.CONTROL, normalized=False)
            for token, kind in zip(tokens, kinds, strict=True)
            if kind in _WHOLE
        ]
    )
    if start is not None:
        tokenizer.post_processor = processors.TemplateProcessing(
            single="start $A", special_tokens=[("start", start)]
        )
    return tokenizer
