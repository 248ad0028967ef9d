"""Compare the glyphs of the evidence with the text of the article, character by character."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np

from afpdf.model import powers
from afpdf.model.article import ContentsEntry, Field, ListItem, Table, Text, walk

# Right-to-left brackets are named by their role, a loose accent joins its letter, and a soft hyphen that shows is one.
_SAME = str.maketrans(")]}»ı`^~ˆˇ\xad", "([{«i\u0300\u0302\u0303\u0302\u030c-")
_SAME |= str.maketrans({"©": "◯c", "®": "◯R"})  # which TeX prints as two glyphs
_LEADERS = ".·_"
_LEADER_OR_RULE = re.compile(r"[.·]{4,}|_{4,}|[-–—=─━═]{4,}")
_SHORT_LEADER = re.compile(r"(?<!\.)\.{2,3}(?!\.)")
# Bullets, boxes, ticks and blanks that are drawn as shapes have no glyph.
_DRAWN = "•☐☑☒○◉✓✗_"
_NUMBER = re.compile(r"\d+|\b[ivxlc]+\b", re.I)
# Where furniture needs no other proof: this share of the page, along each edge.
_MARGIN = 0.085


def lost_and_invented(evidence, article):
    """The characters that the article lacks, and those it has too often."""
    printed = _plain("".join(page.glyphs.text for page in evidence.pages))
    blocks = list(walk([*article.blocks, *article.furniture, *article.hidden]))
    placed = _plain("".join(part for block in blocks for part in _parts(block)))
    lost, invented = Counter(printed) - Counter(placed), Counter(placed) - Counter(printed)
    if lost:
        lost -= _undone_hyphens(evidence, printed, placed)
        lost -= (_in_leaders(printed) - _in_leaders(placed)) + _beside_titles(evidence, blocks)
        lost -= _short_leaders(evidence, blocks)
    return lost, Counter({char: count for char, count in invented.items() if char not in _DRAWN})


def unproven_furniture(article):
    """The headers and footers that lie in no margin, and at no height where one recurs, numbers apart."""
    pages = defaultdict(set)
    for block in article.furniture:
        pages[_pattern(block)].add(block.regions[0].page)
    edges = [block for block in article.furniture if block.role in ("header", "footer")]
    heights = {round(block.regions[0].box.y0) for block in edges if len(pages[_pattern(block)]) > 1}
    sizes = {page.number: (page.width_pt, page.height_pt) for page in article.pages}
    return [
        block
        for block in edges
        if round(block.regions[0].box.y0) not in heights
        and not _in_margin(block.regions[0].box, *sizes[block.regions[0].page])
    ]


def _pattern(block):
    return _plain(_NUMBER.sub("0", block.text))


def _in_margin(box, width, height):
    x, y = (box.x0 + box.x1) / 2 / width, (box.y0 + box.y1) / 2 / height
    return min(x, y, 1 - x, 1 - y) < _MARGIN


def _plain(text):
    return "".join(unicodedata.normalize("NFKD", text).translate(_SAME).split())


def _parts(block):
    if isinstance(block, ListItem):
        yield block.marker
    if isinstance(block, Text):
        yield from map(powers.printed, block.runs)
    if isinstance(block, Field):
        yield from (block.key[region.start : region.end] for region in block.regions)
    if isinstance(block, ContentsEntry):
        yield block.target


def _undone_hyphens(evidence, printed, placed):
    """The hyphens that end a line after a letter, or are soft, and no longer follow those letters.

    Two letters tell where: after just one, a minus sign that opens the next cell could pass for the hyphen.
    """
    at_ends = Counter()
    for page in evidence.pages:
        text, boxes = page.glyphs.text, page.glyphs.columns().boxes
        for found in re.finditer("(?<=[^\\W\\d_])[-\u2010\u2011]|(?<=.)\xad", text):
            at = found.start()
            size = (boxes[at, 2:] - boxes[at, :2]).max()
            if at + 1 == len(text) or np.abs(boxes[at + 1, :2] - boxes[at, :2]).max() > size:
                at_ends[_plain(text[max(at - 2, 0) : at + 1])[-3:]] += 1
    undone = Counter()
    for ending, count in at_ends.items():
        undone[ending[-1]] += max(min(count, printed.count(ending) - placed.count(ending)), 0)
    return undone


def _in_leaders(text):
    return Counter("".join(_LEADER_OR_RULE.findall(text)))


def _beside_titles(evidence, blocks):
    """The colon or the short leader that ends a form's prompt or a title in the contents."""
    glyphs = {page.number: page.glyphs for page in evidence.pages}
    found = Counter()
    for block in blocks:
        if isinstance(block, Field | ContentsEntry):
            is_field = isinstance(block, Field)
            text = "".join(_within(glyphs[region.page], region.box) for region in block.regions[is_field:])
            gone = Counter(_LEADER_OR_RULE.sub("", _plain(text))) - Counter(_plain("".join(_parts(block))))
            found.update({char: gone[char] for char in _LEADERS + ":" * is_field})
    return found


def _short_leaders(evidence, blocks):
    """The two or three dots that lead from a long label in a table to its value."""
    glyphs = {page.number: page.glyphs for page in evidence.pages}
    dots = 0
    for table in (block for block in blocks if isinstance(block, Table)):
        printed = "".join(_within(glyphs[region.page], region.box) for region in table.regions)
        placed = "|".join(_plain(part) for block in walk([table]) for part in _parts(block))
        dots += max(sum(map(len, _SHORT_LEADER.findall(printed))) - sum(map(len, _SHORT_LEADER.findall(placed))), 0)
    return Counter({".": dots})


def _within(glyphs, box):
    boxes = glyphs.columns().boxes
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    return "".join(glyphs.text[at] for at in ((middles >= box[:2]) & (middles <= box[2:])).all(axis=1).nonzero()[0])
