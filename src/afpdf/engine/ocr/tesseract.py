"""The Tesseract program. Pixels go in and words come out, and nothing is written to disk."""

from __future__ import annotations

import io
import os
import subprocess
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from lxml import etree
from PIL import Image

from afpdf.engine.images.raster import Pixels
from afpdf.engine.ocr.installation import PROGRAM
from afpdf.engine.ocr.scan import DPI
from afpdf.engine.ocr.words import DESCENT_EM, Word

# A dense page takes a few seconds. One that takes this long is noise, and must not use up the time of the others.
PAGE_TIMEOUT_S = 180
# Tesseract's page segmentation modes: find the columns, or take all as one block of level lines.
WHOLE_PAGE, ONE_BLOCK = 3, 6
# It gives the height from descenders to ascenders, which is this much of the type size.
LINE_HEIGHT_EM = 0.92


class OcrFailure(Exception):
    """Tesseract gave no answer for a picture. The message says why."""


def recognise(pixels: Pixels, languages: Sequence[str], mode: int = WHOLE_PAGE) -> list[Word]:
    """The words in grey `pixels`, in Tesseract's reading order."""
    settings = ["-l", "+".join(languages), "--dpi", str(DPI), "--psm", str(mode), "-c", "tessedit_create_hocr=1"]
    try:
        done = _run(pixels, settings)
        if done.returncode:
            remark = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise OcrFailure(f"Tesseract ended with code {done.returncode}. {remark}".strip())
        return list(_words(etree.fromstring(done.stdout, etree.XMLParser(resolve_entities=False))))
    except subprocess.TimeoutExpired:
        raise OcrFailure(f"Tesseract took more than {PAGE_TIMEOUT_S} s.") from None
    except OSError as error:
        raise OcrFailure(f"Tesseract could not be started: {error.strerror}.") from None
    except (etree.XMLSyntaxError, LookupError, ValueError):
        raise OcrFailure("Tesseract's answer could not be read.") from None


def _run(pixels: Pixels, settings: list[str]) -> subprocess.CompletedProcess[Any]:
    """Tesseract reads a pipe byte by byte, which adds a tenth to its time. Linux has files in memory instead."""
    picture = io.BytesIO()
    Image.fromarray(pixels).save(picture, "TIFF")
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # pages share the cores better than its threads do
    run = partial(subprocess.run, capture_output=True, timeout=PAGE_TIMEOUT_S, env=environment)
    if not (hasattr(os, "memfd_create") and os.path.exists("/proc/self/fd") and os.path.islink("/dev/stdin")):
        return run([PROGRAM, "-", "-", *settings], input=picture.getvalue())
    with open(os.memfd_create("page"), "w+b") as file:
        file.write(picture.getbuffer())
        file.seek(0)
        return run([PROGRAM, "/dev/stdin", "-", *settings], stdin=file)


def _words(hocr: etree._Element) -> Iterator[Word]:
    for line in hocr.iterfind(".//{*}p/{*}span"):
        facts = _properties(line)
        left, top, right, bottom = facts["bbox"]
        slope, lift = facts.get("baseline", (0, 0))
        size = max(facts.get("x_size", (bottom - top,))[0], 1) / LINE_HEIGHT_EM
        turn = -round(facts.get("textangle", (0,))[0]) % 360
        for span in line:
            if not (text := "".join("".join(map(str, span.itertext())).split())):
                continue
            own = _properties(span)
            (x0, y0, x1, y1), confidence = own["bbox"], own["x_wconf"][0] / 100
            if turn % 180:
                yield Word(text, left, right, y1, y1 - y0, turn=turn, confidence=confidence)
            else:
                baseline = (
                    bottom + lift + slope * ((x0 + x1) / 2 - left) if "baseline" in facts else y1 - DESCENT_EM * size
                )
                from_right = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
                yield Word(text, x0, x1, baseline, size, from_right, confidence=confidence)


def _properties(element: etree._Element) -> dict[str, Sequence[float]]:
    """hOCR keeps them in the title, as in `bbox 10 20 90 45; x_wconf 96`."""
    parts = [part.split() for part in element.get("title", "").split(";")]
    return {name: [float(value) for value in values] for name, *values in parts}
