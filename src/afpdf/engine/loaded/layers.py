"""Which optional content is switched off when the document opens."""

from __future__ import annotations

from typing import Any

from pikepdf import Array, Dictionary, Name, Pdf

from afpdf.engine.file.syntax import as_dictionary, as_list, as_text, painted_forms
from afpdf.engine.pdfium.marked_content import Layers


def read_layers(pdf: Pdf, page: Any, *, has_rules: bool) -> Layers:
    """With `has_rules`, the file may hold membership rules, which can hide content while every layer is on."""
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
    if not off and not has_rules:
        return Layers()
    forms = list(painted_forms(page, None))
    conditions = [*groups, *(rule for holder in (page, *forms) for rule in _membership_rules(holder))]
    states = {(as_text(condition.get("/Name")), _shows(condition, off)) for condition in conditions}
    hidden = frozenset(name for name, shows in states if not shows)
    forms_off = frozenset(number for number, form in enumerate(forms, 1) if not _shows(form.get("/OC"), off))
    return Layers(bool(hidden or forms_off), frozenset(name for name, shows in states if shows), hidden, forms_off)


def _membership_rules(holder: Any) -> list[Any]:
    listed = as_dictionary(as_dictionary(holder.get("/Resources")).get("/Properties"))
    return [entry for _, entry in listed.items() if as_dictionary(entry).get("/Type") == Name.OCMD]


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
