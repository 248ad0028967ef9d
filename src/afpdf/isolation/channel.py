"""Length-prefixed messages between two processes."""

from __future__ import annotations

from contextlib import suppress
from typing import IO

HEADER_BYTES = 8


class MessageTooLarge(Exception):
    """The other side announced more than the reader accepts."""


class Channel:
    """Two buffered streams, one each way."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, message: bytes) -> None:
        self._writer.write(len(message).to_bytes(HEADER_BYTES))
        self._writer.write(message)
        self._writer.flush()

    def receive(self, max_bytes: int) -> bytes:
        """The next message. Raises `EOFError` once the other side has gone."""
        size = int.from_bytes(self._read(HEADER_BYTES))
        if size > max_bytes:
            raise MessageTooLarge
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
