"""The fields of an AcroForm, where they show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from pikepdf import Array, Dictionary, Name

from afpdf.engine.file.syntax import as_dictionary, as_int, as_list, as_text, lineage
from afpdf.engine.pdfium.space import as_boxes, has_area, intersect, transform_boxes
from afpdf.engine.pdfium.strings import clean
from afpdf.model.evidence import Page, Widget
from afpdf.model.geometry import Box

_HIDDEN, _NO_VIEW = 1 << 1, 1 << 5
_READ_ONLY, _PASSWORD, _RADIO, _PUSH_BUTTON = 1, 1 << 13, 1 << 15, 1 << 16


def read_widgets(dictionary: Any, page: Page) -> Iterator[Widget]:
    """The widgets that a reader sees on a page, whose dictionary is `dictionary`."""
    for annotation in as_list(dictionary.get("/Annots")):
        if not isinstance(annotation, Dictionary) or annotation.get("/Subtype") != Name.Widget:
            continue
        box = _box(annotation.get("/Rect"), page)
        shown = not as_int(annotation.get("/F")) & (_HIDDEN | _NO_VIEW)
        if box and shown and (widget := _widget(annotation, page.number, box)):
            yield widget


def _box(rectangle: Any, page: Page) -> Box | None:
    if page.matrix is None or not isinstance(rectangle, Array) or not rectangle.is_rectangle:
        return None
    placed = transform_boxes(np.array([[float(number) for number in rectangle]]), np.array(page.matrix))
    placed = intersect(placed, np.array([0, 0, page.width_pt, page.height_pt]))
    return as_boxes(placed)[0] if has_area(placed)[0] else None


def _widget(annotation: Any, number: int, box: Box) -> Widget | None:
    fields = list(lineage(annotation, "/Parent"))

    def inherited(key: str) -> Any:
        return next((field[key] for field in fields if key in field), None)

    flags = as_int(inherited("/Ff"))
    name = ".".join(as_text(field["/T"]) for field in reversed(fields) if "/T" in field)
    common: dict[str, Any] = {"name": name, "tooltip": as_text(inherited("/TU")), "read_only": bool(flags & _READ_ONLY)}
    value = inherited("/V")
    match as_text(inherited("/FT")):
        case "Tx":
            return Widget(number, box, "text", value="" if flags & _PASSWORD else as_text(value), **common)
        case "Ch":
            return Widget(number, box, "choice", value=_chosen(value, inherited("/Opt")), **common)
        case "Sig":
            return Widget(number, box, "signature", value=as_text(as_dictionary(value).get("/Name")), **common)
        case "Btn" if flags & _PUSH_BUTTON:
            return Widget(
                number, box, "button", value=as_text(as_dictionary(annotation.get("/MK")).get("/CA")), **common
            )
        case "Btn":
            state, checked = _button_state(annotation, as_text(value), as_list(inherited("/Opt")))
            return Widget(
                number, box, "radio" if flags & _RADIO else "checkbox", value=state, checked=checked, **common
            )
    return None


def _chosen(value: Any, options: Any) -> str:
    """What a choice field shows. An option may pair the value that is stored with the one that is shown."""
    pairs = [as_list(option) for option in as_list(options)]
    shown = {as_text(pair[0]): as_text(pair[-1]) for pair in pairs if pair}
    return ", ".join(shown.get(stored, stored) for stored in map(as_text, as_list(value)))


def _button_state(annotation: Any, value: str, options: list[Any]) -> tuple[str, bool]:
    """The name of a button's on state, and whether it is in it. With /Opt, states are indices into those names."""
    appearances = as_dictionary(annotation.get("/AP")).get("/N")
    states = sorted(key[1:] for key in appearances.keys() - {"/Off"}) if isinstance(appearances, Dictionary) else []
    current = as_text(annotation.get("/AS")) or value
    checked = current in states if states else current not in ("", "Off")
    state = current if checked else next(iter(states), "Yes")
    if state.isdecimal() and int(state) < len(options):
        state = as_text(options[int(state)])
    return clean(state), checked
