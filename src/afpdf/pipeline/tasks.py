"""Find the function that does a task, and give it a stream for its output."""

from __future__ import annotations

import io
import os
from importlib import import_module
from typing import TYPE_CHECKING

from afpdf.pipeline.messages import Job, OutputChunk, Send, Summary, Task

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

CHUNK_BYTES = 1 << 20

# Named and not imported, so that a task loads only what it uses. Each takes (job, stream, send).
FUNCTIONS: dict[Task, str] = {
    "doclang": "archive:write_archive",
    "markdown": "exports:write_markdown",
    "text": "exports:write_text",
    "render": "exports:write_image",
    "inspect": "exports:write_overlays",
    "json": "extraction:write_json",
    "result": "extraction:write_result",
    "outline": "outline:write_outline",
    "organize": "saved:write_organized",
    "validate": "checks:write_problems",
    "engine": "checks:write_engine_facts",
    "steps": "steps:send_outcomes",
}


class ChunkStream(io.RawIOBase):
    """A seekable file whose bytes go to the caller, who alone touches the disk.

    It has a buffer of its own, since a `BufferedWriter` would flush each time a ZIP file goes back to a header.
    """

    def __init__(self, send: Send) -> None:
        self._send = send
        self._start = self._position = self._size = 0
        self._pending = bytearray()  # what the file holds from `_start` on

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def write(self, data: ReadableBuffer) -> int:
        view = memoryview(data)
        for done in range(0, len(view), CHUNK_BYTES):
            piece, place = view[done : done + CHUNK_BYTES], self._position - self._start
            if not 0 <= place <= min(len(self._pending), CHUNK_BYTES - len(piece)):
                self.flush()
                place = 0
            self._pending[place : place + len(piece)] = piece
            self._position += len(piece)
        self._size = max(self._size, self._position)
        return len(view)

    def flush(self) -> None:
        if self._pending:
            self._send(OutputChunk(self._start, bytes(self._pending)))
            self._pending.clear()
        self._start = self._position


def perform(job: Job, send: Send) -> Summary:
    module, name = FUNCTIONS[job.task].split(":")
    with ChunkStream(send) as stream:
        summary: Summary = getattr(import_module(f"afpdf.pipeline.{module}"), name)(job, stream, send)
    return summary
