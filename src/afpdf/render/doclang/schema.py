"""The check of our own markup against the official XSD, which the `doclang` package carries."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lxml import etree

from afpdf.model.errors import OutputFailedError


class _NoTree:
    """A parser's target that takes no events, so that the markup is checked as it passes and nothing is built."""

    def close(self) -> None:
        pass


def check_markup(xml: bytes, version: str) -> None:
    """Raise `OutputFailedError` unless `xml` is valid."""
    if fault := _first_fault(xml, official_schema(version)):
        raise OutputFailedError(
            f"afpdf built markup that is not valid DocLang {version}: {fault.rstrip('.')}. "
            "Please report this with the PDF; Markdown and JSON export do not depend on it."
        )


def _first_fault(xml: bytes, schema: etree.XMLSchema) -> str:
    parser = etree.XMLParser(schema=schema, target=_NoTree(), huge_tree=True)  # type: ignore[call-overload]
    try:
        etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        return str(error)
    # With a target, lxml only logs what the schema refuses.
    return next((entry.message for entry in parser.error_log.filter_from_errors()), "")


def installed_schemas() -> dict[str, Path]:
    """The XSD of each version that the `doclang` package knows."""
    spec = find_spec("doclang")  # importing the package takes longer than checking a paper
    paths = Path(spec.origin).parent.glob("schemas/*/doclang.xsd") if spec and spec.origin else ()
    return {path.parent.name: path for path in paths}


@cache
def official_schema(version: str) -> etree.XMLSchema:
    """Compiled once for each version. Call it before forking, and no worker pays for it."""
    path = installed_schemas().get(version)
    if path is None:
        raise OutputFailedError(f"No schema for DocLang {version} is installed. Reinstall the `doclang` package.")
    return etree.XMLSchema(etree.fromstring(path.read_bytes()))
