"""The smallest part of a text."""

from __future__ import annotations

from msgspec import Struct


class Run(Struct, frozen=True, omit_defaults=True, gc=False):
    """Text in one style. `href` is a URI as the PDF gives it, or `#page=N`; `note` is a footnote's `id`.

    The `text` of a formula is a form of it that reads on one line, and `printed` has its glyphs. Within a text, a
    formula also has `latex`.
    """

    text: str
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikethrough: bool = False
    superscript: bool = False
    subscript: bool = False
    code: bool = False
    href: str | None = None
    note: int | None = None
    latex: str = ""
    printed: str = ""
