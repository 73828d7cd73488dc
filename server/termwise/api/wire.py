"""The service's values as protobuf messages and back. Fields go by their names.

A call is the service's method of its name, and a request's fields are that method's parameters.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from functools import cache
from itertools import chain
from types import SimpleNamespace, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from google.protobuf.message_factory import GetMessageClass

from termwise.base.errors import InputError
from termwise.documents.result import Progress, Row, TranslatedDocument
from termwise.documents.totals import Extracted
from termwise.formats.source import SourceFile
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text.languages import Pair
from termwise.v1 import termwise_pb2 as pb

Convert = Callable[[Any], Any]

PIECE_BYTES = 1 << 20
CALLS = {
    re.sub(r"\B([A-Z])", r"_\1", call.name).lower(): call
    for call in pb.DESCRIPTOR.services_by_name["Termwise"].methods
}


def _enum(descriptor: Any) -> Convert:
    """From a value's number to its lower-case name without the prefix, and back."""
    prefix = descriptor.values[0].name.removesuffix("UNSPECIFIED")
    names = {
        value.number: value.name.removeprefix(prefix).lower() for value in descriptor.values[1:]
    }
    both = names | {name: number for number, name in names.items()} | {"": 0, None: 0, 0: ""}

    def other(key: object) -> object:
        if key not in both:
            raise InputError(f"unknown {prefix.lower().replace('_', ' ')}{key!r}")
        return both[key]

    return other


@cache
def _writer(descriptor: Any) -> Convert:
    def of(field: Any) -> Convert:
        one: Convert = lambda value: value  # noqa: E731
        if field.message_type:
            one = _writer(field.message_type)
        elif field.enum_type:
            number = _enum(field.enum_type)
            one = lambda value: number(value.name.lower() if isinstance(value, Enum) else value)  # noqa: E731
        return (lambda values: list(map(one, values))) if field.is_repeated else one

    fields = [(field.name, of(field)) for field in descriptor.fields]
    return lambda value: {name: write(getattr(value, name)) for name, write in fields}


@cache
def _reader(field: Any, kind: Any) -> Convert:
    if isinstance(kind, UnionType):
        kind = get_args(kind)[0]
    if field.is_repeated and (origin := get_origin(kind)):
        one, container = _reader(field, get_args(kind)[0]), list if origin is list else tuple
        return lambda values: container(map(one, values))
    if field.enum_type:
        name = _enum(field.enum_type)
        return name if kind is str else lambda number: kind[name(number).upper()]
    return (lambda message: read(message, kind)) if field.message_type else lambda value: value


_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def read[T](message: Any, kind: type[T]) -> T:
    """An enum that is unspecified, or an optional number that is absent, gets its default."""
    hints = _hints(kind)
    return kind(
        **{
            field.name: _reader(field, hints[field.name])(getattr(message, field.name))
            for field in message.DESCRIPTOR.fields
            if (message.HasField(field.name) if field.containing_oneof else not field.enum_type)
            or getattr(message, field.name)
        }
    )


def write[T](value: object, kind: type[T]) -> T:
    return kind(**_writer(kind.DESCRIPTOR)(value))  # type: ignore[attr-defined]


def _pack(descriptor: Any, kinds: Sequence[Any], values: Sequence[Any]) -> Any:
    """A message is one value of its own name, or has a field for each value."""
    if _is_whole(descriptor, kinds):
        return write(values[0], GetMessageClass(descriptor))
    named = SimpleNamespace(**dict(zip(descriptor.fields_by_name, values, strict=False)))
    return write(named, GetMessageClass(descriptor))


def _unpack(message: Any, kinds: Sequence[Any]) -> list[Any]:
    if _is_whole(message.DESCRIPTOR, kinds):
        return [read(message, kinds[0])]
    fields = zip(message.DESCRIPTOR.fields, kinds, strict=False)
    return [_reader(field, kind)(getattr(message, field.name)) for field, kind in fields]


def _is_whole(descriptor: Any, kinds: Sequence[Any]) -> bool:
    return bool(kinds) and kinds[0].__name__.startswith(descriptor.name)


