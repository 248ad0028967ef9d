"""Strings that come from a PDF's dictionaries."""

from __future__ import annotations

import re

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n|[\r\v\f]")


def clean(text: str) -> str:
    """Text without control characters, other than tab and line feed."""
    return _LINE_BREAK.sub("\n", _NOT_TEXT.sub("", text))


def one_line(text: str) -> str:
    return re.sub("[ \t\n]+", " ", clean(text)).strip()
