"""The check of our own markup against the official XSD, which the `doclang` package carries."""

from __future__ import annotations

import io
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lxml import etree

from afpdf.model.errors import OutputFailedError
from afpdf.render.doclang.markup import NAMESPACE


def check_markup(xml: bytes, version: str) -> None:
    """Raise `OutputFailedError` unless `xml` is valid. Only one page at a time is held as a tree."""
    breaks = etree.iterparse(
        io.BytesIO(xml), tag=f"{{{NAMESPACE}}}page_break", schema=official_schema(version), huge_tree=True
    )
    try:
        for _, page_break in breaks:
            root = page_break.getroottree().getroot()
            del root[: root.index(page_break)]
    except etree.XMLSyntaxError as error:
        raise OutputFailedError(
            f"afpdf built markup that is not valid DocLang {version}: {error}. "
            "Please report this with the PDF; Markdown and JSON export do not depend on it."
        ) from error


@cache
def official_schema(version: str) -> etree.XMLSchema:
    """Compiled once for each version. Call it before forking, and no worker pays for it."""
    spec = find_spec("doclang")  # importing the package takes longer than checking a paper
    path = Path(spec.origin).parent / "schemas" / version / "doclang.xsd" if spec and spec.origin else None
    if path is None or not path.is_file():
        raise OutputFailedError(f"No schema for DocLang {version} is installed. Reinstall the `doclang` package.")
    return etree.XMLSchema(etree.fromstring(path.read_bytes()))
