"""The process that steps OpenVINO's pipeline. A step holds the interpreter's lock throughout."""

import itertools
import os
import queue
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import openvino as ov
import openvino_genai as genai
from openvino_genai.py_openvino_genai import GenerationHandle, GenerationOutput

from termwise.disk import built
from termwise.engines import gguf_tokenizer, openvino_graph
from termwise.engines.base import Priority, common_length
from termwise.engines.openvino_tokenizer import OpenVinoTokenizer
from termwise.engines.speculation import Speculation
from termwise.engines.worker import Message, inbox, run_child

_CACHE_GIGABYTES = 2
_TOKENS_A_STEP = 256
# Steps that scoring requests wait in sum, so that several share a step.
_SCORING_PATIENCE = 12
# An urgent answer is often followed by its repair, which should not find a long step begun.
_REPAIR_SECONDS = 0.1


@dataclass
class _Job:
    request: Message
    prompt: list[int]
    scored_tokens: int
    handle: GenerationHandle | None = None
    answer: list[int] = field(default_factory=list)
    sent_characters: int = 0
    steps_waited: int = 0
    speculation: Speculation | None = None
    guess: list[int] = field(default_factory=list)
    """Tokens that may come next, and are being scored."""

    @property
    def is_scoring(self) -> bool:
        return bool(self.request["scored"] or self.guess)

    def speculate(self) -> None:
        if self.speculation and not self.guess:
            self.guess = self.speculation.guess(self.answer, self.request["max_tokens"])
            if self.guess:
                self.pause()

    def take(self, outputs: list[GenerationOutput]) -> None:
        """Add what a step gave to the answer, and the tokens that are known to follow."""
        new = [token for output in outputs for token in output.generated_ids]
        if self.speculation and self.guess:
            if scores := _last_scores(outputs, len(self.guess)):
                self.speculation.learn(self.answer + self.guess, scores, new[-1])
            self.guess = []
            self.pause()
        else:
            self.answer += new
        if self.speculation and (sure := self.speculation.sure_tokens(self.answer)):
            self.answer += sure
            self.pause()

    def pause(self) -> None:
        """Going on later costs one token, since the rest stays in the prefix cache."""
        if self.handle:
            self.handle.cancel()
            self.handle = None


