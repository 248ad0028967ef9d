"""Which optional content is switched off when the document opens."""

from __future__ import annotations

from typing import Any

from pikepdf import Array, Dictionary, Name, Pdf

from afpdf.engine.marks import Layers
from afpdf.engine.syntax import as_dictionary, as_list, as_text, painted_forms


def read_layers(pdf: Pdf, page: Any) -> Layers:
    properties = as_dictionary(pdf.Root.get("/OCProperties"))
    config = as_dictionary(properties.get("/D"))
    groups = _groups(properties.get("/OCGs"))
    on, off = ({group.objgen for group in _groups(config.get(key))} for key in ("/ON", "/OFF"))
    if config.get("/BaseState") == Name.OFF:
        off |= {group.objgen for group in groups} - on
    for group in groups:
        state = as_text(as_dictionary(as_dictionary(group.get("/Usage")).get("/View")).get("/ViewState"))
        if state:  # PDFium draws by this, whatever the configuration says
            (off.add if state == "OFF" else off.discard)(group.objgen)
    if not off:
        return Layers()
    forms = enumerate(painted_forms(page, None), 1)
    return Layers(
        any_off=True,
        shown=frozenset(as_text(group.get("/Name")) for group in groups if group.objgen not in off) - {""},
        hidden=frozenset(as_text(group.get("/Name")) for group in groups if group.objgen in off) - {""},
        forms_off=frozenset(number for number, form in forms if not _shows(form.get("/OC"), off)),
    )


def _groups(value: Any) -> list[Any]:
    return [group for group in as_list(value) if isinstance(group, Dictionary)]


def _shows(condition: Any, off: set[tuple[int, int]]) -> bool:
    """Evaluate a group, a membership dictionary or a visibility expression."""
    if isinstance(condition, Array):
        operator, *operands = condition
        states = [_shows(operand, off) for operand in operands]
        return not any(states) if operator == Name.Not else (any if operator == Name.Or else all)(states)
    if not isinstance(condition, Dictionary):
        return True
    if condition.get("/Type") != Name.OCMD:
        return condition.objgen not in off
    if "/VE" in condition:
        return _shows(condition["/VE"], off)
    policy = as_text(condition.get("/P")) or "AnyOn"
    states = [(group.objgen in off) == policy.endswith("Off") for group in _groups(condition.get("/OCGs"))]
    return not states or (all if policy.startswith("All") else any)(states)
