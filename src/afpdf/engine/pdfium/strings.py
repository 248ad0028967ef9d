"""Strings that come from a PDF's dictionaries."""

from __future__ import annotations

import re

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n|[\r\v\f]")
_BLANKS = re.compile("[ \t\n]+")


def decode(string: bytes, otherwise: str) -> str:
    """A PDF string by its byte order mark, or in the encoding `otherwise` if it has none."""
    if string[:2] in (b"\xfe\xff", b"\xff\xfe"):
        return string.decode("utf-16", "replace")
    return string.decode("utf-8-sig" if string[:3] == b"\xef\xbb\xbf" else otherwise, "replace")


def clean(text: str) -> str:
    """Text without control characters, other than tab and line feed."""
    return text if text.isprintable() else _LINE_BREAK.sub("\n", _NOT_TEXT.sub("", text))


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", clean(text)).strip()
