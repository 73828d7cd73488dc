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
    scores: list[float] | None = None
    """Of the prompt's last tokens, once scoring has begun."""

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
            scores = _scores(outputs)[:-1][-len(self.guess) :]
            if len(scores) == len(self.guess):
                self.speculation.learn(self.answer + self.guess, scores, new[-1])
            self.guess = []
            self.pause()
        else:
            self.answer += new
        if self.speculation and (sure := self.speculation.sure_tokens(self.answer)):
            self.answer += sure
            self.pause()

    def take_scores(self, outputs: list[GenerationOutput]) -> list[float] | None:
        """Those of all the scored tokens, unless the cache hid some that must be asked for."""
        new = _scores(outputs)
        self.scores = new[:-1] if self.scores is None else new + self.scores
        self.pause()
        surplus = len(self.scores) - self.scored_tokens
        return self.scores[surplus:] if surplus >= 0 else None

    def pause(self) -> None:
        """Going on later costs one token, since the rest stays in the prefix cache."""
        if self.handle:
            self.handle.cancel()
            self.handle = None


def _scores(outputs: list[GenerationOutput]) -> list[float]:
    """The very last is of the token that had to be generated. Cached tokens have none."""
    return [score for output in outputs for score in output.generated_log_probs]
