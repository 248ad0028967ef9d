"""Do native work page by page: here, or shared among helper processes. The outcomes are the same either way."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from queue import Queue
from typing import IO

from msgspec.structs import replace

from afpdf.engine.document import PdfDocument
from afpdf.engine.page import failed_page
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError, EngineCrashError, InternalError
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.messages import Job, Outcome, Send, Step, Summary
from afpdf.pipeline.remote import Cancellation, replies

PAGES_PER_HELPER = 4  # a helper's start, with opening the file and loading its fonts, costs about two pages
READ_AHEAD_STEPS = 16  # lets a helper run on while another is on a slow page, and bounds the images in memory
COLD_READ_AHEAD_STEPS = 200  # the same bound for all helpers while this process imports: some 60 MB of pages


def open_document(job: Job) -> AbstractContextManager[PdfDocument]:
    """A worker leaves it open, since the end of the process frees it sooner."""
    document = PdfDocument(job.input.content, password=job.password, limits=job.options.limits, ocr=job.options.ocr)
    return nullcontext(document) if job.isolated else document


def outcomes(document: PdfDocument, job: Job, steps: Sequence[Step], *, busy: bool = False) -> Iterator[Outcome]:
    """The outcome of each step, in order. Helpers start at once, and steps that are taken here wait until asked for.

    If this process is `busy` with other work, it keeps one core and leaves all steps to helpers.
    """
    workers = (job.options.workers or 1) - busy
    may_take_seconds = job.options.ocr.mode != "off" and any(step.action == "read" for step in steps)
    helpers = max(min(workers, len({step.page for step in steps}) // (1 if may_take_seconds else PAGES_PER_HELPER)), 1)
    if steps and steps[0].action == "read" and job.cold and workers > 1:  # even one helper reads while this imports
        return _from_helpers(job, steps, helpers, 1 + COLD_READ_AHEAD_STEPS // helpers)
    if steps and (helpers > 1 or busy or job.guarded):
        return _from_helpers(job, steps, helpers, READ_AHEAD_STEPS)
    return (_take(document, step) for step in steps)


def send_outcomes(job: Job, stream: IO[bytes], send: Send) -> Summary:
    """The task of a helper."""
    with open_document(job) as document:
        for step in job.steps:
            send(_take(document, step))
    return Summary()


def _take(document: PdfDocument, step: Step) -> Outcome:
    if step.action == "read":
        return Outcome(*document.read_page(step.page, step.image, step.figures_follow))
    image = step.image or ImageSpec()
    try:
        if step.action == "picture":
            return Outcome(picture=document.picture(step.page, step.index, step.image))
        if step.action == "cut" and step.box:
            return Outcome(picture=document.cut(step.page, image, step.box, step.coloured))
        return Outcome(picture=document.render(step.page, image, step.box, step.coloured))
    except (DamagedError, InternalError) as error:
        return Outcome(problem=str(error))


def _from_helpers(job: Job, steps: Sequence[Step], count: int, read_ahead: int) -> Iterator[Outcome]:
    """Deal the pages out in turn, starting now. If this worker fails meanwhile, its helpers end with it."""
    lanes: dict[int, int] = {}
    shares: list[list[Step]] = [[] for _ in range(count)]
    for step in steps:
        shares[lanes.setdefault(step.page, len(lanes) % count)].append(step)
    queues = [Queue[Outcome | Exception](read_ahead) for _ in shares]
    threads = [
        threading.Thread(target=_supervise, args=(job, share, queue), daemon=True)
        for share, queue in zip(shares, queues, strict=True)
    ]
    for thread in threads:
        thread.start()
    return _gather([queues[lanes[step.page]] for step in steps], threads)


def _gather(turns: list[Queue[Outcome | Exception]], threads: list[threading.Thread]) -> Iterator[Outcome]:
    for queue in turns:
        outcome = queue.get()
        if isinstance(outcome, Exception):
            raise outcome
        yield outcome
    for thread in threads:
        thread.join()


def _supervise(job: Job, steps: Sequence[Step], queue: Queue[Outcome | Exception]) -> None:
    """Keep one helper at work. When it crashes, its step fails and a new helper takes the rest."""
    done = 0
    while done < len(steps):
        try:
            for reply in replies(replace(job, task="steps", steps=tuple(steps[done:])), Cancellation()):
                if isinstance(reply, Outcome):
                    queue.put(reply)
                    done += 1
        except EngineCrashError as crash:
            if done < len(steps):
                queue.put(_crashed(steps[done], str(crash)))
                done += 1
        except Exception as error:
            queue.put(error)
            return


def _crashed(step: Step, message: str) -> Outcome:
    if step.action != "read":
        return Outcome(problem=message)
    diagnostic = Diagnostic(EngineCrashError.code, "error", message, (step.page,))
    return Outcome(replace(failed_page(step.page, message), diagnostics=(diagnostic,)))
