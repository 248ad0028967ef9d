"""Whether Tesseract is installed, and with which languages."""

from __future__ import annotations

import re
import shutil
import subprocess
from functools import cache
from typing import Any

from afpdf.model.errors import OcrUnavailableError

PROGRAM = "tesseract"
OLDEST_VERSION = 5
ANSWER_TIMEOUT_S = 30
INSTALL = "Install it with `apt-get install tesseract-ocr`, or `brew install tesseract` on macOS."


def describe_tesseract() -> dict[str, Any]:
    try:
        return {"available": True, "version": _version(), "path": shutil.which(PROGRAM), "languages": _languages()}
    except OcrUnavailableError as error:
        return {"available": False, "problem": str(error)}


def require_tesseract(languages: tuple[str, ...]) -> None:
    """Raise unless Tesseract can read these languages. It is asked once for all documents."""
    _require(languages, shutil.which(PROGRAM))


@cache
def _require(languages: tuple[str, ...], path: str | None) -> None:
    _version()
    installed = _languages()
    if missing := [language for language in languages if language not in installed]:
        names = [language.lower().replace("_", "-").replace("/", "-") for language in missing]
        packages = " ".join(f"tesseract-ocr-{name}" for name in names)
        raise OcrUnavailableError(
            f"Tesseract lacks the language {', '.join(missing)}; it has {', '.join(installed) or 'none'}. Correct "
            f"ocr.languages, or run `apt-get install {packages}`, or `brew install tesseract-lang` on macOS."
        )


def _version() -> str:
    found = re.search(r"tesseract v?((\d+)\S*)", _ask("--version"))
    if not found or int(found[2]) < OLDEST_VERSION:
        version = found[1] if found else "of no known version"
        raise OcrUnavailableError(f"OCR needs Tesseract {OLDEST_VERSION}, and this one is {version}. {INSTALL}")
    return found[1]


def _languages() -> list[str]:
    """After a line of introduction comes one name a line. `osd` finds a page's direction, and reads nothing."""
    return [name for name in _ask("--list-langs").splitlines()[1:] if name not in ("", "osd")]


def _ask(question: str) -> str:
    try:
        return subprocess.run(
            [PROGRAM, question],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=ANSWER_TIMEOUT_S,
            check=True,
        ).stdout
    except FileNotFoundError:
        raise OcrUnavailableError(f"OCR needs Tesseract, and `{PROGRAM}` is not on the PATH. {INSTALL}") from None
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrUnavailableError(f"Tesseract does not run: {error} {INSTALL}") from None
