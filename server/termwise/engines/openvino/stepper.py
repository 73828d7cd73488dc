"""Decides which requests share the next step, and sends what it gave."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import openvino as ov
import openvino_genai as genai
from openvino_genai.py_openvino_genai import GenerationHandle, GenerationOutput

from termwise.engines.base import Priority, common_length
from termwise.engines.openvino import graph
from termwise.engines.openvino.generation import Generation
from termwise.engines.openvino.speculation import Speculation
from termwise.engines.openvino.tokenizer import Tokenizer
from termwise.engines.worker import Message

# Room for the shared examples and for a segment in every slot: 1 GB for Granite, 2 GB at most.
_CACHED_TOKENS = 20_480
_TOKENS_A_STEP = 256
# Steps that scoring requests wait in sum, so that several share a step.
_SCORING_PATIENCE = 12
# An urgent answer is often followed by its repair, which should not find a long step begun.
_REPAIR_SECONDS = 0.1


class Stepper:
    def __init__(self, folder: Path, device: str, reply: Callable[[Message], None]) -> None:
        scheduler = genai.SchedulerConfig()
        scheduler.enable_prefix_caching = True
        scheduler.num_kv_blocks = _CACHED_TOKENS // (32 if device == "CPU" else 16)
        scheduler.max_num_batched_tokens = _TOKENS_A_STEP
        properties: dict[str, object] = {"DYNAMIC_QUANTIZATION_GROUP_SIZE": graph.GROUP_SIZE}
        if device != "CPU":  # compiling for a GPU takes minutes
            properties["CACHE_DIR"] = str(folder / "compiled")
        self._pipeline = genai.ContinuousBatchingPipeline(folder, scheduler, device, properties)
        self._tokenizer = Tokenizer(folder)
        self._folder = folder
        self._reply = reply
        self._handle_ids = itertools.count()
        self._warm_prefixes: deque[int] = deque(maxlen=8)
        self._priority = Priority.DOCUMENT
        self._generations: dict[int, Generation] = {}

    def patience(self) -> float | None:
        """How long to wait for a message before the next step."""
        if not self._generations:
            return None
        if all(one.request["priority"] > self._priority for one in self._generations.values()):
            return _REPAIR_SECONDS
        return 0.0005  # hands the interpreter's lock to the listener

    def accept(self, message: Message) -> None:
        if "cancel" in message:
            if one := self._generations.pop(message["cancel"], None):
                one.pause()
            return
        if "reprioritise" in message:
            if one := self._generations.get(message["reprioritise"]):
                one.request["priority"] = message["priority"]
            return
        prompt = self._encode(message, message["scored"])
        given = common_length(prompt, self._encode(message)) if message["scored"] else len(prompt)
        one = self._generations[message["id"]] = Generation(message, prompt, len(prompt) - given)
        if message["likely_answer"]:
            one.speculation = Speculation(self._tokenizer.encode(message["likely_answer"], False))

    def _encode(self, request: Message, continuation: str = "") -> list[int]:
        text = request["text"] + continuation
        if request["messages"]:
            text = self._tokenizer.chat(request["messages"]) + text
        return self._tokenizer.encode(text, with_start=not request["messages"])

    def step(self) -> None:
        chosen = self._choose()
        for id_, one in self._generations.items():
            if id_ not in chosen:
                one.pause()
                one.steps_waited += 1
        for one in chosen.values():
            # In a batch the processor is busy anyway, and guessing would only add work.
            if len(chosen) == 1:
                one.speculate()
            one.handle = one.handle or self._add(one)
        if chosen:
            self._pipeline.step()
        self._collect(chosen.values())

    def _choose(self) -> dict[int, Generation]:
        """Whose turn it is. The most urgent requests have the processor to themselves."""
        waiting = list(self._generations.values())
        self._priority = min(
            (one.request["priority"] for one in waiting), default=Priority.DOCUMENT
        )
        waiting = [one for one in waiting if one.request["priority"] == self._priority]
        # OpenVINO takes prompt scores from the wrong rows when the batch also generates.
        scoring = [one for one in waiting if one.is_scoring]
        generating = [one for one in waiting if not one.is_scoring]
        is_due = sum(one.steps_waited + 1 for one in scoring) >= _SCORING_PATIENCE
        is_begun = any(one.handle or one.scores is not None for one in scoring)
        waiting = scoring if is_due or not generating or is_begun else generating
        # The cache is consulted when a request is added, so the first of a prefix goes alone.
        firsts = {one.request["prefix"]: one for one in reversed(waiting)}
        return {
            one.request["id"]: one
            for one in waiting
            if one.request["prefix"] in self._warm_prefixes or firsts[one.request["prefix"]] is one
        }

    def _add(self, one: Generation) -> GenerationHandle:
        tokens, stops = one.prompt + one.answer + one.guess, self._tokenizer.stops
        config = genai.GenerationConfig(max_new_tokens=one.request["max_tokens"] - len(one.answer))
        if one.is_scoring:
            config = genai.GenerationConfig(max_new_tokens=1, echo=True, logprobs=1)
        if one.scores is not None:
            # A cached token has no score, but a generated one has. So the model is left no other
            # choice: all other tokens are stops, and a stop may not come first.
            *tokens, wanted = tokens[: len(tokens) - len(one.scores)]
            stops, config.min_new_tokens = self._all_tokens - {wanted}, 1
        config.stop_token_ids = stops
        config.set_eos_token_id(next(iter(stops)))
        given = ov.Tensor(np.array([tokens], dtype=np.int64))
        return self._pipeline.add_request(next(self._handle_ids), given, config)

    @cached_property
    def _all_tokens(self) -> set[int]:
        """A model may have more than its tokenizer."""
        logits = ov.Core().read_model(self._folder / graph.MODEL_FILE).output("logits")
        return set(range(logits.get_partial_shape()[2].get_length()))

    def _collect(self, waiting: Iterable[Generation]) -> None:
        generated = []
        for one in waiting:
            outputs: list[GenerationOutput] = []
            while one.handle and one.handle.can_read():
                outputs += one.handle.read().values()
            ended = not one.handle or one.handle.get_status() != genai.GenerationStatus.RUNNING
            if not ended and not any(output.generated_ids for output in outputs):
                continue
            if one.request["prefix"] not in self._warm_prefixes:
                self._warm_prefixes.append(one.request["prefix"])
            if one.request["scored"]:
                # There are no outputs for a prompt that is too long.
                if (scores := one.take_scores(outputs)) is not None or not outputs:
                    tokens = self._tokenizer.texts(one.prompt, len(scores or []))
                    self._send(one, True, {"scores": list(zip(tokens, scores or [], strict=True))})
                continue
            stopped = any(o.finish_reason == genai.GenerationFinishReason.STOP for o in outputs)
            if one.guess:
                ended = stopped = False
            one.take(outputs)
            if one.answer and one.answer[-1] in self._tokenizer.stops:
                one.answer.pop()
                stopped = True
            generated.append((one, ended or stopped, stopped))
        # Some tokenizers drop the space at the start of whatever they decode.
        wanted = [one.prompt[-4:] + own for one, _, _ in generated for own in ([], one.answer)]
        texts = iter(self._tokenizer.decode(wanted) if wanted else ())
        for (one, ended, stopped), lead, text in zip(generated, texts, texts, strict=True):
            self._send_text(one, text[len(lead) :].rstrip("\ufffd"), ended, stopped)

    def _send_text(self, one: Generation, whole: str, ended: bool, stopped: bool) -> None:
        text = whole
        for stop in one.request["stops"]:
            text = text.partition(stop)[0]
        new, one.sent_characters = text[one.sent_characters :], len(text)
        is_complete = stopped or text != whole
        self._send(one, ended or is_complete, {"text": new, "complete": is_complete})

    def _send(self, one: Generation, ended: bool, message: Message) -> None:
        if ended:
            self._generations.pop(one.request["id"]).pause()
        tokens = len(one.prompt), len(one.answer)
        self._reply({"id": one.request["id"], "ended": ended, "tokens": tokens, **message})
