"""Find the function that does a task, and give it a stream for its output."""

from __future__ import annotations

import io
import os
from importlib import import_module
from typing import TYPE_CHECKING

from afpdf.pipeline.messages import Chunk, Job, Send, Summary, Task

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
    "organize": "saved:write_organized",
    "validate": "checks:write_problems",
    "engine": "checks:write_engine_facts",
    "steps": "steps:send_outcomes",
}


class ChunkStream(io.RawIOBase):
    """A seekable file whose bytes go to the caller, who alone touches the disk."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._position = self._size = 0

    def writable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def write(self, data: ReadableBuffer) -> int:
        chunk = bytes(memoryview(data)[:CHUNK_BYTES])
        self._send(Chunk(self._position, chunk))
        self._position += len(chunk)
        self._size = max(self._size, self._position)
        return len(chunk)


def perform(job: Job, send: Send) -> Summary:
    module, name = FUNCTIONS[job.task].split(":")
    with io.BufferedWriter(ChunkStream(send), CHUNK_BYTES) as stream:
        summary: Summary = getattr(import_module(f"afpdf.pipeline.{module}"), name)(job, stream, send)
    return summary
