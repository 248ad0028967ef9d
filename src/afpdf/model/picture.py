"""Encoded images."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

ImageFormat = Literal["png", "jpeg"]
Strips = bytes  # some of an image's level strips, all of one height: 1 or 0 for each, from the top
EVERYWHERE: Strips = b"\x01"


class Picture(Struct, frozen=True):
    """A PNG, which may have a palette, or an RGB or grey JPEG."""

    data: bytes
    format: ImageFormat
    width_px: int
    height_px: int

    @property
    def extension(self) -> str:
        return "jpg" if self.format == "jpeg" else self.format


class ImageSpec(Struct, frozen=True):
    """How to render. `auto` is the fastest legible encoding, and grey where there is no colour."""

    dpi: float = 144
    format: Literal["auto", "png", "jpeg"] = "auto"
