"""Compare the glyphs of the evidence with the text of the article."""

import unicodedata
from collections import Counter

from afpdf.model.article import ContentsEntry, Field, ListItem, Text, walk

# Joining lines removes hyphens, contents and prompts lose their leaders, typed rules above notes go, a drawn bullet
# gains a character, and right-to-left brackets are named by their role.
_FREE = set("-\u00ad\u2010\u2011—–_.·…‥․•:")
_SAME = str.maketrans(")]}»ı`^~ˆˇ", "([{«i\u0300\u0302\u0303\u0302\u030c")


def _count(text):
    return Counter(
        c for c in unicodedata.normalize("NFKD", text).translate(_SAME) if not c.isspace() and c not in _FREE
    )


def lost_and_invented(evidence, article):
    """The characters that the article lacks, and those it has too often."""
    printed = _count("".join(page.glyphs.text for page in evidence.pages))
    parts = []
    for block in walk([*article.blocks, *article.furniture, *article.hidden]):
        if isinstance(block, Text):
            parts.append(block.text)
        if isinstance(block, Field):
            parts += [block.key[region.start : region.end] for region in block.regions]
        if isinstance(block, ListItem):
            parts.append(block.marker)
        if isinstance(block, ContentsEntry):
            parts.append(block.target)
    placed = _count("".join(parts))
    return printed - placed, placed - printed
