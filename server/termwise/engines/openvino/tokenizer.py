"""The tokenizer and the chat template of an exported model."""

import json
from pathlib import Path

import tokenizers

from termwise.engines import chat

TOKENIZER_FILE, SETTINGS_FILE = "tokenizer.json", "chat.json"


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        settings = json.loads((folder / SETTINGS_FILE).read_bytes())
        self.chat = chat.renderer(settings["template"], settings["names"])
        self.stops: set[int] = set(settings["stops"])

    def encode(self, text: str, with_start: bool) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=with_start).ids)

    def decode(self, each: list[list[int]]) -> list[str]:
        return list(map(self._tokenizer.decode, each))
