"""Text, styles and links inside a DocLang element."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from afpdf.model.article import Run
from afpdf.model.powers import printed
from afpdf.render.plain import printable
from afpdf.render.runs import (
    escape_tags,
    is_plain,
    is_styled,
    live_uri,
    split_edges,
    tagged,
    trimmed,
    with_strikes_marked,
)

_PAGE_LINK = re.compile("#page=[0-9]+")
_TEX = str.maketrans({"\\": r"\backslash ", "^": r"\hat{}", "~": r"\sim "} | {c: "\\" + c for c in "{}#$%&_"})
_LOOSE_MARK = re.compile("[\u0300-\u036f]")  # KaTeX takes only a few, and only after a letter
_TAGS = {style: style for style in ("subscript", "superscript", "strikethrough", "underline", "italic", "bold")}


def escape(text: str) -> str:
    return escape_tags(printable(text))


def empty_element(tag: str, /, **attributes: object) -> str:
    """An element with those of `attributes` that are not empty strings."""
    pairs = [
        f' {key}="{escape(str(value)).replace(chr(34), "&quot;")}"' for key, value in attributes.items() if value != ""
    ]
    return f"<{tag}{''.join(pairs)}/>"


def literal(text: str) -> str:
    """Text that is alone in its element. It needs `content` only to keep white space that DocLang would collapse."""
    escaped = escape(text)
    collapses = escaped.strip() != escaped or "  " in escaped or "\n" in escaped or "\t" in escaped
    return f"<content>{escaped}</content>" if collapses else escaped


def body(runs: Sequence[Run], anchors: Mapping[int, int], rtl: bool = False) -> str:
    """The body of an element. `anchors` maps a footnote's id to its thread."""
    if not rtl and all(map(is_plain, runs)):
        return literal(runs[0].text if len(runs) == 1 else "".join([run.text for run in runs]))
    markup = ""
    stretch: list[Run] = []
    target, code = "", False
    for run in runs:
        own_target = "" if run.href is None and run.note is None else _target(run, anchors)
        if stretch and (own_target != target or run.code != code):
            markup += _stretch(stretch, target, rtl)
            stretch = []
        stretch.append(run)
        target, code = own_target, run.code
    if stretch:
        markup += _stretch(stretch, target, rtl)
    return markup.replace("</content><content>", "")


def flat(runs: Sequence[Run]) -> str:
    """A text without markup. Struck-out words are marked as in plain text, and formulas as in Markdown."""
    return "".join([f"${run.latex}$" if run.latex else run.text for run in with_strikes_marked(runs)])


def _stretch(runs: list[Run], target: str, rtl: bool) -> str:
    """Runs that lead to one target or none, and that are all code or all not."""
    if not target and not runs[0].code:
        return _styled(runs, rtl)
    before, core, after = split_edges("".join([run.text for run in runs]))
    if core:
        tag = "code" if runs[0].code else "text"
        core = f"<{tag}>{target}{_styled(trimmed(runs), rtl)}</{tag}>"
    return (before and _content(before)) + core + (after and _content(after))


def nested_elements(markup: str) -> int:
    """The links, calls and code spans in a body. DocLang spells them like blocks, and readers can mistake them."""
    return markup.count("<text>") + markup.count("<code>")


def without_emphasis(runs: Sequence[Run]) -> list[Run]:
    """Runs with only the markup that changes what they say: scripts, strikethrough, links and footnote calls."""
    return [
        replace(run, bold=False, italic=False, underline=False, code=False)
        if run.bold or run.italic or run.underline or run.code
        else run
        for run in runs
    ]


def tex(runs: Sequence[Run]) -> str:
    """A formula's glyphs as LaTeX that prints the same characters, raised and lowered as they were."""
    parts = []
    taken = ""  # the scripts that the last base already has; TeX refuses a second of either kind
    for script, group in groupby(runs, lambda run: "^" if run.superscript else "_" if run.subscript else ""):
        text = "".join(map(printed, group)).translate(_TEX)
        text = _LOOSE_MARK.sub(lambda mark: rf'\char"{ord(mark[0]):X} ', text)
        if not script:
            parts.append(text)
            taken = "" if text.strip() else taken
        else:
            parts.append(f"{'{}' if script in taken else ''}{script}{{{text}}}")
            taken += script
    return literal("".join(parts))


def _target(run: Run, anchors: Mapping[int, int]) -> str:
    if run.note is not None and run.note in anchors:
        return f'<xref thread_id="{anchors[run.note]}"/>'
    if run.href is None:
        return ""
    if _PAGE_LINK.fullmatch(run.href):
        return f'<href uri="{run.href}"/>'
    uri = live_uri(run.href)
    return f'<href uri="{escape(uri)}"/>' if uri else ""


def _styled(runs: Sequence[Run], rtl: bool) -> str:
    markup = ""
    for run in runs:
        if run.latex:
            markup += f"<formula>{literal(run.latex)}</formula>"
        elif is_styled(run):
            before, core, after = split_edges(run.text)
            inner = literal(core)
            markup += (
                (before and _content(before)) + (inner and tagged(inner, run, _TAGS)) + (after and _content(after))
            )
        else:
            markup += _content(run.text)
    return f"<rtl>{markup}</rtl>" if rtl and markup else markup


def _content(text: str) -> str:
    escaped = escape(text)
    return escaped and f"<content>{escaped}</content>"
