"""Whatever the engine delivers organizes without error, and each glyph lands in exactly one place."""

import random

import msgspec
import numpy as np
import pytest
from conservation import lost_and_invented

from afpdf.model.article import Article, Table, Text, walk
from afpdf.model.evidence import (
    Bookmark,
    Evidence,
    GlyphColumns,
    Link,
    Mark,
    Page,
    PlacedImage,
    Shape,
    StructElement,
    TextStyle,
    Widget,
)
from afpdf.model.geometry import Box
from afpdf.model.options import Limits, Processing
from afpdf.organizer.run import build_article

PHRASES = [
    "the pears ripen late on the north wall and are", "picked before the first frost comes.", "long-", "soft\u00ad",
    "Figure 1. A wall", "Table 2", "Article 3", "Article 4", "§ 5", "1.", "2.", "(a)", "(i)", "•", "-", "12", "13", "7",
    "1.2 Soil", "II", "x = a + b", "(4)", "Harvest ........ 9", "____", "*", "A", "a", "a-", "e´", "https://example.org/",
    "第一条", "果园里的梨树。", "שלום (עולם) 12", "الحديقةُ", "과수원", "\u0301", "\ufffd", "𝒜",
    "Sampling. The crates were",
]  # fmt: skip
ROLES = ["P", "H1", "H2", "LI", "L", "Note", "Table", "TR", "TD", "Figure", "Code", "Formula", "Span"]


def some_box(rng):
    x, y = rng.uniform(-20, 600), rng.uniform(-20, 780)
    return Box(x, y, x + rng.choice([0, 0.5, 4, 60, 400]), y + rng.choice([0, 0.5, 4, 60, 400]))


def some_page(rng, number):
    styles = [TextStyle("Serif", 10)] * 6 + [
        TextStyle(
            rng.choice(["Serif", "Sans", ""]),
            rng.choice([0.01, 6, 8, 10, 14, 40]),
            *(rng.random() < 0.3 for _ in range(3)),
            angle=rng.choice([0, 0, 0, 0, 90, 180, 270, 40]),
        )
        for _ in range(5)
    ]
    glyphs, x, y = [], 72, 40
    for _ in range(rng.choice([0, 1, 3, 30, 120])):
        style, mcid, hidden = rng.randrange(len(styles)), rng.randrange(-1, 20), rng.choice([0] * 30 + [8, 16, 64])
        size = styles[style].size_pt
        x, y = rng.choice(
            [(72, y + 12), (72, y + 12), (90, y + 24), (x + 3, y), (x + 30, y), (x, y - 4), (72, y), some_box(rng)[:2]]
        )
        for word in rng.choice(PHRASES).split():
            for at, char in enumerate(word):
                glyphs.append(
                    (ord(char), (x, y - 0.8 * size, x + size / 2, y + 0.2 * size), y, style, mcid, hidden | (not at))
                )
                x += size / 2
            x += size / 4
    columns = GlyphColumns(*(np.array([glyph[at] for glyph in glyphs]) for at in range(6)))
    rules, fills, drawings = (tuple(Shape(some_box(rng)) for _ in range(rng.choice([0, 2, 20]))) for _ in range(3))
    return Page(
        number,
        612,
        792,
        rng.choice(["text"] * 6 + ["scanned", "text_over_scan", "unreadable_text", "blank", "failed"]),
        glyphs=columns.pack(),
        styles=tuple(styles),
        rules=rules,
        fills=fills,
        drawings=drawings,
        images=tuple(PlacedImage(index, some_box(rng), 9, 9) for index in range(rng.randrange(3))),
        links=tuple(Link(some_box(rng), page=1) for _ in range(rng.randrange(3))),
    )


def some_evidence(seed):
    rng = random.Random(seed)
    count = rng.randint(1, 4)
    children = [[] for _ in range(rng.choice([0, 25]))]
    for index in range(1, len(children)):
        children[rng.randrange(max(index - 4, 0), index)].append(index)
        children[index].append(Mark(rng.randint(1, count), rng.randrange(20)))
    return Evidence(
        count,
        tuple(some_page(rng, number) for number in range(1, count + 1)),
        bookmarks=tuple(Bookmark(rng.choice(PHRASES), rng.randint(1, 3), 1) for _ in range(rng.randrange(4))),
        structure=tuple(StructElement(rng.choice(ROLES), tuple(own)) for own in children),
        widgets=tuple(Widget(1, some_box(rng), rng.choice(["text", "radio"]), "a.b") for _ in range(rng.randrange(2))),
    )


def check(seed):
    evidence = some_evidence(seed)
    switches = [name for name in Processing.__struct_fields__ if name != "pages_with_tables"]
    off = random.Random(seed).sample(switches, seed % 3)
    article = build_article(evidence, Processing(**dict.fromkeys(off, False)), Limits())
    assert lost_and_invented(evidence, article) == ({}, {})
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(article), type=Article).text() == article.text()
    assert len(article.sections()) <= len(article.blocks)
    pages = [block.regions[0].page for block in article.blocks]
    assert pages == sorted(pages)
    for block in walk(article.blocks):
        assert block.regions
        if isinstance(block, Text):
            assert [region.start for region in block.regions] == [0, *(region.end for region in block.regions[:-1])]
            assert block.regions[-1].end == len(block.text)
        if isinstance(block, Table):
            assert block.regions[-1].end == block.rows


@pytest.mark.parametrize("first_seed", range(0, 400, 50))
def test_any_evidence_organizes_and_conserves_its_glyphs(first_seed):
    for seed in range(first_seed, first_seed + 50):
        check(seed)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(789, id="a leader in a turned line"),
        pytest.param(3101, id="a lead-in that cannot be cut from its line"),
        pytest.param(3881, id="a stop that ends a prompt"),
        pytest.param(4074, id="raised marks in a listing"),
    ],
)
def test_rare_evidence(seed):
    check(seed)
