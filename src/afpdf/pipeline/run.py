"""Run a job and gather its output. Every entry point comes through here."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from contextlib import closing
from typing import IO

from msgspec.structs import replace

from afpdf.model.errors import EngineCrashError
from afpdf.pipeline.messages import Job, OutputChunk, Progress, Reply, SideFile, Summary
from afpdf.pipeline.remote import Cancellation, output_too_large, replies, time_limit


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def require_programs(job: Job) -> None:
    """Fail before any work if the job asks for OCR and Tesseract is not ready."""
    if job.options.ocr.mode != "off" and job.task not in ("render", "organize", "validate"):
        from afpdf.engine.ocr.installation import require_tesseract

        require_tesseract(job.options.ocr.languages)


class JobRunner:
    """One job on its way, with its main output going to `stream` or else to memory."""

    def __init__(
        self,
        job: Job,
        stream: IO[bytes] | None = None,
        *,
        on_file: Callable[[SideFile], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        cancellation: Cancellation | None = None,
    ) -> None:
        require_programs(job)
        self._job = replace(job, reports_progress=on_progress is not None)
        self._stream = io.BytesIO() if stream is None else stream
        self._on_file = on_file
        self._on_progress = on_progress
        self._file_bytes = 0
        self._outer = cancellation or Cancellation()
        self._cancellation = Cancellation()  # its own, since a timeout must not cancel other jobs

    def isolated(self) -> Summary:
        """Run in a worker. After a crash, run once more so that each page can crash on its own."""
        options = replace(self._job.options, workers=self._job.options.workers or cores())
        job = replace(self._job, options=options, isolated=True)
        with self._outer.calling(self._cancellation.cancel), time_limit(job.options.limits, self._cancellation):
            try:
                return self._attempt(job)
            except EngineCrashError:
                self._stream.seek(0)
                self._stream.truncate()
                self._file_bytes = 0
                return self._attempt(replace(job, guarded=True))

    def in_process(self) -> Summary:
        from afpdf.pipeline.tasks import perform

        return perform(replace(self._job, options=replace(self._job.options, workers=1)), self._take)

    def output(self) -> bytes:
        """The main output of a run that has ended."""
        self._stream.seek(0)
        return self._stream.read()

    def _attempt(self, job: Job) -> Summary:
        with closing(replies(job, self._cancellation)) as messages:
            for reply in messages:
                self._take(reply)
        assert isinstance(reply, Summary)
        return reply

    def _take(self, reply: Reply) -> None:
        if isinstance(reply, OutputChunk):
            self._check_size(reply.offset + len(reply.data))
            self._stream.seek(reply.offset)
            self._stream.write(reply.data)
        elif isinstance(reply, SideFile) and self._on_file:
            self._file_bytes += len(reply.data)
            self._check_size(self._file_bytes)
            self._on_file(reply)
        elif isinstance(reply, Progress) and self._on_progress:
            self._on_progress(reply)

    def _check_size(self, size: int) -> None:
        if size > self._job.options.limits.max_output_bytes:
            raise output_too_large(self._job.options.limits)
