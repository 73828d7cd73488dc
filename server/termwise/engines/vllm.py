"""vLLM in process: a model resident on a GPU. The only module that imports it."""

import asyncio
import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Any, Self

from vllm import AsyncEngineArgs, SamplingParams
from vllm.inputs import tokens_input
from vllm.sampling_params import RequestOutputKind
from vllm.v1.engine.async_llm import AsyncLLM

from termwise.base.errors import EngineError, TransientError, first_line
from termwise.engines import thinking
from termwise.engines.base import Chunk, Engine, Prompt, Request, Scored, common_length, token_texts
from termwise.engines.chat import TEMPLATE_VALUES


class VllmEngine(Engine):
    name = "vllm"
    slots = 256

    def __init__(self, llm: AsyncLLM) -> None:
        self._llm = llm
        self._tokenizer = llm.get_tokenizer()

    @classmethod
    async def start(cls, folder: Path, settings: dict[str, Any]) -> Self:
        """`settings` are vLLM's own engine arguments."""
        ours = {
            "model": str(folder),
            "max_model_len": 8192,
            "enable_prefix_caching": True,
            "scheduling_policy": "priority",
            "disable_log_stats": True,
        }
        try:
            arguments = AsyncEngineArgs(**ours | settings)
            return cls(await asyncio.to_thread(AsyncLLM.from_engine_args, arguments))
        except Exception as error:
            raise EngineError(f"the vllm engine did not start: {first_line(error)}") from None

    @property
    def is_alive(self) -> bool:
        return not self._llm.errored

    def _encode(self, prompt: Prompt, continuation: str = "") -> list[int]:
        text = prompt.plain_text()
        if prompt.is_chat:
            text = self._tokenizer.apply_chat_template(
                prompt.messages(), add_generation_prompt=True, tokenize=False, **TEMPLATE_VALUES
            )
            text = thinking.closed(text) + prompt.answer_start
        return list(
            self._tokenizer.encode(text + continuation, add_special_tokens=not prompt.is_chat)
        )

    async def _outputs(
        self, request: Request, tokens: list[int], **settings: object
    ) -> AsyncGenerator[Any]:
        outputs = self._llm.generate(
            tokens_input(tokens),
            SamplingParams(temperature=0, **settings),
            uuid.uuid4().hex,
            priority=int(request.priority),
        )
        try:
            async with aclosing(outputs):  # closing aborts the request
                self._count(len(tokens), 0)
                async for output in outputs:
                    self._count(0, len(output.outputs[0].token_ids))
                    yield output
        except Exception as error:
            kind = EngineError if self.is_alive else TransientError
            raise kind(f"the vllm engine failed ({type(error).__name__})") from None

    async def stream(self, request: Request) -> AsyncGenerator[Chunk]:
        outputs = self._outputs(
            request,
            self._encode(request.prompt),
            max_tokens=request.max_tokens,
            stop=request.prompt.stops(),
            output_kind=RequestOutputKind.DELTA,
        )
        async with aclosing(outputs):
            async for output in outputs:
                yield Chunk(output.outputs[0].text, output.outputs[0].finish_reason == "stop")

    async def score(self, request: Request, continuation: str) -> list[Scored] | None:
        tokens = self._encode(request.prompt, continuation)
        given = common_length(tokens, self._encode(request.prompt))
        *_, last = [
            o async for o in self._outputs(request, tokens, max_tokens=1, prompt_logprobs=0)
        ]
        texts = enumerate(token_texts(self._tokenizer.decode, tokens, given), start=given)
        return [Scored(text, last.prompt_logprobs[n][tokens[n]].logprob) for n, text in texts]

    async def close(self) -> None:
        self._llm.shutdown()
