"""What a PDF says about itself."""

from __future__ import annotations

import ctypes
import re
import warnings
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from afpdf.engine.file.source import Source, syntax_errors
from afpdf.engine.pdfium.native import data, pdfium, utf16, value
from afpdf.engine.pdfium.strings import one_line
from afpdf.model.evidence import Metadata
from afpdf.model.options import MIB

# A packet with a thumbnail and a long history of edits stays far below this.
MAX_XMP_BYTES = 4 * MIB

_XMP_KEYS = {
    "title": "dc:title", "author": "dc:creator", "subject": "dc:description", "keywords": "pdf:Keywords",
    "creator": "xmp:CreatorTool", "producer": "pdf:Producer", "created": "xmp:CreateDate", "modified": "xmp:ModifyDate",
}  # fmt: skip
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")


def read_metadata(document: int, source: Source, *, tagged: bool) -> Metadata:
    """The Info dictionary, and from XMP what that lacks."""

    def entry(key: bytes) -> str:
        return one_line(utf16(data(pdfium.FPDF_GetMetaText, document, key)))

    version = value(pdfium.FPDF_GetFileVersion, ctypes.c_int, document)
    language = one_line(utf16(data(pdfium.FPDFCatalog_GetLanguage, document))).replace("_", "-")
    info = Metadata(
        title=entry(b"Title"),
        author=entry(b"Author"),
        subject=entry(b"Subject"),
        keywords=entry(b"Keywords"),
        creator=entry(b"Creator"),
        producer=entry(b"Producer"),
        created=_iso_date(entry(b"CreationDate")),
        modified=_iso_date(entry(b"ModDate")),
        language=language if _LANGUAGE.fullmatch(language) else "",
        pdf_version=f"{version // 10}.{version % 10}" if version else "",
        encrypted=source.encrypted,
        tagged=tagged,
    )
    if not _may_gain_from_xmp(info, source):
        return info
    return replace(info, **{name: text for name, text in _read_xmp(source).items() if not getattr(info, name)})


def _may_gain_from_xmp(info: Metadata, source: Source) -> bool:
    """Opening the file in pikepdf takes longer than reading a short document, and most XMP only repeats Info."""
    lacking = [key for name, key in _XMP_KEYS.items() if not getattr(info, name)]
    if not source.may_hold(b"/Metadata") and not source.encrypted:
        return False
    return bool(lacking) and (source.encrypted or source.may_state(lacking))


def _read_xmp(source: Source) -> dict[str, str]:
    with suppress(*syntax_errors()), warnings.catch_warnings(action="ignore"):
        if len(source.pdf.Root.Metadata.read_raw_bytes()) > MAX_XMP_BYTES:
            return {}
        xmp = source.pdf.open_metadata()
        texts = {name: text for name, key in _XMP_KEYS.items() if (text := _xmp_text(xmp.get(key)))}
        return texts | {name: _xmp_date(texts[name]) for name in ("created", "modified") if name in texts}
    return {}


def _xmp_text(value: str | list[str] | set[str] | None) -> str:
    """Some producers leave a pair of brackets where they have nothing to say."""
    if isinstance(value, set):
        value = sorted(filter(None, value))
    parts = [value] if isinstance(value, str) else value or []
    return one_line("; ".join([part for part in parts if part and any(map(str.isalnum, part))]))


def _xmp_date(text: str) -> str:
    day, _, time = text.partition("T")
    return _iso_date(day.replace("-", "") + re.sub(r":|\.\d+", "", time))


def read_label(document: int, number: int) -> str:
    return one_line(utf16(data(pdfium.FPDF_GetPageLabel, document, number - 1)))


def _iso_date(text: str) -> str:
    found = _DATE.match(text)
    if not found:
        return ""
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = found.groups("")
    date = f"{year}-{month or '01'}-{day or '01'}"
    zone = utc or (zone_hours and f"{zone_hours}:{zone_minutes or '00'}")
    try:
        moment = datetime.fromisoformat(f"{date}T{hour or '00'}:{minute or '00'}:{second or '00'}{zone}")
    except ValueError:
        return ""
    return moment.isoformat() if hour else date
