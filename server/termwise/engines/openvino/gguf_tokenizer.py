"""A GGUF file's tokenizer and chat template, for the models whose rules OpenVINO does not know."""

import json
from pathlib import Path
from typing import Any

import gguf
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, pre_tokenizers

_TOKENIZER, _SETTINGS = "own_tokenizer.json", "own_settings.json"
# How text is cut before merging. A GGUF file only names its rules.
_SPLITS = {
    "hunyuan-dense": (
        r"\p{N}{1,3}",
        "[\u4e00-\u9fa5\u3040-\u30ff]+",
        r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"
        r"| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
    "hunyuan": (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    ),
}


def _field(reader: gguf.GGUFReader, name: str) -> Any:
    field = reader.fields.get(f"tokenizer.{name}")
    return field.contents() if field else None


def knows(reader: gguf.GGUFReader) -> bool:
    return _field(reader, "ggml.pre") in _SPLITS


def save(reader: gguf.GGUFReader, folder: Path) -> None:
    tokens, kinds = _field(reader, "ggml.tokens"), _field(reader, "ggml.token_type")
    merges = [tuple(merge.split(" ")) for merge in _field(reader, "ggml.merges")]
    tokenizer = Tokenizer(models.BPE({token: n for n, token in enumerate(tokens)}, merges))
    splits = (Regex(pattern) for pattern in _SPLITS[_field(reader, "ggml.pre")])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            *(pre_tokenizers.Split(pattern, "isolated") for pattern in splits),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_tokens(
        [
            AddedToken(token, special=kind == gguf.TokenType.CONTROL, normalized=False)
            for token, kind in zip(tokens, kinds, strict=True)
            if kind in (gguf.TokenType.CONTROL, gguf.TokenType.USER_DEFINED)
        ]
    )
    tokenizer.save(str(folder / _TOKENIZER))
    ids = {name: _field(reader, f"ggml.{name}_token_id") for name in ("bos", "eos", "eot")}
    settings = {
        "template": _field(reader, "chat_template") or "",
        "names": {f"{name}_token": tokens[id_] for name, id_ in ids.items() if id_ is not None},
        "start": [ids["bos"]] if _field(reader, "ggml.add_bos_token") else [],
        "stops": [ids[name] for name in ("eos", "eot") if ids[name] is not None],
    }
    (folder / _SETTINGS).write_text(json.dumps(settings))


def is_in(folder: Path) -> bool:
    return (folder / _SETTINGS).exists()


class GgufTokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._settings = json.loads((folder / _SETTINGS).read_text())
        templates = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = templates.from_string(self._settings["template"])
        self.stops: set[int] = set(self._settings["stops"])

    def chat(self, messages: list[dict[str, str]]) -> str:
        names = self._settings["names"]
        return self._template.render(messages=messages, add_generation_prompt=True, **names)

    def encode(self, text: str, with_start: bool) -> list[int]:
        return [*self._settings["start"] * with_start, *self._tokenizer.encode(text).ids]

    def decode(self, each: list[list[int]]) -> list[str]:
        return list(map(self._tokenizer.decode, each))
