"""Any server that speaks OpenAI's API: a vLLM cluster, llama-server, Ollama, LM Studio."""

import asyncio
import json
import os
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

import httpx

from termwise.base.errors import EngineError, NotFoundError, TransientError
from termwise.engines import thinking
from termwise.engines.base import Chunk, Engine, Prompt, Request, Scored, common_length

Json = dict[str, Any]

_CHAT = "/v1/chat/completions"
_TEMPLATE_SWITCHES: Json = {"chat_template_kwargs": thinking.SWITCHES}
# vLLM reads the switches, Ollama and LM Studio read the effort, and a server may refuse either.
_WAYS_TO_STOP_THINKING: tuple[Json, ...] = (
    _TEMPLATE_SWITCHES | {"reasoning_effort": "none"},
    _TEMPLATE_SWITCHES,
    {},
)
_THOUGHT_FIELDS = ("reasoning", "reasoning_content")
_TRIAL = Request(Prompt("Translate into French: Yes.", is_chat=True), 1024)


def http_client(url: str, key: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        base_url=url.rstrip("/").removesuffix("/v1"),
        headers={"Authorization": f"Bearer {key}"} if key else {},
        timeout=httpx.Timeout(float(os.environ.get("TERMWISE_REMOTE_TIMEOUT", "120")), connect=10),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
        trust_env=False,  # a proxy would see the text
    )


@contextmanager
def _failures(http: httpx.AsyncClient) -> Iterator[None]:
    """Error bodies are left out: servers quote the prompt in them."""
    where = f"the engine at {http.base_url.host}:{http.base_url.port or http.base_url.scheme}"
    try:
        yield
    except httpx.HTTPStatusError as error:
        status = f"{error.response.status_code} {error.response.reason_phrase}"
        may_pass = error.response.is_server_error or error.response.status_code == 429
        raise (TransientError if may_pass else EngineError)(f"{where} answered {status}") from None
    except httpx.TimeoutException:
        raise EngineError(f"{where} did not answer in time") from None
    except httpx.HTTPError as error:
        raise TransientError(f"{where} cannot be reached ({type(error).__name__})") from None
    except ValueError, LookupError, TypeError:
        raise EngineError(f"{where} reported an error or does not speak OpenAI's API") from None


class ChatServer(Engine):
    """Uses only what every such server has: chat completions."""

    name = "remote"
    slots = 4  # Ollama answers one at a time, and those that wait must not time out
    can_continue = False
    version = ""
    """Changes with the model's weights, where the server tells."""

    def __init__(self, http: httpx.AsyncClient, model: str) -> None:
        self._http = http
        self.model = model
        self._is_reachable = True
        self._trying = asyncio.Lock()
        self._no_thinking: Json | None = None
        self._begins_in_thought = False

    @property
    def is_alive(self) -> bool:
        return self._is_reachable

    async def _call(self, prompt: Prompt) -> tuple[str, Json]:
        async with self._trying:
            if self._no_thinking is None:
                self._no_thinking = await self._try_model()
        return _CHAT, {"messages": prompt.messages(), **self._no_thinking}

    async def _try_model(self) -> Json:
        """The settings against thinking that the server takes. We cannot see its chat template,
        so only an answer shows whether that leaves the model in the middle of a thought."""
        for settings in _WAYS_TO_STOP_THINKING:
            body = {"messages": _TRIAL.prompt.messages(), **settings}
            try:
                text = "".join([chunk.text async for chunk in self._answer(_TRIAL, _CHAT, body)])
                break
            except httpx.HTTPStatusError as error:
                if not settings or error.response.status_code not in (400, 422):
                    raise
        self._begins_in_thought = thinking.CLOSE in text and thinking.OPEN not in text
        return settings

    async def stream(self, request: Request) -> AsyncGenerator[Chunk]:
        with _failures(self._http):
            try:
                path, body = await self._call(request.prompt)
                if self._begins_in_thought and path == _CHAT and not request.prompt.answer_start:
                    yield Chunk(thinking.OPEN)
                async with aclosing(self._answer(request, path, body)) as chunks:
                    async for chunk in chunks:
                        yield chunk
            except httpx.ConnectError, httpx.TimeoutException:
                self._is_reachable = False
                raise

    def _settings(self, request: Request) -> Json:
        return {
            "model": self.model,
            "max_tokens": request.max_tokens,
            "temperature": 0,
            "stream": True,
            "stream_options": {"include_usage": True},
        }

    async def _answer(self, request: Request, path: str, body: Json) -> AsyncGenerator[Chunk]:
        reason, has_thought = None, False
        async with self._http.stream("POST", path, json=body | self._settings(request)) as response:
            response.raise_for_status()
            async for line in response.aiter_lines():
                if not line.startswith("data:") or line[5:].strip() == "[DONE]":
                    continue
                event = json.loads(line[5:])
                if usage := event.get("usage"):
                    self._count(usage["prompt_tokens"], usage["completion_tokens"])
                for choice in event.get("choices") or ():
                    reason = choice.get("finish_reason") or reason
                    delta = choice.get("delta") or {}
                    text = choice.get("text") or delta.get("content") or ""
                    if not has_thought and any(map(delta.get, _THOUGHT_FIELDS)):
                        # Only the fact matters: thoughts use up the answer's tokens.
                        text, has_thought = thinking.OPEN + thinking.CLOSE + text, True
                    yield Chunk(text, reason == "stop")
        # A replica that dies ends its streams early, and that must not be cached as an answer.
        if reason in (None, "abort", "error"):
            raise TransientError("the engine broke off its answer")

    async def close(self) -> None:
        await self._http.aclose()


