"""Reading pikepdf objects that may be of any type. Importing this module imports pikepdf."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String, parse_content_stream

from afpdf.engine.streams import breaks_off
from afpdf.engine.text import clean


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
    return all(isinstance(stream, Stream) and not _is_broken(stream) for stream in as_list(page["/Contents"]))


def lacks_content(page: Any, broken_forms: dict[tuple[int, int], bool]) -> bool:
    """Whether a page's content, or that of a form that it paints, breaks off. Pages share `broken_forms`."""

    def is_broken(form: Any) -> bool:
        if form.objgen not in broken_forms:
            broken_forms[form.objgen] = form.get("/Subtype") == Name.Form and _is_broken(form)
        return broken_forms[form.objgen]

    if any(_is_broken(stream) for stream in as_list(page.get("/Contents")) if isinstance(stream, Stream)):
        return True
    listed = as_dictionary(as_dictionary(page.get("/Resources")).get("/XObject"))
    at_risk = any(is_broken(form) for _, form in listed.items() if isinstance(form, Stream))
    return at_risk and any(map(is_broken, painted_forms(page, None)))


def _is_broken(stream: Any) -> bool:
    return as_list(stream.get("/Filter"))[:1] == [Name.FlateDecode] and breaks_off(stream.read_raw_bytes())
