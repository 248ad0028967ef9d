"""Text that is printed twice in nearly one place. It reads once, and may be bold.

PDFium drops some second prints, which the engine then judges. The organizer judges those that stay in the evidence.
"""

from __future__ import annotations

# A second print thickens the strokes when it is moved by about the width of a hairline, up to that of a stem.
MIN_BOLD_SHIFT_EM, MAX_BOLD_SHIFT_EM = 0.002, 0.15
# One that lies further off, up to this, is a shadow.
MAX_SHADOW_SHIFT_EM = 0.2


def makes_bold(shift_em: float, *, same_colour: bool) -> bool:
    """Whether a second print makes the first bold. One in another colour is a shadow, however near."""
    return same_colour and MIN_BOLD_SHIFT_EM <= shift_em <= MAX_BOLD_SHIFT_EM
