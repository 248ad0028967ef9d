"""Calling PDFium: one lock, handles as plain integers, and one C call per row of a column.

A page takes thousands of tiny calls, so their overhead is most of the engine's time. A loop in C over a bare
function pointer that writes into an array costs a quarter of what pypdfium2's helper classes do.
"""

from __future__ import annotations

import ctypes
import struct
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat, starmap
from typing import Any, cast

import numpy as np
import pypdfium2_raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Pointers = NDArray[np.object_]
Column = NDArray[Any] | int  # an integer stands for the same in every row
Function = Callable[..., Any]

# PDFium is not thread-safe, even across documents.
LOCK = threading.RLock()

# The bindings alone load in half the time of the `pypdfium2` package. Should that start PDFium too, it does no harm.
raw.FPDF_InitLibraryWithConfig(raw.FPDF_LIBRARY_CONFIG(version=2))

# These can take seconds, so they let other Python threads run. For the rest, that would cost more than the call.
_SLOW = ("FPDF_Load", "FPDF_Render", "FPDFText_LoadPage", "FPDFImageObj_Get")


def _function_type(prototype: Any) -> Any:
    """A type of function that takes its arguments as they are and returns an `int`, until it is told otherwise."""
    return type("Function", prototype.__bases__, {"_flags_": prototype._flags_})


_Quick, _Slow = _function_type(ctypes.PYFUNCTYPE(None)), _function_type(ctypes.CFUNCTYPE(None))
as_pointer = ctypes.c_void_p.from_param
_exhaust = deque[Any](maxlen=0).extend

# Results are written to slots, each with room for the largest, a matrix. These few stay in the processor's cache.
_SCRATCH = np.empty((1024, 6), np.float32)
_SLOTS = [as_pointer(_SCRATCH.ctypes.data + at) for at in range(0, _SCRATCH.nbytes, _SCRATCH.strides[0])]
# The place for one box.
_SIDES = struct.Struct("4f")
_NO_SIDES = bytes(_SIDES.size)
_SIDE_BUFFER = ctypes.create_string_buffer(_SIDES.size)
_SIDE_PLACES = [ctypes.byref(_SIDE_BUFFER, at) for at in range(0, _SIDES.size, 4)]
# 2⁶⁴ over the golden ratio, made odd: a factor that spreads keys evenly over the high bits.
_SCRAMBLER = -0x61C8864680B583EB


def _plain(kind: Any) -> Any:
    if kind is not None and issubclass(kind, ctypes._Pointer):
        return ctypes.c_void_p
    return kind


class _Library:
    """PDFium's functions, taking and returning every pointer as an integer. A null pointer is `None`."""

    def __getattr__(self, name: str) -> Function:
        typed = getattr(raw, name)
        address = ctypes.c_void_p.from_buffer(typed).value
        function = (_Slow if name.startswith(_SLOW) else _Quick)(address)
        function.restype, function.argtypes = _plain(typed.restype), tuple(map(_plain, typed.argtypes))
        # Converting arguments takes twice as long as the call, so batches convert their own, and only once.
        function.bare, function.void = _Quick(address), _Quick(address)
        function.void.restype = None
        if function.restype is not ctypes.c_int:
            function.bare.restype = ctypes.c_ssize_t if function.restype is ctypes.c_void_p else function.restype
        setattr(self, name, function)
        return cast(Function, function)


pdfium = _Library()


def as_pointers(handles: Ints) -> Pointers:
    """Handles in the form that batches take without converting them again."""
    return np.fromiter(map(as_pointer, handles.tolist()), object, len(handles))


def addresses(array: NDArray[Any]) -> Ints:
    """Where each row of an array lies."""
    return np.arange(len(array)) * array.strides[0] + array.ctypes.data


def _arguments(function: Any, columns: Sequence[Column]) -> tuple[list[Iterable[Any]], int]:
    """The columns as a bare function takes them, and the number of rows."""
    arguments: list[Iterable[Any]] = []
    count = 0
    for column, kind in zip(columns, function.argtypes, strict=False):
        if isinstance(column, int):
            arguments.append(repeat(as_pointer(column) if kind in (ctypes.c_void_p, ctypes.c_char_p) else column))
        else:
            values, count = column.tolist(), len(column)
            is_address = kind is ctypes.c_void_p and not column.dtype.hasobject
            arguments.append(list(map(as_pointer, values)) if is_address else values)
    return arguments, count


