"""The errors that users see. Each message is one line that names the cause."""

import logging
from typing import Self


class TermwiseError(Exception):
    """Base of every error that Termwise raises on purpose."""

    without_flags = ""
    """The message for the web page, if the usual one names a command's flags."""

    def advising(self, flags: str, in_words: str) -> Self:
        self.without_flags, self.args = f"{self}; {in_words}", (f"{self}; {flags}",)
        return self


class InputError(TermwiseError):
    """The request or a file is at fault: exit status 2, gRPC INVALID_ARGUMENT."""


class NotFoundError(InputError):
    """A named profile, upload or model does not exist: gRPC NOT_FOUND."""


class ConflictError(InputError):
    """Someone else has changed a segment since it was read: gRPC ABORTED."""


class TokenError(InputError):
    """The token is missing or wrong: gRPC UNAUTHENTICATED."""


class ForbiddenError(InputError):
    """The token does not allow this: gRPC PERMISSION_DENIED."""


class EngineError(TermwiseError):
    """The engine, the store or the server failed: exit status 3, gRPC UNAVAILABLE."""


class DamagedError(EngineError):
    """A file of the store is no longer as it was written."""


class TransientError(EngineError):
    """The engine died or was busy. The same request may well succeed in a moment."""


class OverloadError(EngineError):
    """The queue is full: gRPC RESOURCE_EXHAUSTED, HTTP 429."""


def first_line(error: BaseException) -> str:
    """A library's error, cut to fit a one-line message."""
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        return "a library cannot be loaded; install Microsoft's Visual C++ Redistributable (x64)"
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def told(error: BaseException, names_flags: bool = True) -> str:
    """What a caller may be told. A foreign error's message may quote the text."""
    if isinstance(error, TermwiseError):
        return (str(error) if names_flags else error.without_flags or str(error))[:1000]
    if isinstance(error, OSError) and error.strerror:
        return f"the server's disk failed: {error.strerror.lower()}"
    logging.getLogger("termwise").error("a call failed with %s", type(error).__name__)
    return f"internal error: {type(error).__name__}"
