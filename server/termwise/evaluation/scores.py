"""One condition's outputs as figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

from termwise.checks import literals
from termwise.checks.subject import Subject
from termwise.evaluation.samples import Sample
from termwise.evaluation.term_success import demanded_terms, has_substring, has_substring_or_lemma
from termwise.text import tagged
from termwise.text.rules import rules
from termwise.translation.setup import Setup


@dataclass(frozen=True)
class Scores:
    """Shares are in percent, and None where there is nothing to count."""

    bleu: float
    chrf: float
    terms: float | None
    terms_by_substring: float | None
    tags: float | None
    enclosed_chrf: float | None


def percent(outcomes: Sequence[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None


def plain(text: str) -> str:
    return " ".join(tagged.parse(text).flat.split())


class Scorer:
    def __init__(self, setup: Setup, samples: Sequence[Sample]) -> None:
        self._samples, self._languages = samples, setup.languages
        self._references = [[plain(sample.reference) for sample in samples]]
        tokenizer = rules(self._languages.target).bleu_tokenizer
        self._bleu = BLEU(tokenize=tokenizer, force=True, references=self._references)
        self._chrf = CHRF(word_order=2, references=self._references)
        self.terms = [demanded_terms(setup, sample.item) for sample in samples]

    def signature(self) -> str:
        return f"BLEU|{self._bleu.get_signature()} chrF++|{self._chrf.get_signature()}"

    def score(self, outputs: Sequence[str]) -> Scores:
        texts = list(map(plain, outputs))
        wanted = [
            (term.allowed, text)
            for terms, text in zip(self.terms, texts, strict=True)
            for term in terms
        ]
        return Scores(
            self._bleu.corpus_score(texts, None).score,
            self._chrf.corpus_score(texts, None).score,
            percent([has_substring_or_lemma(*pair, self._languages.target) for pair in wanted]),
            percent([has_substring(*pair) for pair in wanted]),
            *self._tag_scores(outputs),
        )

    def _tag_scores(self, outputs: Sequence[str]) -> tuple[float | None, float | None]:
        whole, got, expected = [], [], []
        for sample, output in zip(self._samples, outputs, strict=True):
            source = tagged.parse(sample.item.text)
            if not source.codes:
                continue
            target, reference = (
                tagged.parse_translation(text, source) for text in (output, sample.reference)
            )
            whole.append(not any(literals.tags.run(Subject(source, target, self._languages))))
            for id_ in source.pair_ids & reference.pair_ids:
                expected.append(reference.enclosed()[id_].of(reference.flat))
                got.append(target.enclosed()[id_].of(target.flat) if id_ in target.pair_ids else "")
        enclosed = CHRF(word_order=2).corpus_score(got, [expected]).score if got else None
        return percent(whole), enclosed

    def p_values(self, baseline: Sequence[str], outputs: Sequence[str]) -> tuple[float, float]:
        """For BLEU and chrF++, by paired bootstrap resampling."""
        if list(baseline) == list(outputs):
            return 1.0, 1.0
        systems: list[tuple[str, Sequence[str]]] = [
            ("baseline", list(map(plain, baseline))),
            ("other", list(map(plain, outputs))),
        ]
        metrics = {"BLEU": self._bleu, "chrF++": self._chrf}
        results: dict[str, Any] = PairedTest(systems, metrics, None, "bs", n_samples=1000)()[1]
        return results["BLEU"][1].p_value, results["chrF2++"][1].p_value
