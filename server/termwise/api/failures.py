"""An error as each protocol reports it."""

import logging
from typing import NamedTuple

from termwise.base import errors

_STATUSES: dict[type[Exception], tuple[str, int]] = {
    errors.TokenError: ("UNAUTHENTICATED", 401),
    errors.ForbiddenError: ("PERMISSION_DENIED", 403),
    errors.NotFoundError: ("NOT_FOUND", 404),
    errors.InputError: ("INVALID_ARGUMENT", 400),
    errors.OverloadError: ("RESOURCE_EXHAUSTED", 429),
    errors.EngineError: ("UNAVAILABLE", 503),
}


class Failure(NamedTuple):
    grpc_status: str
    http_status: int
    message: str


def described(error: Exception) -> Failure:
    for kind, statuses in _STATUSES.items():
        if isinstance(error, kind):
            return Failure(*statuses, str(error)[:1000])
    if isinstance(error, OSError) and error.strerror:
        return Failure("UNAVAILABLE", 503, f"the server's disk failed: {error.strerror.lower()}")
    # Its message may quote the text, so only its kind is told.
    logging.getLogger("termwise").error("a call failed with %s", type(error).__name__)
    return Failure("INTERNAL", 500, f"internal error: {type(error).__name__}")
