"""Searching a file's bytes for signs of lost content. PDFium reads what is left, and says nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from mmap import mmap
from typing import NamedTuple, cast

from zlib_ng import zlib_ng

from afpdf.model.options import MIB

PIECE_BYTES = 1 << 16  # inflated at a time; the most that this gives is 64 MiB
MAX_HEADER_BYTES = 1 << 14  # of a stream's dictionary, enough for a form that lists its resources
MAX_GAP_BYTES = 100  # of white space between a dictionary and its stream
# Past this much, a stream is no page's content that could be read within the limits.
MAX_INFLATED_BYTES = 256 * MIB
MAX_INSTRUCTION_BYTES = 200  # a name has at most 127, and may straddle two pieces

InflateError = cast(type[Exception], zlib_ng.error)  # its stub declares an instance

_FLUSH = b"\x00\x00\xff\xff"
_DEFLATED = re.compile(rb"/Filter[\s\[]*/Fl")
_NOT_CONTENT = re.compile(
    rb"/(?:Width\b|Length1|Type1C|CIDFontType0C|OpenType|ObjStm|XRef|EmbeddedFile|XML|FunctionType|ShadingType|N ?\d)"
)
_NOT_ASCII = re.compile(rb"[\0\x80-\xff]")
_OBJECT_NUMBER = re.compile(rb"(?<!\d)(\d+)\s+\d+\s+obj")
# A reference, an array of them, or anything else but the string of an annotation.
_CONTENTS = re.compile(rb"/Contents\b\s*(?:(\d+)\s+\d+\s+R|\[([\d\sR]*)\]|([^(<\s]))")
# Read backwards, the instruction `/Name Do` starts with fixed letters, which are found many times faster.
_PAINTED_BACKWARDS = re.compile(rb"oD(?<!\woD)\s+([^\s/]+)/")


def places(content: bytes | mmap, word: bytes) -> Iterator[int]:
    """Where a word occurs, the last first. CPython searches backwards twice as fast as forwards."""
    place = len(content)
    while (place := content.rfind(word, 0, place)) >= 0:
        yield place


def painted_names(content: bytes) -> set[bytes]:
    """The names of the forms and images that content paints."""
    return {name[::-1] for name in set(_PAINTED_BACKWARDS.findall(content[::-1]))} if b"Do" in content else set()


def breaks_off(packed: bytes, painted: set[bytes] | None = None) -> bool:
    """Whether deflated data is corrupt or cut short. Some producers only flush it, or leave out the checksum.

    `painted` gains the names of the forms and images that the data paints.
    """
    inflater, checksum, size = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS), 1, 0
    tail = b""
    try:
        for start in range(2, len(packed), PIECE_BYTES):
            piece = inflater.decompress(packed[start : start + PIECE_BYTES])
            checksum, size = zlib_ng.adler32(piece, checksum), size + len(piece)
            if size > MAX_INFLATED_BYTES:
                return False
            if painted is not None:
                piece, tail = tail + piece, piece[-MAX_INSTRUCTION_BYTES:]
                painted |= painted_names(piece)
    except InflateError:
        return True
    if not inflater.eof:
        return size > 0 and not packed.rstrip(b"\r\n").endswith(_FLUSH)
    stated = inflater.unused_data[:4]
    return len(stated) == 4 and int.from_bytes(stated) not in (checksum, 0)


class Stream(NamedTuple):
    """A stream's object number, if it shows, its dictionary, and where its data starts and ends."""

    number: bytes
    header: bytes
    start: int
    end: int


def without_data(content: bytes, streams: list[Stream]) -> bytes:
    """A file less the data of its `streams`, which is most of it and holds no keys or references."""
    between, resume = [], len(content)
    for *_, start, end in streams:
        if content.startswith(b"endstream", end):
            between.append(content[end:resume])
            resume = start
    return b" ".join((content[:resume], *reversed(between)))


def may_lack_content(content: bytes, streams: list[Stream], syntax: bytes) -> bool:
    """False if the streams of an unencrypted file that may be content are whole, and all that they paint is there.

    `syntax` holds all its dictionaries and arrays.
    """
    numbers = {stream.number for stream in streams}
    contents: set[bytes] = set()
    are_known = True  # unless a page lists its streams in an object of its own
    for lone, listed, other in _CONTENTS.findall(syntax):
        if not numbers.issuperset(listed.split()[::3]):
            return True
        contents.update(lone.split(), listed.split()[::3])
        are_known &= not other and (not lone or lone in numbers)
    uses: Counter[bytes] = Counter()
    for number, header, start, end in streams:
        may_be_content = not are_known or number in contents or b"/Form" in header or b"/BBox" in header or not number
        if may_be_content and not _NOT_CONTENT.search(header):
            painted: set[bytes] = set()
            if _may_be_broken(header, content[start:end].lstrip(b"\r\n "), painted):
                return True
            uses.update(painted)
    for name, number in _references(syntax, uses):
        if name in uses:
            if number not in numbers:
                return True
            uses[name] -= 1
    # Each stream that paints a name has its own entry for it, unless streams share their resources.
    return any(count > 0 for count in uses.values())


def _references(syntax: bytes, names: Iterable[bytes]) -> list[tuple[bytes, bytes]]:
    """The keys that begin like one of `names` and refer to an object, each with its number."""
    initials = re.escape(bytes(sorted({name[0] for name in names})))
    return re.findall(rb"/([%s][^\s/]*)\s+(\d+)\s+\d+\s+R" % initials, syntax) if initials else []


def find_streams(content: bytes) -> Iterator[Stream]:
    """The last comes first, and no two overlap."""
    end = len(content)
    for place in places(content, b"stream"):
        if content.endswith(b"end", 0, place):
            end = place - 3
        elif content[max(place - MAX_GAP_BYTES, 0) : place].rstrip().endswith(b">>"):
            earliest = max(place - MAX_HEADER_BYTES, 0)
            header = content[max(content.rfind(b"endobj", earliest, place), earliest) : place]
            found = _OBJECT_NUMBER.search(header)
            yield Stream(found[1] if found else b"", header, place + len(b"stream"), end)
            end = place


def _may_be_broken(header: bytes, data: bytes, painted: set[bytes]) -> bool:
    if _DEFLATED.search(header):
        return breaks_off(data, painted)
    painted |= painted_names(data)
    return b"/Filter" in header or data.rfind(b"BT") > data.rfind(b"ET") or bool(_NOT_ASCII.search(data))
