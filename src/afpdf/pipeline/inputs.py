"""Turn what a caller passes, a source and pages, into the plain data of a `Job`."""

from __future__ import annotations

import math
import operator
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from afpdf.model.errors import NotFoundError, PageRangeError, ResourceLimit, UsageError
from afpdf.model.geometry import Box
from afpdf.model.options import Limits
from afpdf.pipeline.messages import Input, PageRanges

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
Pages = str | int | Iterable[int] | None

UNNAMED = "source.pdf"
READ_BYTES = 1 << 20
_RANGE = re.compile(r"(\d{1,9})(?:\s*([-–])\s*(\d{1,9})?)?")


def as_text(name: str) -> str:
    """A file name whose undecodable bytes are replaced, so that it can be sent and printed."""
    return os.fsencode(name).decode(errors="replace")


def to_input(source: Source, limits: Limits, name: str | None = None) -> Input:
    """A regular file is left for the worker to open; anything else is read here."""
    try:
        if isinstance(source, str | os.PathLike):
            found = _from_path(Path(source), limits)
        elif isinstance(source, bytes | bytearray | memoryview):
            found = Input(UNNAMED, bytes(source))
        else:
            found = Input(UNNAMED, _read(source, limits))
    except OSError as error:
        where = as_text(os.fsdecode(error.filename or "the input"))
        raise NotFoundError(f"Cannot read {where}: {error.strerror or error}. Check the path.") from None
    if found.size > limits.max_input_bytes:
        raise ResourceLimit.exceeded("The input", "max_input_bytes", limits.max_input_bytes)
    return found if name is None else Input(as_text(name), found.data, found.path)


def _from_path(path: Path, limits: Limits) -> Input:
    if "\0" in str(path):
        raise NotFoundError("A path cannot hold a NUL character. To pass a PDF's content, use bytes.")
    with path.open("rb") as file:
        real = path.resolve()
        if real.is_file():
            return Input(as_text(path.name), path=os.fsencode(real))
        return Input(UNNAMED, _read(file, limits))


def _read(file: IO[bytes], limits: Limits) -> bytes:
    """The rest of a stream, or enough of it to be over the limit."""
    if not hasattr(file, "read") or isinstance(file.read(0), str):
        raise UsageError("A source is a path, bytes or a file opened in binary mode.")
    data = bytearray()
    while len(data) <= limits.max_input_bytes and (chunk := file.read(READ_BYTES)):
        data += chunk
    return bytes(data)


def to_ranges(pages: Pages) -> PageRanges | None:
    """Ranges from `"1-3,7,12-"`, one number or several. Whether the pages exist is for the document to say."""
    if pages is None:
        return None
    if isinstance(pages, str):
        return tuple(_range(part.strip(), pages) for part in pages.split(","))
    try:
        numbers = [operator.index(page) for page in (pages if isinstance(pages, Iterable) else [pages])]
    except TypeError:
        raise UsageError('pages must be a number, several numbers or a string such as "1-3,7".') from None
    if any(abs(number) >> 63 for number in numbers):
        raise PageRangeError("A page number is too large. Pages count from 1.")
    return tuple((number, number) for number in numbers)


def _range(part: str, pages: str) -> tuple[int, int | None]:
    match = _RANGE.fullmatch(part)
    if not match or (match[3] and int(match[3]) < int(match[1])):
        raise UsageError(f"{pages!r} is not a page range. Write one as 1-3,7 or 12- with pages counted from 1.")
    first, dash, last = match.groups()
    return int(first), int(last) if last else None if dash else int(first)


def to_box(box: Iterable[float | str] | None) -> Box | None:
    if box is None:
        return None
    with suppress(TypeError, ValueError):
        found = Box(*map(float, box))
        if 0 < found.width < math.inf and 0 < found.height < math.inf:
            return found
    raise UsageError("A box is four numbers: left, top, right and bottom, in points from the page's top left corner.")


def describe_pages(numbers: Iterable[int]) -> str:
    """Rising page numbers as `1-3,7`."""
    ranges: list[list[int]] = []
    for number in numbers:
        if ranges and ranges[-1][1] + 1 == number:
            ranges[-1][1] = number
        else:
            ranges.append([number, number])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