@cache
def _kinds(name: str) -> tuple[list[Any], list[Any]]:
    """Of a method's parameters, and of its result."""
    *parameters, result = get_type_hints(getattr(Service, name)).values()
    return parameters, [result]


def request(name: str, arguments: Sequence[Any]) -> Any:
    if CALLS[name].client_streaming:
        return document_requests(*arguments)
    return _pack(CALLS[name].input_type, _kinds(name)[0], arguments)


async def arguments(name: str, asked: Any) -> Sequence[Any]:
    if not CALLS[name].client_streaming:
        return _unpack(asked, _kinds(name)[0])
    if not (first := await anext(messages := aiter(asked), None)) or not first.name:
        raise InputError("a document's first message needs the file's name")
    kinds = _kinds(name)[0]
    named, size = [(first.name, [first.data])], len(first.data)
    async for message in messages:
        if message.name and kinds.count(SourceFile) != 1:
            named.append((message.name, []))
        named[-1][1].append(message.data)
        SourceFile.at(named[-1][0]).check_size(size := size + len(message.data))
    files = [SourceFile.of(b"".join(own), file_name) for file_name, own in named]
    if kinds.count(SourceFile) not in (0, len(files)):
        raise InputError(f"this call takes {kinds.count(SourceFile)} files, not {len(files)}")
    given = {
        Options: read(first.options, Options),
        Sequence[SourceFile]: files,
        bool: first.retranslate,
    }
    each = iter(files)
    return [next(each) if k is SourceFile else given[k] for k in kinds if k in (SourceFile, *given)]


def response(name: str, value: object) -> Any:
    return _pack(CALLS[name].output_type, _kinds(name)[1], [value])


def result(name: str, answer: Any) -> Any:
    if name == "merge":
        return list(document(answer))[-1]
    if name == "extract":
        parts = list(answer)
        return replace(read(parts[0], Extracted), data=b"".join(part.data for part in parts))
    if CALLS[name].server_streaming:
        return b"".join(piece.data for piece in answer)
    return next(iter(_unpack(answer, _kinds(name)[1])), None)


def pieces(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


def document_requests(*arguments: Any) -> Iterator[Any]:
    """Options, files, and whether to retranslate. The files are read now, so their errors show."""
    options = next((one for one in arguments if isinstance(one, Options)), Options())
    listed = chain.from_iterable(one if isinstance(one, list) else [one] for one in arguments)
    files = [(one.name, one.data()) for one in listed if isinstance(one, SourceFile)]
    head = {"options": write(options, pb.Options), "retranslate": arguments[-1] is True}
    return chain.from_iterable(
        chain(
            [pb.DocumentRequest(name=name, **head)],  # type: ignore[arg-type]
            (pb.DocumentRequest(data=piece) for piece in pieces(data)),
        )
        for name, data in files
    )


def progress_event(progress: Progress) -> pb.DocumentEvent:
    source, target = progress.languages
    return pb.DocumentEvent(
        progress=pb.Progress(
            done=progress.done, total=progress.total, source_language=source, target_language=target
        )
    )


def document_events(document: TranslatedDocument) -> Iterator[pb.DocumentEvent]:
    yield from (pb.DocumentEvent(segment=write(row, pb.DocumentSegment)) for row in document.rows)
    yield from (pb.DocumentEvent(data=piece) for piece in pieces(document.data))
    yield pb.DocumentEvent(summary=pb.DocumentSummary(kept=document.kept))


def document(events: Iterable[pb.DocumentEvent]) -> Iterator[Progress | TranslatedDocument]:
    rows, data, languages = list[Row](), list[bytes](), Pair("", "")
    for event in events:
        if event.HasField("progress"):
            languages = Pair(event.progress.source_language, event.progress.target_language)
            yield Progress(event.progress.done, event.progress.total, languages)
        elif event.HasField("segment"):
            rows.append(read(event.segment, Row))
        elif event.HasField("summary"):
            yield TranslatedDocument(languages, b"".join(data), rows, event.summary.kept)
        else:
            data.append(event.data)
