"""What the dialects share: reading a request, picking its profile, and reporting errors."""

import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from termwise.api import peers
from termwise.api.access import Access
from termwise.api.failures import statuses
from termwise.base.errors import InputError, TokenError, told
from termwise.engines.base import Priority
from termwise.service.requests import Options
from termwise.service.service import Service
from termwise.text import languages

LARGEST_BODY = 16 << 20


@dataclass(eq=False)
class Site:
    service: Service
    access: Access
    grpc_address: str


class TooLargeError(InputError):
    """HTTP 413."""


class Fields:
    """A request's query, form or JSON object, with their types checked."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def texts(self, name: str) -> list[str]:
        value = self.values.get(name)
        listed = [] if value is None else value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in listed):
            raise InputError(f"{name} must be text")
        return listed

    def text(self, name: str) -> str:
        return "".join(self.texts(name)[:1])

    def required(self, name: str) -> str:
        if not (text := self.text(name)).strip():
            raise InputError(f"{name} is missing")
        return text

    def decoded[T](self, name: str, kind: type[T]) -> T:
        try:
            return msgspec.convert(self.values.get(name), kind, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"{name} is missing or malformed") from None

    def objects(self, name: str) -> list[Fields]:
        listed = self.values.get(name) or []
        if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
            raise InputError(f"{name} must be a list of objects")
        return list(map(Fields, listed))


@dataclass
class Call:
    site: Site
    request: Request

    async def body(self, limit: int = LARGEST_BODY) -> bytes:
        data, stated = bytearray(), int(self.request.headers.get("content-length", 0))
        if stated <= limit:
            async for chunk in self.request.stream():
                data += chunk
                if len(data) > limit:
                    break
        if max(stated, len(data)) > limit:
            raise TooLargeError(f"the request is larger than the limit of {limit >> 20} MiB")
        return bytes(data)

    def query(self) -> Fields:
        return Fields(_grouped(self.request.scope["query_string"]))

    async def json(self) -> Any:
        return _json(await self.body())

    async def fields(self) -> Fields:
        data, kind = await self.body(), self.request.headers.get("content-type", "")
        if kind.startswith("multipart/"):
            own = await self._multipart(data)
        elif data and "json" in kind:
            if not isinstance(own := _json(data), dict):
                raise InputError("the body is not a JSON object")
        else:
            own = _grouped(data)
        return Fields(self.query().values | own)

    async def _multipart(self, data: bytes) -> dict[str, Any]:
        async def receive() -> dict[str, Any]:
            return {"type": "http.request", "body": data}

        try:
            form = await Request(self.request.scope, receive).form(max_files=0)
        except HTTPException, ValueError:
            raise InputError("the form cannot be read") from None
        return _unwrapped({name: form.getlist(name) for name in form})

    def service(self, token: str | None = None) -> Service:
        """As the holder of this token, by default the header's, may use it."""
        bearer = self.request.headers.get("authorization", "").removeprefix("Bearer ")
        own = bearer if token is None else token
        return self.site.access.open(self.site.service, own, self._is_own)

    def _is_own(self) -> bool:
        ends = [self.request.scope.get(side) for side in ("client", "server")]
        return all(ends) and peers.is_own(*(peers.End.of(*end) for end in ends if end))

    def asking(
        self, token: str | None, profile: str, source: str = "", target: str = ""
    ) -> tuple[Service, Options]:
        service, options = (
            self.service(token),
            Options(source, target, profile, priority=Priority.INTERACTIVE),
        )
        service.resolved(options)
        return service, options

    async def asking_by_key(self, key: str) -> tuple[Service, Options]:
        """An API key is TOKEN, @PROFILE or TOKEN@PROFILE. Without tokens, a bare name does too."""
        token, _, profile = key.partition("@")
        if not (self.site.access.demands_token or self.site.service.is_token(token)):
            names = [own.name for own in await self.service("").list_profiles()]
            if key in names:
                profile = key
            elif names and token and not profile:  # or it would go without the customer's terms
                keys = ", ".join(f"@{name}" for name in names)
                raise TokenError(f"the key names no profile: use {keys}, or @ for the default")
        return self.asking(token, profile)


def in_languages(service: Service, options: Options, source: str, target: str) -> Options:
    """Many tools send only "zh" or "pt". The profile's tag then says which."""
    known = service.resolved(options)
    own = known.source_language, known.target_language

    def finer(code: str, tags: Iterable[str]) -> str:
        if not code or "-" in (asked := languages.parse(code)):
            return code
        return next((t for t in tags if languages.primary(t) == languages.primary(asked)), code)

    return replace(
        options, source_language=finer(source, own), target_language=finer(target, own[::-1])
    )


def listed_languages(service: Service, variants: tuple[str, ...]) -> list[str]:
    own = service.model_languages()
    return sorted([*own, *(tag for tag in variants if languages.primary(tag) in own)])


def _json(data: bytes) -> Any:
    try:
        value = json.loads(data)
        json.dumps(value, ensure_ascii=False).encode()  # JSON can spell half a character
    except ValueError, RecursionError:
        raise InputError("the body is not valid JSON") from None
    return value


def _grouped(encoded: bytes) -> dict[str, Any]:
    values = defaultdict(list)
    try:
        for name, value in parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict"):
            values[name].append(value)
    except ValueError:
        raise InputError("the request's text is not UTF-8") from None
    return _unwrapped(values)


def _unwrapped(values: dict[str, list[Any]]) -> dict[str, Any]:
    return {name: own[0] if len(own) == 1 else own for name, own in values.items()}


Handler = Callable[[Call], Awaitable[Any]]


@dataclass
class Dialect:
    """A handler returns a response, or what JSON is made of."""

    error_field: str
    """A dot parts the names of nested objects."""
    statuses: dict[int, int] = field(default_factory=dict)
    """Where the dialect answers with another status than is usual."""
    _handlers: list[tuple[str, str, Handler]] = field(default_factory=list)

    def route(self, methods: str, *paths: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self._handlers += [(methods, path, handler) for path in paths]
            return handler

        return register

    def routes(self, site: Site) -> list[Route]:
        return [
            Route(path, partial(self._answer, site, handler), methods=methods.split())
            for methods, path, handler in self._handlers
        ]

    async def _answer(self, site: Site, handler: Handler, request: Request) -> Response:
        """A handler outlives its client, so work that was timed out on ends in the cache."""
        try:
            answer = await handler(Call(site, request))
            return answer if isinstance(answer, Response) else JSONResponse(answer)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            status, message = statuses(error)[1], told(error, names_flags=False)
            status = 413 if isinstance(error, TooLargeError) else self.statuses.get(status, status)
            headers = {"Retry-After": "2"} if status == 429 else None
            body: Any = message
            for name in reversed(self.error_field.split(".")):
                body = {name: body}
            return JSONResponse(body, status, headers)
