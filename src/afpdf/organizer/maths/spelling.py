"""Write formulas as runs and blocks, and keep the places of those that are uncertain."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby, pairwise
from math import inf

from afpdf.model.article import Formula, Region, Run
from afpdf.model.powers import plain_text
from afpdf.organizer.geometry.measures import WORD_SPACE_EM
from afpdf.organizer.lexicon.equations import EQUATION_NUMBER
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.faces import face_of, is_infix, read
from afpdf.organizer.maths.latex import join_rows, latex
from afpdf.organizer.maths.linear import linear
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.formula import UNKNOWN, Gap, Node, Nodes, Scripts, Symbol, Words
from afpdf.organizer.types.line import Line, Span, box_of, rows_of
from afpdf.organizer.types.passage import Passage

# The baselines of two rows lie further apart. What is nearer is a numerator or a limit that was not understood.
MIN_ROW_PITCH_EM = 0.95
_TOKEN = re.compile(r"( ?)([^\W\d_\u0370-\u03ff\u2100-\u214f\U0001d400-\U0001d7ff]+|\d+|.)")
_ALIGNED_AT = frozenset("=≤≥<>≈≡∝≔:⩽⩾≃≅")


def inline_run(spans: Sequence[Span], doubts: list[Region]) -> Run:
    """One formula, which line breaks may part. An uncertain one is plain text, and adds to `doubts`."""
    nodes: Nodes = ()
    right = inf
    for span in spans:
        if span.formula:
            nodes += (Gap(),) * (span.x0 - right > FRAGMENT_GAP_EM * span.font.size) + span.formula.nodes
        right = span.x1
    printed = " ".join([span.text.lstrip() for span in spans])
    spelled, text = _spelled(nodes)
    if UNKNOWN.text in spelled:
        doubts += [span.formula.region for span in spans if span.formula]
        return Run(printed)
    return Run(text, strikethrough=spans[0].strikethrough, latex=spelled, printed=printed)


@lru_cache(maxsize=1024)
def _spelled(nodes: Nodes) -> tuple[str, str]:
    return latex(nodes), linear(nodes)


def display_block(passage: Passage, doubts: list[Region]) -> Formula:
    """An uncertain formula keeps its glyphs, has no LaTeX, and adds to `doubts`."""
    lines = passage.lines
    number = lines[-1].text if len(lines) > 1 and EQUATION_NUMBER.fullmatch(lines[-1].text) else ""
    rows = rows_of(lines[:-1] if number else lines)
    trees = [_row_nodes(row) for row in rows]
    printed = " ".join([line.text for row in rows for line in row])
    spelled = latex(trees[0]) if len(trees) == 1 else _aligned(trees)
    if UNKNOWN.text in spelled or _is_scrambled(rows):
        spelled, runs = "", [Run(" ".join([line.text for line in sorted(chain(*rows), key=lambda x: x.order)]))]
    else:
        runs = [Run(_linear_rows(trees), printed=printed)]
    runs += [Run(" " + number)] if number else []
    region = passage.stack.sheet.region(box_of(lines), 0, len(plain_text(runs)))
    if not spelled:
        doubts.append(Region(region.page, region.box))
    return Formula(regions=[region], runs=runs, number=number, latex=spelled)


def _is_scrambled(rows: list[list[Line]]) -> bool:
    tight = any(b[0].baseline - a[0].baseline < MIN_ROW_PITCH_EM * max(a[0].size, b[0].size) for a, b in pairwise(rows))
    uneven = any(abs(a.baseline - b.baseline) > WORD_SPACE_EM * a.size for row in rows for a, b in pairwise(row))
    return tight or uneven


def _is_sign(node: Node) -> bool:
    return type(node) is Symbol and is_infix(node.text)


def _linear_rows(trees: list[Nodes]) -> str:
    text = linear(trees[0])
    for before, nodes in pairwise(trees):
        goes_on = _is_sign(nodes[0]) or _is_sign(before[-1]) or text[-1] in ",;."
        parts = (nodes[:1], nodes[1:]) if _is_sign(nodes[0]) else (nodes,)
        text += (" " if goes_on else "; ") + " ".join(map(linear, parts))
    return text


def _aligned(trees: list[Nodes]) -> str:
    """Rows line up at their first relation."""
    rows = []
    for nodes in trees:
        signs = (at for at, node in enumerate(nodes) if isinstance(node, Symbol) and node.text in _ALIGNED_AT)
        cut = 0 if _is_sign(nodes[0]) else next(signs, 0)
        left, right = nodes[:cut], nodes[cut:]
        if _is_sign(right[0]):
            rows.append(f"{latex(left)} &{latex(right[:1])} {latex(right[1:])}".strip())
        else:
            rows.append(f"&{latex(right)}")
    return rf"\begin{{aligned}} {join_rows(rows)} \end{{aligned}}"


def _row_nodes(row: list[Line]) -> Nodes:
    """The formulas of a row, with the text between them."""
    nodes: list[Node] = []
    right = None
    for (shift, _), group in groupby(
        [span for line in row for span in line.spans], lambda span: (span.shift, span.shift or id(span))
    ):
        spans = list(group)
        if right is not None and spans[0].x0 - right > FRAGMENT_GAP_EM * row[0].size:
            nodes.append(Gap())
        elif nodes and isinstance(last := nodes[-1], Words) and spans[0].text[0] == " ":
            nodes[-1] = Words(last.text + " ", last.alphabet)
        right = spans[-1].x1
        own: list[Node] = [] if shift else nodes
        for span in spans:
            if span.formula:
                own += span.formula.nodes
            else:
                _add_text(own, span)
        if shift:
            base = nodes.pop() if nodes else None
            scripts = base if isinstance(base, Scripts) else Scripts((base,) if base else (), (), ())
            below, above = (
                ((*scripts.below, *own), scripts.above) if shift < 0 else (scripts.below, (*scripts.above, *own))
            )
            nodes.append(Scripts(scripts.base, below, above, scripts.stacked))
    return _without_alignment(nodes)


def _without_alignment(nodes: list[Node]) -> Nodes:
    """Without the spaces beside a sign, which only line it up with that of another row."""
    kept: list[Node] = []
    for after, node in enumerate(nodes, 1):
        if type(node) is Words and after < len(nodes) and _is_sign(nodes[after]):
            kept.append(Words(node.text.rstrip() or " ", node.alphabet))
        elif type(node) is not Gap or not any(map(_is_sign, [*kept[-1:], *nodes[after : after + 1]])):
            kept.append(node)
    return tuple(kept)


def _add_text(nodes: list[Node], span: Span) -> None:
    font = span.font
    face = face_of(font.face, font.bold, font.italic, font.monospace)
    for space, token in _TOKEN.findall(span.text):
        reading = read("−" if token == "–" or (token == "-" and space) else token, face)
        last = nodes[-1] if nodes else None
        is_word = reading.kind == kinds.WORD and (len(token) > 1 or face.alphabet == "upright")
        if isinstance(last, Words) and (is_word or token in "-’"):
            nodes[-1] = Words(last.text.rstrip() + (space or " " * last.text.endswith(" ")) + token, last.alphabet)
        elif is_word:
            is_set_off = last is not None and not isinstance(last, Gap) and not _is_sign(last)
            nodes.append(Words(space * is_set_off + token, face.alphabet))
        else:
            if isinstance(last, Words) and space and not is_infix(reading.text):
                nodes[-1] = Words(last.text.rstrip() + " ", last.alphabet)
            nodes += reading.nodes
