"""What marks a line as an equation: a relation in it, or a number beside it."""

from __future__ import annotations

import re

EQUATION_NUMBER = re.compile(r"\((?:[A-Z][.\-]?)?\d{1,3}(?:[.\-]\d{1,3})*[a-z]?\)$")
RELATIONS = "=≤≥≈≡∝∑∫∏≃≅≠⇌"
RELATION = re.compile(f"[{RELATIONS}]")


def has_relation(text: str) -> bool:
    return "=" in text if text.isascii() else RELATION.search(text) is not None
