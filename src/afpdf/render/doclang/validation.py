"""Explain what is wrong with a DocLang archive, whoever made it."""

from __future__ import annotations

import io
import re
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import doclang  # type: ignore[import-untyped]
from lxml import etree
from msgspec import Struct
from PIL import Image

from afpdf.model.options import MIB
from afpdf.render.doclang import limits, rules
from afpdf.render.doclang.limits import DOCUMENT
from afpdf.render.doclang.markup import NAMESPACE
from afpdf.render.doclang.schema import installed_schemas
from afpdf.render.plain import printable

MOST_PROBLEMS = 100  # after so many, the rest repeat the same mistake
# What validation will unpack and parse. Every consumer refuses far less; a parsed element takes about 300 bytes.
_MOST_BYTES = 4 * limits.DOCLING_MAX_BYTES
_MOST_XML_BYTES = 2 * limits.DOCLING_MAX_XML_BYTES
_MOST_ELEMENTS = 4 * limits.DOCLING_MAX_ELEMENTS
_MOST_PACKAGE_XML_BYTES = 16 * MIB
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)
_ENCRYPTED = 0x1
_DECLARES_0_12 = re.compile(rb"""<doclang\s[^>]{0,1000}version=["']0\.12["']""")
_NEW_IN_0_12 = ("Element 'location'", "Element 'surface'")


class Problem(Struct, frozen=True, omit_defaults=True):
    """An `error` makes an archive invalid. A `warning` is about a valid one that some consumer will stumble on."""

    severity: Literal["error", "warning", "info"]
    part: str  # empty where the whole archive is meant
    message: str
    line: int | None = None


def validate_archive(source: bytes | Path) -> list[Problem]:
    """The problems of an archive, errors first. Raises `OSError` only if a path cannot be opened."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, bytes):
            data, source = source, Path(folder, "archive.dclx")
            source.write_bytes(data)
        problems = sorted(_problems(source), key=lambda problem: problem.severity != "error")
    if len(problems) > MOST_PROBLEMS:
        problems[MOST_PROBLEMS:] = [Problem("info", "", "There are more problems, which are not listed.")]
    return [Problem(p.severity, printable(p.part), printable(p.message), p.line) for p in problems]


def _problems(path: Path) -> list[Problem]:
    with path.open("rb") as stream:
        try:
            with ZipFile(stream) as archive:
                if fatal := list(_unreadable(archive)):
                    return fatal
                xml = archive.read(DOCUMENT)
                advice = list(_consumer_warnings(archive, xml))
        except _ZIP_ERRORS as error:
            return [Problem("error", "", f"This is not a readable ZIP archive: {error}.")]
    if limits.has_more_elements(xml, _MOST_ELEMENTS):
        return [Problem("error", DOCUMENT, f"It has over {_MOST_ELEMENTS:,} elements, too many to check."), *advice]
    problems = list(_official(path))
    if "0.12" not in installed_schemas() and _DECLARES_0_12.search(xml):
        # Docling holds the `doclang` package at a version that does not know these. Our own rules check the locations.
        problems = [problem for problem in problems if not problem.message.startswith(_NEW_IN_0_12)]
    if not any(problem.severity == "error" and problem.part in ("", DOCUMENT) for problem in problems):
        problems += _broken_rules(xml)
    return problems + advice


def _unreadable(archive: ZipFile) -> Iterator[Problem]:
    """What stops an archive from being unpacked safely. Sizes are checked before anything is inflated."""
    parts = archive.infolist()
    refused = [Problem("error", part.filename, reason) for part in parts if (reason := _refusal(part))]
    if DOCUMENT not in archive.namelist():
        refused.append(Problem("error", DOCUMENT, "It is missing. The markup must be at the top of the archive."))
    if sum(part.file_size for part in parts) > _MOST_BYTES:
        refused.append(Problem("error", "", f"It unpacks to over {_MOST_BYTES:,} bytes, too many to check."))
    yield from refused
    if not refused and (damaged := archive.testzip()):
        yield Problem("error", damaged, "It is damaged: its header or checksum is wrong.")


def _refusal(part: ZipInfo) -> str:
    if part.flag_bits & _ENCRYPTED:
        return "It is encrypted."
    if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "It is neither stored nor deflated, the two methods that a package may use."
    most = _MOST_XML_BYTES if part.filename == DOCUMENT else _MOST_PACKAGE_XML_BYTES
    if part.filename.endswith((".xml", ".rels")) and part.file_size > most:
        return f"It unpacks to over {most:,} bytes of XML, too many to check."
    return ""


class _NoSchematron:
    """Stands in for Saxon, so that the official validator applies its XSD and its rules for the package."""

    def validate(self, xml_path: Path, **options: object) -> list[doclang.SchematronViolation]:
        return []


def _official(path: Path) -> Iterator[Problem]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            doclang.validate(path, schematron=_NoSchematron())
            problems = []
        except doclang.ValidationError as failure:
            problems = [
                _schema_problem(error.get("message") or error["error"], error.get("line"))
                for error in failure.xsd_errors
            ]
            problems += [Problem("error", error["location"], error["message"]) for error in failure.archive_errors]
        except (doclang.PackagingError, ValueError) as failure:  # the latter for a URI that cannot be split
            problems = [Problem("error", "", str(failure).replace(str(path), "the archive"))]
    yield from problems
    yield from (Problem("warning", "", str(w.message)) for w in caught if issubclass(w.category, UserWarning))


def _schema_problem(message: str, line: int | None) -> Problem:
    if "No matching global declaration" in message:
        message = f'The root element must be <doclang xmlns="{NAMESPACE}">.'
    return Problem("error", DOCUMENT, message.replace(f"{{{NAMESPACE}}}", ""), line)


def _broken_rules(xml: bytes) -> Iterator[Problem]:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    for element, message in islice(rules.violations(root), MOST_PROBLEMS + 1):
        yield Problem("error", DOCUMENT, message, element.sourceline)
    if root.prefix:
        yield Problem("warning", DOCUMENT, "DocLang is not the default namespace, so Docling reads an empty document.")
    if root.find(f".//{{{NAMESPACE}}}track") is not None:
        yield Problem("info", DOCUMENT, "The timing of audio and video tracks was not checked.")


def _consumer_warnings(archive: ZipFile, xml: bytes) -> Iterator[Problem]:
    parts = archive.infolist()
    pixels = 0
    for part in parts:
        if limits.is_image(part.filename) and part.file_size <= limits.DOCLING_MAX_IMAGE_BYTES:
            if (count := _pixels(archive, part)) is None:
                yield Problem("warning", part.filename, "It is not a PNG, JPEG, WebP or GIF that Docling can load.")
            pixels = max(pixels, count or 0)
    yield from (Problem("warning", "", refusal.message) for refusal in limits.refusals(parts, xml, pixels))


def _pixels(archive: ZipFile, part: ZipInfo) -> int | None:
    """From the image's header; nothing is decoded."""
    with archive.open(part) as stream, warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(io.BytesIO(stream.read(part.file_size)), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
                return image.width * image.height
        except (OSError, ValueError, Image.DecompressionBombError):
            return None
