"""Group rulings into stacks: the level rules of one length, with the upright rules that touch them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from afpdf.organizer.tables.area import Surface
from afpdf.organizer.tables.rulings import Ruling

# Rules that are meant to meet may stop this short of each other.
MAX_JOINT_GAP_PT = 2.5
# Nothing narrower holds two columns.
MIN_WIDTH_EM = 4
# The rules of one table end this close to each other.
SAME_EDGE_EM = 0.8


class RuleStack(Struct, eq=False):
    """The heights at which rules run from `x0` to `x1`."""

    x0: float
    x1: float
    levels: list[float]
    upright: list[Ruling]


def find_stacks(surface: Surface) -> list[RuleStack]:
    """The widest first, so that the short rules in a header are not taken for a table of their own."""
    em = surface.body_size
    parts = [part for part in _parts(surface) if part.x1 - part.x0 >= MIN_WIDTH_EM * em]
    stacks: list[RuleStack] = []
    known: dict[tuple[int, int], RuleStack] = {}
    slack = SAME_EDGE_EM * em
    for part in sorted(parts, key=lambda part: part.x0 - part.x1):
        left, right = round(part.x0 / slack), round(part.x1 / slack)
        near = (known.get((left + i, right + j)) for i in (0, -1, 1) for j in (0, -1, 1))
        if stack := next(
            (one for one in near if one and max(abs(one.x0 - part.x0), abs(one.x1 - part.x1)) <= slack), None
        ):
            stack.levels += part.levels
            stack.upright += part.upright
        else:
            stacks.append(known.setdefault((left, right), part))
    return stacks


def _parts(surface: Surface) -> Iterator[RuleStack]:
    for level, upright in _connected(surface.level.members, surface.upright.members):
        x0 = min([one.start for one in level] + [one.at for one in upright])
        x1 = max([one.end for one in level] + [one.at for one in upright])
        ends = [min([one.start for one in upright]), max([one.end for one in upright])] if upright else []
        yield RuleStack(x0, x1, ends + [one.at for one in level if 2 * (one.end - one.start) >= x1 - x0], upright)


def _connected(level: list[Ruling], upright: list[Ruling]) -> Iterator[tuple[list[Ruling], list[Ruling]]]:
    """The groups of rulings that touch. Each has a level one."""
    if not upright or not level:
        yield from (([one], []) for one in level)
        return
    y, left, right = np.array([(one.at, one.start, one.end) for one in level], np.float32).T[:, :, None]
    x, top, bottom = np.array([(one.at, one.start, one.end) for one in upright], np.float32).T
    gap = MAX_JOINT_GAP_PT
    meets = (x >= left - gap) & (x <= right + gap) & (y >= top - gap) & (y <= bottom + gap)
    seen = np.zeros(len(level), np.bool_)
    taken = np.zeros(len(upright), np.bool_)
    for start in range(len(level)):
        if not seen[start]:
            rows, columns, fresh = [], [], [start]
            while fresh:
                seen[fresh] = True
                rows += fresh
                reached = np.flatnonzero(meets[fresh].any(axis=0) & ~taken)
                taken[reached] = True
                columns += reached.tolist()
                fresh = np.flatnonzero(meets[:, reached].any(axis=1) & ~seen).tolist()
            yield [level[at] for at in rows], [upright[at] for at in columns]
