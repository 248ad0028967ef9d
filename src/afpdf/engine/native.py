"""Calling PDFium: one lock, handles as plain integers, and one C call per row of a column.

A page takes thousands of tiny calls, so their overhead is most of the engine's time. `map` over a bare function
pointer that writes into an array costs a quarter of what pypdfium2's helper classes do.
"""

from __future__ import annotations

import ctypes
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Function = Callable[..., Any]

# PDFium is not thread-safe, even across documents.
LOCK = threading.RLock()

# These can take seconds, so they let other Python threads run. For the rest, releasing the GIL costs more than the call.
_SLOW = ("FPDF_Load", "FPDF_Render", "FPDFText_LoadPage", "FPDFImageObj_Get")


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
        function: Function = prototype(_plain(typed.restype), *map(_plain, typed.argtypes))(address)
        setattr(self, name, function)
        return function


pdfium = _Library()


def ints(function: Function, *arguments: Iterable[Any]) -> Ints:
    """What `function` returns for each row of arguments."""
    return np.fromiter(map(function, *arguments), np.int64)


def handles(function: Function, *arguments: Iterable[Any]) -> Ints:
    """The pointer that `function` returns for each row of arguments, with 0 for null."""
    return np.array([pointer or 0 for pointer in map(function, *arguments)], np.int64)


def outputs(
    function: Function,
    rows: Sequence[int],
    dtype: str,
    width: int,
    *,
    owner: int | None = None,
    struct: bool = False,
    default: float = 0,
) -> NDArray[Any]:
    """Call `function([owner,] row, *out)` for each row, and return what it wrote, `width` values to a row.

    `out` is a pointer to each value, or with `struct` one pointer to all. A call that fails leaves `default`.
    """
    out = np.full((len(rows), width), default, dtype)
    start, size = out.ctypes.data, out.itemsize
    pointers = [range(start + i * size, start + out.nbytes, width * size) for i in range(1 if struct else width)]
    leading = () if owner is None else (repeat(owner),)
    deque(map(function, *leading, rows, *pointers), maxlen=0)
    return out


def colours(function: Function, objects: Sequence[int], unknown: int) -> Ints:
    """Each object's fill or stroke colour as 0xRRGGBBAA, or `unknown` where it has none, as with a pattern."""
    channels = outputs(function, objects, "i4", 4, default=-1).astype(np.int64)
    return np.where(channels[:, 3] < 0, unknown, channels @ (1 << 24, 1 << 16, 1 << 8, 1))


def value(function: Function, kind: Any, *arguments: Any) -> Any:
    """The one value that `function(*arguments, &out)` writes, or `None` if it fails."""
    out = kind()
    return out.value if function(*arguments, ctypes.byref(out)) else None


def data(function: Function, *arguments: Any) -> bytes:
    """The result of a `function(*arguments, buffer, length)` that returns the length it needs."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, buffer, size)
    return buffer.raw


def sized_data(function: Function, *arguments: Any) -> bytes:
    """The result of a `function(*arguments, buffer, length, &needed)`."""
    size = ctypes.c_size_t()
    if not function(*arguments, None, 0, ctypes.byref(size)):
        return b""
    buffer = ctypes.create_string_buffer(size.value)
    function(*arguments, buffer, size.value, ctypes.byref(size))
    return buffer.raw


def utf16(encoded: bytes) -> str:
    return encoded.decode("utf-16-le", "replace").rstrip("\0")


def utf8(encoded: bytes) -> str:
    return encoded.decode("utf-8", "replace").rstrip("\0")
