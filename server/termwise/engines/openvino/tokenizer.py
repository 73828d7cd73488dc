"""OpenVINO's own tokenizer, with the methods of `GgufTokenizer`."""

import openvino_genai as genai


class OpenVinoTokenizer:
    def __init__(self, tokenizer: genai.Tokenizer) -> None:
        self.stops = {tokenizer.get_eos_token_id()}
        self._tokenizer = tokenizer

    def chat(self, messages: list[dict[str, str]]) -> str:
        return str(self._tokenizer.apply_chat_template(messages, True))

    def encode(self, text: str, with_start: bool) -> list[int]:
        encoded = self._tokenizer.encode(text, add_special_tokens=with_start)
        return list(encoded.input_ids.data[0].tolist())

    def decode(self, each: list[list[int]]) -> list[str]:
        return list(self._tokenizer.decode(each))
