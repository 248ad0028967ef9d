"""The fonts that are made for mathematics, known by their names."""

from __future__ import annotations

import re
from functools import lru_cache

_NAME = re.compile(
    r"math(?!ematicalpi)|^cm(?:mi|b?sy|ex)|^ms[ab]m|^eu(?:ex|[frs][mb])\d|^(?:r|n|new)?[tp]xb?(?:mi|sy|ex)|^r[tp]x[rb]$|"
    r"^kp-+m-|^r?mt(?:2|mi|sy|ex|ms)|^(?:rsfs|bbold|bbm|dsrom|dsss|stmary|wasy|lasy|esint)[a-z]*\d|^(?:mn|fd)symbol",
    re.I,
)


@lru_cache(maxsize=1024)
def is_maths_font(name: str) -> bool:
    return _NAME.search(name) is not None
