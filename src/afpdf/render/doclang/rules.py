"""DocLang's Schematron rules for paged documents, checked in linear time.

The official rules need Saxon, a 100 MB dependency, and take time cubic in the size of a table.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml import etree

from afpdf.render.doclang.markup import NAMESPACE

Element = etree._Element
Violation = tuple[Element, str]

_PREFIX = f"{{{NAMESPACE}}}"
_HEAD = {"label", "thread", "xref", "href", "layer", "location", "caption", "description", "summary", "custom"}
_CELLS = {"fcel", "ecel", "ched", "rhed", "corn", "srow", "lcel", "ucel", "xcel"}
_OPENERS = _CELLS | {"ldiv", "nl", "bdiv"}  # each starts a new head inside its container
_FREE_FORM = {"head", "custom", "meta"}
_ANCESTORS = {"field_heading": "field_region", "field_item": "field_region", "key": "field_item", "value": "field_item"}
_PLACED_TAGS = {_PREFIX + name for name in (*_ANCESTORS, "tabular")}  # these can be wrong even when they are empty
_DEFAULT_RESOLUTION = 512
_FREE_LOCATIONS_SINCE = (0, 12)  # from this version on, a place may lie off the page or be a quadrilateral


def violations(root: Element) -> Iterator[Violation]:
    """What is wrong with markup that the XSD has accepted."""
    yield from _boxes(root)
    yield from _threads(root)
    for element in root.iter(f"{_PREFIX}*"):
        if not len(element) and element.tag not in _PLACED_TAGS:
            continue
        name = _name(element)
        if len(element) and name not in _FREE_FORM:
            yield from _heads(element)
        if name in ("table", "index"):
            yield from _rectangle(element)
        elif name in _ANCESTORS:
            yield from _field(element, name)
        elif name == "tabular" and next(element.iterancestors()).get("class") != "chart":
            yield element, "<tabular> belongs only in a <picture> whose class is chart."


def _name(element: Element) -> str:
    tag = element.tag
    return tag.removeprefix(_PREFIX) if isinstance(tag, str) else ""


def _boxes(root: Element) -> Iterator[Violation]:
    """Markup that declares no version follows the latest rules."""
    version = tuple(map(int, re.findall(r"\d{1,9}", root.get("version", ""))))
    is_bounded = () < version < _FREE_LOCATIONS_SINCE
    declared = root.find(f"{_PREFIX}head/{_PREFIX}default_resolution")
    sizes = {} if declared is None else dict(declared.items())
    default = [float(sizes.get(axis, _DEFAULT_RESOLUTION)) for axis in ("width", "height")]
    shares: list[float] = []
    for location in root.iter(f"{_PREFIX}location"):
        value, limit = float(location.get("value", 0)), float(location.get("resolution", default[len(shares) % 2]))
        if is_bounded and value >= limit:
            yield location, f"The location {value:g} is off the page: it must be less than the resolution, {limit:g}."
        shares.append(value / max(limit, 1))
        following = next(location.itersiblings("*"), None)
        if following is None or following.tag != location.tag or (is_bounded and len(shares) == 4):
            if fault := _shape_fault(shares):
                yield location, fault
            shares = []


def _shape_fault(values: list[float]) -> str:
    if len(values) == 4:
        is_right = values[0] <= values[2] and values[1] <= values[3]
        return "" if is_right else "The box is inside out: its locations must be left, top, right and bottom."
    if len(values) != 8:
        return f"There are {len(values)} locations in a row; a box has 4 and a quadrilateral 8."
    corners = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
    edges = [corners[n] - corners[n - 1] for n in range(4)]
    is_right = all((edges[n - 1].conjugate() * edges[n]).imag > 0 for n in range(4))
    return "" if is_right else "The quadrilateral must be convex, with its corners in clockwise order."


def _threads(root: Element) -> Iterator[Violation]:
    hosts: dict[str, str] = {}
    for thread in root.iter(f"{_PREFIX}thread"):
        host = _name(next(thread.iterancestors()))
        before = (_name(sibling) for sibling in thread.itersiblings(preceding=True))
        if next((name for name in before if name not in ("label", "")), None) in _OPENERS:
            host = "list item" if host == "list" else "table cell"
        thread_id = thread.get("thread_id", "")
        if hosts.setdefault(thread_id, host) != host:
            yield thread, f"Thread {thread_id} joins a {hosts[thread_id]} to a {host}; one thread has one kind."
    for xref in root.iter(f"{_PREFIX}xref"):
        if xref.get("thread_id") not in hosts:
            yield xref, f"<xref> points at thread {xref.get('thread_id')}, which no <thread> defines."


def _heads(element: Element) -> Iterator[Violation]:
    has_text = bool((element.text or "").strip(" \t\r\n"))
    names = set()
    for child in element:
        names.add(name := _name(child))
        if name in _OPENERS:
            has_text = False
        elif name in _HEAD and has_text:
            yield child, f"<{name}> comes after text; an element's properties must come first."
            return
        if not has_text and (tail := child.tail):
            has_text = bool(tail.strip(" \t\r\n"))
    if {"xref", "href"} <= names:
        yield element, f"<{_name(element)}> holds both <xref> and <href>; it may have only one of them."


def _rectangle(table: Element) -> Iterator[Violation]:
    widths = [0]
    for child in table:
        if (name := _name(child)) in _CELLS:
            widths[-1] += 1
        elif name == "nl":
            if widths[-1] != widths[0]:
                yield child, f"Row {len(widths)} has {widths[-1]} cells and row 1 has {widths[0]}; all need as many."
                return
            widths.append(0)


def _field(element: Element, name: str) -> Iterator[Violation]:
    if next(element.iterancestors(_PREFIX + _ANCESTORS[name]), None) is None:
        yield element, f"<{name}> must be inside a <{_ANCESTORS[name]}>."
    if name == "field_item":
        owners = [next(key.iterancestors(_PREFIX + name)) for key in element.iter(f"{_PREFIX}key")]
        if owners.count(element) > 1:
            yield element, "A <field_item> may have only one <key>."
