"""Which PDFium this is."""

from __future__ import annotations

from pathlib import Path

import pypdfium2
import pypdfium2_raw


def describe_build() -> dict[str, str]:
    folder = Path(pypdfium2_raw.__file__).parent
    bundled = (path for path in folder.glob("*pdfium*") if path.suffix in (".so", ".dylib", ".dll"))
    return {
        "pdfium_version": str(pypdfium2.PDFIUM_INFO),
        "pypdfium2_version": str(pypdfium2.PYPDFIUM_INFO),
        "library_path": str(next(bundled, "the system's library")),
    }
