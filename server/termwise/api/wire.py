"""The service's types as protobuf messages and back, for the server and the client."""

from collections.abc import Iterable, Iterator
from typing import Any

from termwise.base.errors import InputError
from termwise.checks.finding import Finding
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.engines.base import Priority
from termwise.service.requests import ModelInfo, Options
from termwise.store.profile import File, Files, Profile
from termwise.text.concept import Status, TermPair
from termwise.text.languages import Pair
from termwise.text.segment import Span
from termwise.translation.item import Item
from termwise.translation.result import Origin, Outcome, TermResult, Translation
from termwise.v1 import termwise_pb2 as pb

PIECE_BYTES = 1 << 20


class _Enum:
    """A protobuf enum by its lower-case names without their prefix. Unspecified is ""."""

    def __init__(self, wrapper: Any, prefix: str) -> None:
        self._what = prefix.lower().replace("_", " ")
        self._names = {
            number: name.removeprefix(f"{prefix}_").lower() if number else ""
            for name, number in wrapper.items()
        }

    def name(self, number: int) -> str:
        if number not in self._names:
            raise InputError(f"unknown {self._what} {number}")
        return str(self._names[number])

    def number(self, name: str | None) -> Any:
        for number, own in self._names.items():
            if own == (name or ""):
                return number
        raise InputError(f"unknown {self._what} {name!r}")


_STATUS = _Enum(pb.TermStatus, "TERM_STATUS")
_FORMALITY = _Enum(pb.Formality, "FORMALITY")
_PRIORITY = _Enum(pb.Priority, "PRIORITY")
_OUTCOME = _Enum(pb.Outcome, "OUTCOME")


def _pair_message(pair: TermPair) -> pb.TermPair:
    return pb.TermPair(
        source=pair.source,
        target=pair.target,
        status=_STATUS.number(pair.status),
        part_of_speech=pair.part_of_speech,
        definition=pair.definition,
    )


def _pair(message: pb.TermPair) -> TermPair:
    status = Status(_STATUS.name(message.status) or Status.ADMITTED)
    return TermPair(
        message.source, message.target, status, message.part_of_speech, message.definition
    )


def item_message(item: Item) -> pb.Item:
    terms = map(_pair_message, item.terms)
    return pb.Item(text=item.text, terms=terms, before=item.before, after=item.after)


def item(message: pb.Item) -> Item:
    return Item(message.text, tuple(map(_pair, message.terms)), message.before, message.after)


def _files_message(files: Files) -> pb.Files:
    roles = files.by_role().items()
    return pb.Files(**{role: [pb.File(**vars(file)) for file in own] for role, own in roles})


def _files(message: pb.Files) -> Files:
    roles = (message.termbases, message.dictionaries, message.memories, message.drafts)
    return Files(*(tuple(File(file.sha256, file.name) for file in role) for role in roles))


def options_message(options: Options) -> pb.Options:
    converted = {
        "files": _files_message(options.files),
        "formality": _FORMALITY.number(options.formality),
        "priority": _PRIORITY.number(options.priority.name.lower()),
    }
    fields = {name: getattr(options, name) for name in pb.Options.DESCRIPTOR.fields_by_name}
    return pb.Options(**fields | converted)


def options(message: pb.Options, usual_priority: Priority = Priority.DOCUMENT) -> Options:
    priority = _PRIORITY.name(message.priority)
    return Options(
        message.source_language,
        message.target_language,
        message.profile,
        _files(message.files),
        _FORMALITY.name(message.formality),
        message.style,
        message.no_cache,
        message.no_repair,
        Priority[priority.upper()] if priority else usual_priority,
        tuple(message.frequent_words),
    )


def profile_message(profile: Profile) -> pb.Profile:
    converted = {
        "files": _files_message(profile.files),
        "formality": _FORMALITY.number(profile.formality),
    }
    return pb.Profile(**vars(profile) | converted)


def profile(message: pb.Profile) -> Profile:
    return Profile(
        message.name,
        message.source_language,
        message.target_language,
        _files(message.files),
        _FORMALITY.name(message.formality),
        message.style,
    )


def _span_messages(spans: Iterable[Span]) -> list[pb.Span]:
    return [pb.Span(start=start, end=end) for start, end in spans]


def _spans(messages: Iterable[pb.Span]) -> tuple[Span, ...]:
    return tuple(Span(message.start, message.end) for message in messages)


def term_message(term: TermResult) -> pb.TermResult:
    return pb.TermResult(
        source=term.source,
        target=term.target,
        status=_STATUS.number(term.status),
        outcome=_OUTCOME.number(term.outcome),
        source_spans=_span_messages(term.source_spans),
        target_spans=_span_messages(term.target_spans),
        pairs=map(_pair_message, term.pairs),
    )


def term(message: pb.TermResult) -> TermResult:
    return TermResult(
        message.source,
        message.target,
        Status(_STATUS.name(message.status)),
        _spans(message.source_spans),
        tuple(map(_pair, message.pairs)),
        Outcome(_OUTCOME.name(message.outcome)) if message.outcome else None,
        _spans(message.target_spans),
    )


def translation_message(result: Translation) -> pb.Translation:
    return pb.Translation(
        source=result.source,
        target=result.target,
        terms=map(term_message, result.terms),
        findings=[
            pb.Finding(id=finding.id, message=finding.message) for finding in result.findings
        ],
        origin=pb.Origin(**vars(result.origin)),
    )


def translation(message: pb.Translation) -> Translation:
    origin = message.origin
    return Translation(
        message.source,
        message.target,
        tuple(Finding(finding.id, finding.message) for finding in message.findings),
        tuple(map(term, message.terms)),
        Origin(origin.kind, origin.model, origin.prompt, tuple(origin.notices)),
    )


def progress_event(progress: Progress) -> pb.DocumentEvent:
    source, target = progress.languages
    return pb.DocumentEvent(
        progress=pb.Progress(
            done=progress.done, total=progress.total, source_language=source, target_language=target
        )
    )


def document_events(document: TranslatedDocument) -> Iterator[pb.DocumentEvent]:
    for label, result in document.rows:
        segment = pb.DocumentSegment(label=label, translation=translation_message(result))
        yield pb.DocumentEvent(segment=segment)
    for start in range(0, len(document.data), PIECE_BYTES):
        yield pb.DocumentEvent(data=document.data[start : start + PIECE_BYTES])
    yield pb.DocumentEvent(summary=pb.DocumentSummary(kept=document.kept))


def document(events: Iterable[pb.DocumentEvent]) -> Iterator[Progress | TranslatedDocument]:
    rows, pieces, languages = list[Row](), list[bytes](), Pair("", "")
    for event in events:
        if event.HasField("progress"):
            languages = Pair(event.progress.source_language, event.progress.target_language)
            yield Progress(event.progress.done, event.progress.total, languages)
        elif event.HasField("segment"):
            rows.append(Row(event.segment.label, translation(event.segment.translation)))
        elif event.HasField("summary"):
            yield TranslatedDocument(languages, b"".join(pieces), rows, event.summary.kept)
        else:
            pieces.append(event.data)


def model_message(info: ModelInfo) -> pb.Model:
    return pb.Model(**vars(info))


def model(message: pb.Model) -> ModelInfo:
    languages = tuple(message.languages)
    return ModelInfo(message.name, message.engine, message.prompt, languages, message.notice)
