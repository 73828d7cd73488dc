"""One request's way through OpenVINO's pipeline."""

from dataclasses import dataclass, field

from openvino_genai.py_openvino_genai import GenerationHandle, GenerationOutput

from termwise.engines.openvino.speculation import Speculation
from termwise.engines.worker import Message


@dataclass
class Generation:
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
            if scores := last_scores(outputs, len(self.guess)):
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


def last_scores(outputs: list[GenerationOutput], count: int) -> list[float] | None:
    """The very last is of the token that had to be generated. Cached tokens have none."""
    scores = [score for output in outputs for score in output.generated_log_probs][:-1]
    return scores[-count:] if len(scores) >= count else None
