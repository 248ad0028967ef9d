"""Reading pikepdf objects that may be of any type. Importing this module imports pikepdf."""

from __future__ import annotations

import warnings
import zlib
from collections.abc import Iterator
from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String, parse_content_stream

from afpdf.engine.text import clean
from afpdf.model.options import MIB


def as_list(value: Any) -> list[Any]:
    """The items of an array, where a lone value stands for an array of one."""
    if isinstance(value, Array):
        return [value[index] for index in range(len(value))]  # iterating ends in a C++ exception, which is slow
    return [] if value is None else [value]


def as_dictionary(value: Any) -> Any:
    return value if isinstance(value, Dictionary | Stream) else {}


def as_int(value: Any, default: int = 0) -> int:
    return value if type(value) is int else default


def as_text(value: Any) -> str:
    """A text string, a text stream, or a name without its slash."""
    if isinstance(value, Name):
        try:
            return clean(str(value)[1:])
        except UnicodeDecodeError:
            return value.unparse().decode("latin-1")[1:]
    if isinstance(value, Stream):
        value = String(value.read_bytes())
    if not isinstance(value, String):
        return ""
    try:
        return clean(str(value))
    except UnicodeDecodeError:
        return clean(bytes(value).decode("utf-8", "replace"))


def lineage(node: Any, key: str) -> Iterator[Any]:
    """A dictionary and those that `key` leads up to, each once."""
    seen = set()
    while isinstance(node, Dictionary) and node.objgen not in seen:
        if node.is_indirect:
            seen.add(node.objgen)
        yield node
        node = node.get(key)


def instructions(holder: Any, operators: str) -> list[Any]:
    """The instructions of a page or stream that have one of these operators, as far as it can be parsed."""
    with warnings.catch_warnings(action="ignore"):
        return parse_content_stream(holder, operators)


def painted_forms(holder: Any, resources: Any, above: tuple[Any, ...] = ()) -> Iterator[Any]:
    """The Form XObjects that a page or form paints, nested ones too, in painting order."""
    resources = as_dictionary(holder.get("/Resources", resources))
    known = as_dictionary(resources.get("/XObject"))
    for instruction in instructions(holder, "Do") if known else ():
        operands = instruction.operands
        form = known.get(operands[0]) if operands and isinstance(operands[0], Name) else None
        if isinstance(form, Stream) and form.get("/Subtype") == Name.Form:
            yield form
            if form.objgen not in above:
                yield from painted_forms(form, resources, (*above, form.objgen))


def has_sound_content(page: Any, *, file_is_damaged: bool) -> bool:
    """Whether the content streams that a page names exist, and begin as their filter demands."""
    if "/Contents" not in page:
        # qpdf drops a reference to a missing object, so only the resources show that there was content.
        resources = as_dictionary(page.get("/Resources"))
        return page.get("/Type") == Name.Page and not (
            file_is_damaged and ("/Font" in resources or "/XObject" in resources)
        )
    for stream in as_list(page["/Contents"]):
        if not isinstance(stream, Stream):
            return False
        if as_list(stream.get("/Filter"))[:1] == [Name.FlateDecode] and (packed := stream.read_raw_bytes()):
            try:
                zlib.decompressobj().decompress(packed, MIB)
            except zlib.error:
                return False
    return True
