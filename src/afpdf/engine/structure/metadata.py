"""What a PDF says about itself."""

from __future__ import annotations

import ctypes
import re
from datetime import datetime

from afpdf.engine.pdfium.native import data, pdfium, utf16, value
from afpdf.engine.pdfium.strings import one_line
from afpdf.model.evidence import Metadata

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")


def read_metadata(document: int, *, encrypted: bool, tagged: bool) -> Metadata:
    def entry(key: bytes) -> str:
        return one_line(utf16(data(pdfium.FPDF_GetMetaText, document, key)))

    version = value(pdfium.FPDF_GetFileVersion, ctypes.c_int, document)
    language = one_line(utf16(data(pdfium.FPDFCatalog_GetLanguage, document))).replace("_", "-")
    return Metadata(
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
        encrypted=encrypted,
        tagged=tagged,
    )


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
