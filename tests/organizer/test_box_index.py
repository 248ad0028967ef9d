"""Searches by position find what a look at everything would."""

import random

import pytest

from afpdf.model.geometry import Box
from afpdf.organizer.geometry.box_index import BoxIndex


def some_box(rng):
    x, y = rng.randrange(100), rng.randrange(100)
    return Box(x, y, x + rng.choice([0, 1, 5, 80]), y + rng.choice([0, 1, 5, 80]))


@pytest.mark.parametrize("count", [0, 1, 30, 300])
def test_the_index_gives_the_boxes_that_touch_in_their_given_order(count):
    rng = random.Random(count)
    boxes = [some_box(rng) for _ in range(count)]
    index = BoxIndex(boxes, lambda box: box)

    for area in [some_box(rng) for _ in range(200)]:
        assert index.touching(area) == [box for box in boxes if box.touches(area)]
        assert index.between(area.y0, area.y1) == [box for box in boxes if box.y0 <= area.y1 and area.y0 <= box.y1]
