"""An error as each protocol reports it."""

from termwise.base import errors

_STATUSES: dict[type[Exception], tuple[str, int]] = {
    errors.TokenError: ("UNAUTHENTICATED", 401),
    errors.ForbiddenError: ("PERMISSION_DENIED", 403),
    errors.NotFoundError: ("NOT_FOUND", 404),
    errors.ConflictError: ("ABORTED", 409),
    errors.InputError: ("INVALID_ARGUMENT", 400),
    errors.OverloadError: ("RESOURCE_EXHAUSTED", 429),
    errors.EngineError: ("UNAVAILABLE", 503),
    OSError: ("UNAVAILABLE", 503),
    Exception: ("INTERNAL", 500),
}


def statuses(error: Exception) -> tuple[str, int]:
    """gRPC's and HTTP's."""
    return next(own for kind, own in _STATUSES.items() if isinstance(error, kind))