class VllmServer(ChatServer):
    slots = 256
    can_continue = True
    has_priorities = False

    def _settings(self, request: Request) -> Json:
        priority = {"priority": int(request.priority)} if self.has_priorities else {}
        return super()._settings(request) | priority

    async def learn_policy(self) -> None:
        """Unless it was started with the priority policy, vLLM may refuse a priority."""
        body = {"model": self.model, "prompt": ".", "max_tokens": 1, "priority": 1}
        with _failures(self._http):
            self.has_priorities = (await self._http.post("/v1/completions", json=body)).is_success

    async def _call(self, prompt: Prompt) -> tuple[str, Json]:
        if not prompt.is_chat:
            return "/v1/completions", {"prompt": prompt.plain_text(), "stop": prompt.stops()}
        path, body = await super()._call(prompt)
        if prompt.answer_start:
            body["messages"].append({"role": "assistant", "content": prompt.answer_start})
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        return path, body


class LlamaServer(ChatServer):
    slots = 4
    can_continue = True

    async def _post(self, path: str, **body: object) -> Json:
        response = await self._http.post(path, json={"model": self.model, **body})
        reply: Json = response.raise_for_status().json()
        return reply

    async def _text(self, prompt: Prompt) -> str:
        if not prompt.is_chat:
            return prompt.plain_text()
        reply = await self._post(
            "/apply-template", messages=prompt.messages(), **_TEMPLATE_SWITCHES
        )
        return thinking.closed(reply["prompt"]) + prompt.answer_start

    async def _call(self, prompt: Prompt) -> tuple[str, Json]:
        body = {"prompt": await self._text(prompt), "stop": prompt.stops()}
        return "/v1/completions", body | {"preserved_tokens": [thinking.OPEN, thinking.CLOSE]}

    async def score(self, request: Request, continuation: str) -> list[Scored] | None:
        """The server scores only what it generates, so each token is forced in turn."""
        with _failures(self._http):
            text = await self._text(request.prompt)
            given, whole = [
                (await self._post("/tokenize", content=content, add_special=True))["tokens"]
                for content in (text, text + continuation)
            ]
            scores = []
            for position in range(common_length(given, whole), len(whole)):
                reply = await self._post(
                    "/completion",
                    prompt=whole[:position],
                    logit_bias=[[whole[position], 1000]],
                    n_predict=1,
                    n_probs=1,
                    temperature=0,
                )
                # A token that is only part of a character is not reported.
                reported = reply.get("completion_probabilities", [])
                scores += [Scored(token["token"], token["logprob"]) for token in reported]
            return scores or None


def _only_model(names: Iterable[str]) -> str:
    """LM Studio always lists an embedding model, and Ollama passes text on to its cloud models."""
    own = [name for name in names if "embed" not in name.lower() and not name.endswith("cloud")]
    return own[0] if len(own) == 1 else ""


async def connect(url: str, model: str | None, key: str = "") -> ChatServer:
    """The most able client that the server allows. Without `model`, it must have only one."""
    http = http_client(url, key)
    try:
        with _failures(http):
            listing = (await http.get("/v1/models")).raise_for_status().json()["data"]
            entries = {entry["id"]: entry for entry in listing or ()}  # Ollama's may be null
        name = model or _only_model(entries)
        if not (entry := entries.get(name) or entries.get(f"{name}:latest")):
            names = ", ".join(entries) or "it has none"
            raise NotFoundError(f"name one of the remote engine's models: {names}")
        kinds = {"vllm": VllmServer, "llamacpp": LlamaServer}
        server = kinds.get(entry.get("owned_by"), ChatServer)(http, name)
        if type(server) is ChatServer and ":" in entry["id"]:
            # Ollama's names have a tag. It gives the time of the download; others give the present.
            server.version = str(entry.get("created", ""))
        if isinstance(server, VllmServer):
            await server.learn_policy()
    except BaseException:
        await http.aclose()
        raise
    return server
