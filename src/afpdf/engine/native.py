"""Calling PDFium: one lock, handles as plain integers, and one C call per row of a column.

A page takes thousands of tiny calls, so their overhead is most of the engine's time. `map` over a bare function
pointer that writes into an array costs a quarter of what pypdfium2's helper classes do.
"""

from __future__ import annotations

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice, repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Pointers = NDArray[np.object_]
Column = NDArray[Any] | int  # an integer stands for the same in every row
Function = Callable[..., Any]

# PDFium is not thread-safe, even across documents.
LOCK = threading.RLock()

# These can take seconds, so they let other Python threads run. For the rest, that would cost more than the call.
_SLOW = ("FPDF_Load", "FPDF_Render", "FPDFText_LoadPage", "FPDFImageObj_Get")
_BATCH_ROWS = 2048

# The type of a function that is called with the GIL held and its arguments as they are.
_Bare: Any = type("_Bare", ctypes.PYFUNCTYPE(None).__bases__, {"_flags_": vars(ctypes.PYFUNCTYPE(None))["_flags_"]})
_as_pointer = ctypes.c_void_p.from_param


def _plain(kind: Any) -> Any:
    if kind is not None and issubclass(kind, ctypes._Pointer):
        return ctypes.c_void_p
    return kind


class _Library:
    """PDFium's functions, taking and returning every pointer as an integer. A null pointer is `None`."""

    def __getattr__(self, name: str) -> Function:
        typed = getattr(raw, name)
        prototype = ctypes.CFUNCTYPE if name.startswith(_SLOW) else ctypes.PYFUNCTYPE
        address = ctypes.cast(typed, ctypes.c_void_p).value or 0
        function: Any = prototype(_plain(typed.restype), *map(_plain, typed.argtypes))(address)
        # Converting arguments takes twice as long as the call, so batches convert their own, and only once.
        function.bare = _Bare(address)
        function.bare.restype = ctypes.c_ssize_t if function.restype is ctypes.c_void_p else function.restype
        setattr(self, name, function)
        return cast(Function, function)


pdfium = _Library()


def as_pointers(addresses: Ints) -> Pointers:
    """Handles in the form that batches take without converting them again."""
    return np.fromiter(map(_as_pointer, addresses.tolist()), object, len(addresses))


def _arguments(function: Any, columns: Sequence[Column]) -> list[Iterable[Any]]:
    arguments: list[Iterable[Any]] = []
    for column, kind in zip(columns, function.argtypes, strict=False):
        if isinstance(column, int):
            arguments.append(repeat(_as_pointer(column) if kind is ctypes.c_void_p else column))
        elif kind is ctypes.c_void_p and column.dtype != object:
            arguments.append(map(_as_pointer, column.tolist()))
        else:
            arguments.append(iter(column.tolist()))
    return arguments


def ints(function: Any, *columns: Column) -> Ints:
    """What `function` returns for each row of `columns`, with 0 for a null pointer."""
    return np.fromiter(map(function.bare, *_arguments(function, columns)), np.int64)


@cache
def _scratch(dtype: str, width: int) -> tuple[NDArray[Any], list[list[Any]]]:
    """A buffer for results, and for each of its columns the pointers to the rows that have been needed so far."""
    return np.empty((_BATCH_ROWS, width), dtype), [[] for _ in range(width)]


def outputs(function: Any, dtype: str, width: int, *columns: Column, default: float = 0) -> NDArray[Any]:
    """What `function(*row, *out)` writes for each row of `columns`, `width` values to a row.

    `out` is one pointer to all the values or a pointer to each, as the function takes. A failure leaves `default`.
    """
    count = next(len(column) for column in columns if not isinstance(column, int))
    buffer, places = _scratch(dtype, width)
    places = places[: len(function.argtypes) - len(columns)]
    for column, known in enumerate(places):
        if len(known) < (needed := min(count, _BATCH_ROWS)):
            first, step = buffer[:, column:].ctypes.data, buffer.strides[0]
            known += map(_as_pointer, range(first + len(known) * step, first + needed * step, step))
    arguments = _arguments(function, columns)
    result = np.empty((count, width), np.float64 if dtype[0] == "f" else np.int64)
    for start in range(0, count, _BATCH_ROWS):
        rows = min(count - start, _BATCH_ROWS)
        buffer[:rows] = default
        deque(islice(map(function.bare, *arguments, *places), rows), maxlen=0)
        result[start : start + rows] = buffer[:rows]
    return result


def colours(function: Function, objects: Pointers, unknown: int) -> Ints:
    """Each object's fill or stroke colour as 0xRRGGBBAA, or `unknown` where it has none, as with a pattern."""
    channels = outputs(function, "i4", 4, objects, default=-1)
    return np.where(channels[:, 3] < 0, unknown, channels @ (1 << 24, 1 << 16, 1 << 8, 1))


def value(function: Function, kind: Any, *arguments: Any) -> Any:
    """The one value that `function(*arguments, &out)` writes, or `None` if it fails."""
    out = kind()
    return out.value if function(*arguments, ctypes.byref(out)) else None


def data(function: Function, *arguments: Any) -> bytes:
    """The result of a `function(*arguments, buffer, length)` that returns the length it needs."""
    buffer = bytearray(function(*arguments, None, 0))
    if buffer:
        function(*arguments, ctypes.byref(ctypes.c_char.from_buffer(buffer)), len(buffer))
    return bytes(buffer)


def sized_data(function: Function, *arguments: Any) -> bytes:
    """The result of a `function(*arguments, buffer, length, &needed)`."""
    size = ctypes.c_size_t()
    return data(lambda *buffer: function(*arguments, *buffer, ctypes.byref(size)) and size.value)


def utf16(encoded: bytes) -> str:
    return encoded.decode("utf-16-le", "replace").rstrip("\0")


def utf8(encoded: bytes) -> str:
    return encoded.decode("utf-8", "replace").rstrip("\0")


def rows_of(mask: NDArray[Any]) -> Ints:
    """The indices of the true values. `np.flatnonzero` spends longer in Python than this does in all."""
    return mask.nonzero()[0]


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """A row for each distinct key, the first that has it, and for each row the place of its key among those."""
    order = keys.argsort(kind="stable")
    is_new = changes(keys[order])
    which = np.empty(len(keys), np.int64)
    which[order] = is_new.cumsum() - 1
    return order[is_new], which


def changes(values: NDArray[Any]) -> Mask:
    """Whether each row differs from the one before. The first does."""
    differs = np.ones(len(values), bool)
    different = values[1:] != values[:-1]
    differs[1:] = different if values.ndim == 1 else different.any(axis=1)
    return differs


def spread(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """For groups of the given sizes laid end to end: each member's group, its place in it, and each group's start."""
    starts = counts.cumsum() - counts
    groups = np.arange(len(counts)).repeat(counts)
    return groups, np.arange(len(groups)) - starts[groups], starts
