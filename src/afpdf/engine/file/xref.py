"""Checking that a file's objects lie where its cross-reference tables and streams say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from mmap import mmap

import numpy as np
from zlib_ng import zlib_ng

from afpdf.engine.file.streams import MAX_HEADER_BYTES, InflateError, places
from afpdf.model.options import MIB

MAX_XREF_BYTES = 64 * MIB  # inflated; enough for the 8 million objects that PDF allows
PNG_UP = 2  # the predictor that writers use for every row

_OBJECT_START = re.compile(rb"\s*(\d{1,18})\s+\d+\s+obj")
_XREF_TABLE = re.compile(rb"xref\s+(\d[\d\snf]+)")
_XREF_LINE = re.compile(rb"(\d+) +\d+(?: +([nf]))?")
_START = re.compile(rb"startxref\s+(\d{1,18})")
_PREVIOUS = re.compile(rb"/Prev\s+(\d{1,18})")
_XREF_STREAM = re.compile(rb"\s*\d+\s+\d+\s+obj(.{0,%d}?)stream\r?\n" % MAX_HEADER_BYTES, re.S)
_WIDTHS = re.compile(rb"/W\s*\[\s*1\s+([1-7])\s+(\d)\s*\]")
_INDEX = re.compile(rb"/Index\s*\[([\d\s]+)\]")


def offsets_hold(content: bytes | mmap) -> bool:
    return all(
        (found := _OBJECT_START.match(content, offset)) and int(found[1]) == number
        for number, offset in chain(_in_tables(content), _in_streams(content))
    )


def _in_tables(content: bytes | mmap) -> Iterator[tuple[int, int]]:
    """The number and offset of each object in the cross-reference tables."""
    for end, before in pairwise(chain(places(content, b"trailer"), [0])):
        start = content.rfind(b"xref", before, end)
        table = _XREF_TABLE.fullmatch(content, start, end) if start >= 0 else None
        number = 0
        for first, kind in _XREF_LINE.findall(table[1]) if table else ():
            value = int(first[-18:])
            if kind == b"n" and value:
                yield number, value
            number = number + 1 if kind else value


def _in_streams(content: bytes | mmap) -> Iterator[tuple[int, int]]:
    """The same for cross-reference streams. One that is written in an unusual way is passed over."""
    link = _START.match(content, max(content.rfind(b"startxref", 0), 0))
    seen = set()
    while link and (place := int(link[1])) not in seen and (stream := _XREF_STREAM.match(content, place)):
        seen.add(place)
        with suppress(InflateError, ValueError):
            yield from _entries(stream[1], content[stream.end() : content.find(b"endstream", stream.end())])
        link = _PREVIOUS.search(stream[1])


def _entries(header: bytes, packed: bytes) -> Iterator[tuple[int, int]]:
    if not (widths := _WIDTHS.search(header)):
        return
    width, predicted = int(widths[1]), b"/Predictor" in header
    data = zlib_ng.decompressobj().decompress(packed, MAX_XREF_BYTES)
    rows = np.frombuffer(data, np.uint8).reshape(-1, predicted + 1 + width + int(widths[2]))
    if predicted:
        if (rows[:, 0] != PNG_UP).any():
            return
        rows = rows[:, 1:].cumsum(axis=0, dtype=np.uint8)
    offsets = rows[:, 1 : 1 + width].dot(256 ** np.arange(width)[::-1]) * (rows[:, 0] == 1)
    index = _INDEX.search(header)
    bounds = list(map(int, index[1].split())) if index else [0, len(rows)]
    numbers = (n for first, count in zip(bounds[::2], bounds[1::2], strict=True) for n in range(first, first + count))
    yield from ((number, offset) for number, offset in zip(numbers, offsets.tolist(), strict=False) if offset)
