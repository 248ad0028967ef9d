"""The errors afpdf raises. Each has a stable code, and its message gives a remedy."""

from __future__ import annotations

from typing import ClassVar


class AfpdfError(Exception):
    """Base of every error that afpdf raises on purpose."""

    code: ClassVar[str] = "error"


class NotAPdfError(AfpdfError):
    code = "not_a_pdf"


class DamagedError(AfpdfError):
    code = "damaged"


class PasswordRequiredError(AfpdfError):
    code = "password_required"


class WrongPasswordError(AfpdfError):
    code = "wrong_password"


class PageRangeError(AfpdfError):
    code = "page_range"


class OutputFailedError(AfpdfError):
    code = "output_failed"


class ResourceLimit(AfpdfError):
    code = "resource_limit"

    @classmethod
    def exceeded(cls, what: str, option: str, limit: float) -> ResourceLimit:
        """`what` names the thing that is too large; `option` is a field of `Limits`."""
        return cls(f"{what} exceeds limits.{option} ({limit:,}). Raise that option if you trust the file.")
