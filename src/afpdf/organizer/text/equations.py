"""What marks a line as an equation: a relation in it, or a number beside it."""

from __future__ import annotations

import re

RELATION = re.compile(r"[=≤≥≈≡∝∑∫∏≃≅≠⇌]")


EQUATION_NUMBER = re.compile(r"\((?:[A-Z][.\-]?)?\d{1,3}(?:[.\-]\d{1,3})*[a-z]?\)$")
