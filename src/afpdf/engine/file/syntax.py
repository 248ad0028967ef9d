"""Reading pikepdf objects that may be of any type. Importing this module imports pikepdf."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from typing import Any

from pikepdf import (
    Array,
    DataDecodingError,
    Dictionary,
    Name,
    Object,
    Pdf,
    PdfError,
    Stream,
    StreamDecodeLevel,
    String,
    parse_content_stream,
)

from afpdf.engine.file.streams import breaks_off, painted_names
from afpdf.engine.pdfium.strings import clean

_NAME = re.compile(rb"(?:[^\0#%()<>\[\]{}]|#[1-9a-fA-F][0-9a-fA-F])+")
_ZEROS = bytes(64)  # more than a string of missing glyphs holds, and less than a sector of a disk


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
    """Whether the content streams that a page names exist, and are whole."""
    if "/Contents" not in page:
        # qpdf drops a reference to a missing object, so only the resources show that there was content.
        resources = as_dictionary(page.get("/Resources"))
        return page.get("/Type") == Name.Page and not (
            file_is_damaged and ("/Font" in resources or "/XObject" in resources)
        )
    return all(isinstance(stream, Stream) and not is_broken(stream) for stream in as_list(page["/Contents"]))


def lacks_content(page: Any, lacking: dict[tuple[int, int], bool]) -> bool:
    """Whether a page's content, or that of a form that it paints, is broken or paints something that is missing.

    Pages share `lacking`, which says the same of each form.
    """
    streams = as_list(page.get("/Contents"))
    return not all(isinstance(one, Stream) for one in streams) or _lacks(page, streams, page.get("/Resources"), lacking)


def _lacks(holder: Any, streams: list[Any], resources: Any, lacking: dict[tuple[int, int], bool]) -> bool:
    if any(map(is_broken, streams)):
        return True
    content = b"\n".join(stream.read_bytes(StreamDecodeLevel.specialized) for stream in streams)
    if not all(Name.FlateDecode in as_list(stream.get("/Filter")) for stream in streams) and _is_garbled(
        holder, content
    ):
        return True
    # Like PDFium, look in the resources of the page for a form that lists none of this kind.
    own = as_dictionary(holder.get("/Resources"))
    resources = own if "/XObject" in own else as_dictionary(resources)
    listed = as_dictionary(resources.get("/XObject"))
    names = [Object.parse(b"/" + name) for name in painted_names(content) if _NAME.fullmatch(name)]
    if missing := {name.unparse() for name in names if not isinstance(listed.get(name), Stream)}:
        # What looks like an instruction may be inside a string.
        painted = (name for one in instructions(holder, "Do") for name in one.operands if isinstance(name, Name))
        if any(name.unparse() in missing for name in painted):
            return True
    for form in map(listed.get, names):
        if isinstance(form, Stream) and form.get("/Subtype") == Name.Form:
            if form.objgen not in lacking:
                lacking[form.objgen] = False  # while it is judged, as it may paint itself
                lacking[form.objgen] = _lacks(form, [form], resources, lacking)
            if lacking[form.objgen]:
                return True
    return False


def is_broken(stream: Any) -> bool:
    """Whether a stream is deflated, and breaks off."""
    filters = as_list(stream.get("/Filter"))
    if Name.FlateDecode not in filters:
        return False
    packed = stream.read_raw_bytes()
    if outer := filters[: filters.index(Name.FlateDecode)]:
        with Pdf.new() as scratch:
            try:
                packed = scratch.make_stream(packed, Filter=outer).read_bytes(StreamDecodeLevel.specialized)
            except (PdfError, DataDecodingError):
                return True
    return breaks_off(packed)


def _is_garbled(holder: Any, content: bytes) -> bool:
    """Whether content with no checksum ends in the middle of a text, or was overwritten with zeros or noise."""
    operators = [instruction.operator.unparse() for instruction in instructions(holder, "")]
    if [operator for operator in operators if operator in (b"BT", b"ET")][-1:] == [b"BT"]:
        return True
    has_bitmaps = b"INLINE IMAGE" in operators
    return not all(map(bytes.isascii, operators)) or (not has_bitmaps and _ZEROS in content.rstrip(b"\0\r\n "))
