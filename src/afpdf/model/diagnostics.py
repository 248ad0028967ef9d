"""What afpdf could not do, or did on thin evidence."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Diagnostic(Struct, frozen=True, omit_defaults=True):
    """One finding. `code` is stable; `pages` count from 1 and are empty when it concerns the whole document."""

    code: str
    severity: Literal["info", "warning", "error"]
    message: str
    pages: tuple[int, ...] = ()
    count: int | None = None
