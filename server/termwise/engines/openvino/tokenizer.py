"""The tokenizer and the chat template of an exported model."""

import json
from pathlib import Path

import tokenizers

from termwise.engines import chat, thinking
from termwise.engines.base import token_texts

TOKENIZER_FILE, SETTINGS_FILE = "tokenizer.json", "chat.json"


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        settings = json.loads((folder / SETTINGS_FILE).read_bytes())
        self.chat = chat.renderer(settings["template"], settings["names"])
        self.stops: set[int] = set(settings["stops"])
        self._unseen = {
            id_
            for id_, token in self._tokenizer.get_added_tokens_decoder().items()
            if token.special and token.content not in (thinking.OPEN, thinking.CLOSE)
        }

    def encode(self, text: str, with_start: bool) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=with_start).ids)

    def decode(self, each: list[list[int]]) -> list[str]:
        seen = ([id_ for id_ in ids if id_ not in self._unseen] for ids in each)
        return [self._tokenizer.decode(ids, skip_special_tokens=False) for ids in seen]

    def texts(self, ids: list[int], count: int) -> list[str]:
        return token_texts(lambda some: self.decode([some])[0], ids, len(ids) - count)
