"""Counts and times in Prometheus's format. No label ever holds a text or a profile's name."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from termwise.engines.base import Priority
from termwise.translation.result import Outcome, Result

_SECONDS = (0.005, 0.02, 0.05, 0.2, 0.5, 1, 2, 5, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.queued = Gauge("termwise_queue", "Segments in work", ["priority"], registry=own)
        self.tokens = Counter("termwise_tokens", "The engine's tokens", ["kind"], registry=own)
        self.refusals = Counter("termwise_overloads", "Calls refused as too many", registry=own)
        self._segments = Counter("termwise_segments", "Segments done", ["origin"], registry=own)
        self._repairs = Counter("termwise_repairs", "Terms that a repair put in", registry=own)
        self._findings = Counter("termwise_findings", "Findings", ["id"], registry=own)
        self._latency = Histogram(
            "termwise_latency_seconds", "A segment", ["priority"], buckets=_SECONDS, registry=own
        )

    def record(self, result: Result, priority: Priority, seconds: float) -> None:
        self._latency.labels(priority.name.lower()).observe(seconds)
        self._segments.labels(result.origin.kind).inc()
        self._repairs.inc(sum(term.outcome is Outcome.REPAIRED for term in result.terms))
        for finding in result.findings:
            self._findings.labels(str(finding.id)).inc()

    def count_tokens(self, prompt: int, answer: int) -> None:
        self.tokens.labels("prompt").inc(prompt)
        self.tokens.labels("answer").inc(answer)

    def text(self) -> bytes:
        return generate_latest(self._registry)