class _Stepper:
    def __init__(self, folder: Path, device: str, reply: Callable[[Message], None]) -> None:
        scheduler = genai.SchedulerConfig()
        scheduler.enable_prefix_caching = True
        scheduler.cache_size = _CACHE_GIGABYTES
        scheduler.max_num_batched_tokens = _TOKENS_A_STEP
        properties: dict[str, object] = {
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": openvino_graph.GROUP_SIZE
        }
        if device != "CPU":  # compiling for a GPU takes minutes
            properties["CACHE_DIR"] = str(folder / "compiled")
        self._pipeline = genai.ContinuousBatchingPipeline(folder, scheduler, device, properties)
        self._tokenizer = (
            gguf_tokenizer.GgufTokenizer(folder)
            if gguf_tokenizer.is_in(folder)
            else OpenVinoTokenizer(self._pipeline.get_tokenizer())
        )
        self._reply = reply
        self._handle_ids = itertools.count()
        self._warm_prefixes: deque[int] = deque(maxlen=8)
        self._priority = Priority.DOCUMENT
        self._jobs: dict[int, _Job] = {}

    def patience(self) -> float | None:
        """How long to wait for a message before the next step."""
        if not self._jobs:
            return None
        if all(job.request["priority"] > self._priority for job in self._jobs.values()):
            return _REPAIR_SECONDS
        return 0.0005  # hands the interpreter's lock to the listener

    def accept(self, message: Message) -> None:
        if "cancel" in message:
            if job := self._jobs.pop(message["cancel"], None):
                job.pause()
            return
        if "reprioritise" in message:
            if job := self._jobs.get(message["reprioritise"]):
                job.request["priority"] = message["priority"]
            return
        prompt = self._encode(message, message["scored"])
        given = common_length(prompt, self._encode(message)) if message["scored"] else len(prompt)
        job = self._jobs[message["id"]] = _Job(message, prompt, len(prompt) - given)
        if message["draft"]:
            job.speculation = Speculation(self._tokenizer.encode(message["draft"], False))

    def _encode(self, request: Message, continuation: str = "") -> list[int]:
        text = request["text"] + continuation
        if request["messages"]:
            text = self._tokenizer.chat(request["messages"]) + text
        return self._tokenizer.encode(text, with_start=not request["messages"])

    def step(self) -> None:
        chosen = self._choose()
        for id_, job in self._jobs.items():
            if id_ not in chosen:
                job.pause()
                job.steps_waited += 1
        for job in chosen.values():
            # In a batch the processor is busy anyway, and guessing would only add work.
            if len(chosen) == 1:
                job.speculate()
            job.handle = job.handle or self._add(job)
        if chosen:
            self._pipeline.step()
        self._collect(chosen.values())

    def _choose(self) -> dict[int, _Job]:
        """Whose turn it is. The most urgent requests have the processor to themselves."""
        jobs = list(self._jobs.values())
        self._priority = min((job.request["priority"] for job in jobs), default=Priority.DOCUMENT)
        jobs = [job for job in jobs if job.request["priority"] == self._priority]
        # OpenVINO takes prompt scores from the wrong rows when the batch also generates.
        scoring = [job for job in jobs if job.is_scoring]
        generating = [job for job in jobs if not job.is_scoring]
        is_due = sum(job.steps_waited + 1 for job in scoring) >= _SCORING_PATIENCE
        jobs = scoring if is_due or not generating or any(j.handle for j in scoring) else generating
        # The cache is consulted when a request is added, so the first of a prefix goes alone.
        firsts = {job.request["prefix"]: job for job in reversed(jobs)}
        return {
            job.request["id"]: job
            for job in jobs
            if job.request["prefix"] in self._warm_prefixes or firsts[job.request["prefix"]] is job
        }

    def _add(self, job: _Job) -> GenerationHandle:
        config = genai.GenerationConfig(max_new_tokens=job.request["max_tokens"] - len(job.answer))
        config.stop_token_ids = set(self._tokenizer.stops)
        if job.is_scoring:
            config = genai.GenerationConfig(
                max_new_tokens=1, echo=True, logprobs=1, ignore_eos=True
            )
        tokens = ov.Tensor(np.array([job.prompt + job.answer + job.guess], dtype=np.int64))
        return self._pipeline.add_request(next(self._handle_ids), tokens, config)

    def _collect(self, jobs: Iterable[_Job]) -> None:
        generated = []
        for job in jobs:
            outputs: list[GenerationOutput] = []
            while job.handle and job.handle.can_read():
                outputs += job.handle.read().values()
            ended = not job.handle or job.handle.get_status() != genai.GenerationStatus.RUNNING
            if not ended and not any(output.generated_ids for output in outputs):
                continue
            if job.request["prefix"] not in self._warm_prefixes:
                self._warm_prefixes.append(job.request["prefix"])
            if job.request["scored"]:
                self._send_scores(job, _last_scores(outputs, job.scored_tokens))
                continue
            stopped = any(o.finish_reason == genai.GenerationFinishReason.STOP for o in outputs)
            if job.guess:
                ended = stopped = False
            job.take(outputs)
            if job.answer and job.answer[-1] in self._tokenizer.stops:
                job.answer.pop()
                stopped = True
            generated.append((job, ended or stopped, stopped))
        # Some tokenizers drop the space at the start of whatever they decode.
        wanted = [job.prompt[-4:] + own for job, _, _ in generated for own in ([], job.answer)]
        texts = iter(self._tokenizer.decode(wanted) if wanted else ())
        for (job, ended, stopped), lead, text in zip(generated, texts, texts, strict=True):
            self._send_text(job, text[len(lead) :].rstrip("\ufffd"), ended, stopped)

    def _send_scores(self, job: _Job, scores: list[float] | None) -> None:
        if scores is None and not job.request.get("is_rescored"):
            # The cache held some of the tokens. An empty line makes a prompt that it lacks.
            job.pause()
            text = "\n\n".join(job.request["text"].rsplit("\n", 1))
            self.accept(job.request | {"text": text, "is_rescored": True})
        else:
            self._send(job, True, {"scores": scores})

    def _send_text(self, job: _Job, whole: str, ended: bool, stopped: bool) -> None:
        text = whole
        for stop in job.request["stops"]:
            text = text.partition(stop)[0]
        new, job.sent_characters = text[job.sent_characters :], len(text)
        is_complete = stopped or text != whole
        self._send(job, ended or is_complete, {"text": new, "complete": is_complete})

    def _send(self, job: _Job, ended: bool, message: Message) -> None:
        if ended:
            self._jobs.pop(job.request["id"]).pause()
        tokens = len(job.prompt), len(job.answer)
        self._reply({"id": job.request["id"], "ended": ended, "tokens": tokens, **message})


def _last_scores(outputs: list[GenerationOutput], count: int) -> list[float] | None:
    """The very last is of the token that had to be generated. Cached tokens have none."""
    scores = [score for output in outputs for score in output.generated_log_probs][:-1]
    return scores[-count:] if len(scores) >= count else None


def _device() -> str:
    """An Intel GPU if there is one. OpenVINO also lists other makers', on which it is slow."""
    if chosen := os.environ.get("TERMWISE_OPENVINO_DEVICE"):
        return chosen
    core = ov.Core()
    gpus = (name for name in core.available_devices if name.startswith("GPU"))
    own = (name for name in gpus if "Intel" in core.get_property(name, "FULL_DEVICE_NAME"))
    return str(max(own, default="CPU"))  # a built-in one is GPU.0


def _serve(setup: Message, reply: Callable[[Message], None]) -> None:
    folder = built(
        Path(setup["folder"]), lambda to: openvino_graph.export(Path(setup["model"]), to)
    )
    if not (folder / openvino_graph.MODEL_FILE).exists():
        reply({"supported": False})
        return
    stepper = _Stepper(folder, _device(), reply)
    reply({"supported": True})
    while True:
        try:
            while True:
                stepper.accept(inbox.get(timeout=stepper.patience()))
        except queue.Empty:
            stepper.step()


if __name__ == "__main__":
    run_child(_serve)
