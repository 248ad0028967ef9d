"""Read the number that each page prints in its header or footer, which is what people cite."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from afpdf.model.article import Furniture
from afpdf.organizer.furniture.edge_rows import PAGE_NUMBER, TWO_NUMBERS
from afpdf.organizer.lexicon.markers import MAX_STEP, ordinal_readings

_NUMBER = re.compile(
    r"(?<![\w.,:/])(?P<prefix>[A-Z]{1,3}[-–]?)??(?P<number>\d{1,5}|[ivxl]{1,7}|[IVXL]{1,7})(?!\w|[.,:]\d|-[A-Z])"
)

_Run = tuple[str, str, int]  # a prefix, the kind of numeral, and how far the numbers are ahead of the pages


def printed_labels(furniture: Sequence[Furniture]) -> dict[int, str]:
    """By page. A number must rise with the pages near it, or stand alone. A page within such a run counts too."""
    runs: dict[_Run, dict[int, tuple[bool, str]]] = defaultdict(dict)
    texts = [(block.regions[0].page, block.text, block.role) for block in furniture if block.role != "line_number"]
    printings = Counter(text for _, text, _ in texts)
    for page, text, role in texts:
        alone = PAGE_NUMBER.fullmatch(text) is not None
        if alone or (role in ("header", "footer") and printings[text] == 1 and not TWO_NUMBERS.fullmatch(text)):
            for at, (prefix, series, place, label) in enumerate(_numbers(text)):
                run = runs[prefix, series, place - page]
                run[page] = max(run.get(page, (False, "")), (alone and not at, label))
    rivals: dict[int, list[tuple[bool, bool, int, str]]] = defaultdict(list)
    for (prefix, series, ahead), run in runs.items():
        near = [(a, b) for a, b in pairwise(sorted(run)) if b - a <= MAX_STEP]
        counting = {page for pair in near for page in pair}
        for page, (alone, label) in run.items():
            if alone or page in counting:
                rivals[page].append((alone, page in counting, len(counting), label))
        for earlier, later in near if series == "1" else ():
            for page in range(earlier + 1, later):
                rivals[page].append((False, False, len(counting), f"{prefix}{page + ahead}"))
    return {page: max(found)[-1] for page, found in rivals.items()}


def _numbers(text: str) -> Iterator[tuple[str, str, int, str]]:
    for match in _NUMBER.finditer(text):
        for series, place in ordinal_readings(match["number"])[-1:]:
            yield match["prefix"] or "", series, place, match[0]