def ints(function: Any, *columns: Column) -> Ints:
    """What `function` returns for each row of `columns`, with 0 for a null pointer."""
    arguments, count = _arguments(function, columns)
    result = np.empty(count, np.int64)
    if count:  # `zip` hands on one tuple again and again, where `map` would make a new one for each call
        struct.pack_into(f"{count}q", result.data, 0, *starmap(function.bare, zip(*arguments, strict=False)))
    return result


@cache
def _slots(dtype: str, width: int, slots_per_call: int) -> tuple[NDArray[Any], list[list[Any]]]:
    """The slots as `width` columns of values, and as a column of pointers for each argument."""
    slots = _SCRATCH.view(dtype)
    values = slots[:, :width] if slots_per_call == 1 else slots[:, 0].reshape(-1, width)
    return values.T, [_SLOTS[first::slots_per_call] for first in range(slots_per_call)]


def outputs(function: Any, dtype: str, width: int, *columns: Column, default: float = 0) -> NDArray[Any]:
    """The `width` columns of values that `function(*row, *out)` writes for the rows of `columns`.

    `out` is one pointer to all the values or a pointer to each, as the function takes. A failure leaves `default`.
    """
    arguments, count = _arguments(function, columns)
    written, pointers = _slots(dtype, width, len(function.argtypes) - len(columns))
    batch = written.shape[1]
    result = np.empty((width, count), np.float64 if dtype[0] == "f" else np.int64)
    for start in range(0, count, batch):
        filled = written[:, : count - start]
        filled.fill(default)
        rows = [column[start : start + batch] if isinstance(column, list) else column for column in arguments]
        _exhaust(starmap(function.void, zip(*rows, *pointers, strict=False)))
        result[:, start : start + batch] = filled
    return result


_CHANNEL_WEIGHTS = np.array([1 << 24, 1 << 16, 1 << 8, 1])


def colours(function: Function, objects: Pointers, unknown: int) -> Ints:
    """Each object's fill or stroke colour as 0xRRGGBBAA, or `unknown` where it has none, as with a pattern."""
    rgba: Ints = _CHANNEL_WEIGHTS.dot(outputs(function, "i4", 4, objects, default=-1))
    rgba[rgba < 0] = unknown
    return rgba


def sides(function: Any, handle: Any) -> tuple[float, float, float, float]:
    """The four values that one call of `function(handle, *out)` writes, or zeros. `handle` is `as_pointer`."""
    _SIDE_BUFFER.raw = _NO_SIDES
    function.void(handle, *_SIDE_PLACES[: len(function.argtypes) - 1])
    return _SIDES.unpack(_SIDE_BUFFER)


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


def rows_where(mask: NDArray[Any]) -> Ints:
    """`np.flatnonzero` of a column, which takes four times as long for the few rows of a page."""
    return mask.nonzero()[0]


def _edges(values: NDArray[Any]) -> Ints:
    """The first row, those that differ from the one before in a column or in any of several, and the end."""
    differs = np.empty(values.shape[-1] + 1, bool)
    differs[0] = differs[-1] = True
    if values.ndim == 1:
        np.not_equal(values[1:], values[:-1], differs[1:-1])
    else:
        np.logical_or.reduce(values[:, 1:] != values[:, :-1], out=differs[1:-1])
    return rows_where(differs)


def stretches(values: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each stretch of equal rows starts, and its length."""
    edges = _edges(values)
    return edges[:-1], edges[1:] - edges[:-1]


def distinct_rows(keys: Ints) -> tuple[Ints, Ints]:
    """The first row with each key, and for each row its place among those. `np.unique` takes twice as long."""
    bits = len(keys).bit_length() + 1
    slots = keys * _SCRAMBLER >> 64 - bits  # in a hash table, half of them counted from its end
    table, rows = np.full(1 << bits, len(keys)), np.arange(len(keys))
    np.minimum.at(table, slots, rows)
    firsts = table.take(slots)
    waiting = rows_where(keys.take(firsts) != keys)
    while len(waiting):  # those that lost their slot to another key try again
        table[slots[waiting]] = len(keys)
        np.minimum.at(table, slots[waiting], waiting)
        firsts[waiting] = found = table[slots[waiting]]
        waiting = waiting[keys[found] != keys[waiting]]
    distinct = rows_where(firsts == rows)
    rows[distinct] = np.arange(len(distinct))
    return distinct, rows.take(firsts)


def spread(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """For groups of the given sizes laid end to end: each member's group, its place in it, and each group's start."""
    starts = np.add.accumulate(counts) - counts
    groups = np.arange(len(counts)).repeat(counts)
    return groups, np.arange(len(groups)) - starts[groups], starts
