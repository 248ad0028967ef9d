"""The errors afpdf raises. Each has a stable code, and its message gives a remedy."""

from __future__ import annotations

from typing import ClassVar


class AfpdfError(Exception):
    """Base of every error that afpdf raises on purpose."""

    code: ClassVar[str] = "error"


class UsageError(AfpdfError, ValueError):
    """An argument or option is wrong, whatever the document."""

    code = "usage"


class NotFoundError(AfpdfError):
    """The input is missing or cannot be read."""

    code = "not_found"


class NotAPdfError(AfpdfError):
    code = "not_a_pdf"


class DamagedError(AfpdfError):
    code = "damaged"


class PasswordRequiredError(AfpdfError):
    code = "password_required"


class WrongPasswordError(AfpdfError):
    code = "wrong_password"


class NoTextLayerError(AfpdfError):
    """The requested pages parse but hold no text. `pages` is the document's page count."""

    code = "no_text_layer"

    def __init__(self, message: str, pages: int = 0) -> None:
        super().__init__(message)
        self.pages = pages


class PageRangeError(AfpdfError):
    code = "page_range"


class UnknownSectionError(AfpdfError):
    code = "unknown_section"


class AmbiguousSectionError(AfpdfError):
    code = "ambiguous_section"


class InvalidResultError(AfpdfError):
    """A file is not a saved result with evidence."""

    code = "invalid_result"


class EngineCrashError(AfpdfError):
    code = "engine_crash"


class OcrUnavailableError(AfpdfError):
    """OCR was asked for, and Tesseract or one of the languages is not installed."""

    code = "ocr_unavailable"


class InternalError(AfpdfError):
    """A worker met a fault in afpdf itself."""

    code = "internal"


class OutputExistsError(AfpdfError):
    code = "output_exists"


class OutputFailedError(AfpdfError):
    code = "output_failed"


class ResourceLimit(AfpdfError):
    code = "resource_limit"

    @classmethod
    def exceeded(cls, what: str, option: str, limit: float) -> ResourceLimit:
        """`what` names the thing that is too large; `option` is a field of `Limits`."""
        return cls(f"{what} exceeds limits.{option} ({limit:,}). Raise that option if you trust the file.")


class TimeLimit(ResourceLimit):
    code = "timeout"


class PartialResultWarning(UserWarning):
    """Some pages are missing from a result that has no diagnostics to say so."""
