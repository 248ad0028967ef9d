"""Length-prefixed byte frames between two processes."""

from __future__ import annotations

from contextlib import suppress
from typing import IO

HEADER_BYTES = 8


class FrameTooLarge(Exception):
    """The other side announced more than the reader accepts."""


class Channel:
    """Two buffered streams, one each way."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, frame: bytes) -> None:
        self._writer.write(len(frame).to_bytes(HEADER_BYTES))
        self._writer.write(frame)
        self._writer.flush()

    def receive(self, max_bytes: int) -> bytes:
        """The next frame. Raises `EOFError` once the other side has gone."""
        size = int.from_bytes(self._read(HEADER_BYTES))
        if size > max_bytes:
            raise FrameTooLarge
        return self._read(size)

    def close(self) -> None:
        with suppress(OSError):  # what is still buffered has no reader
            self._writer.close()
        self._reader.close()

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise EOFError
        return data
