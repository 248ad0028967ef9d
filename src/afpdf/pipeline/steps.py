"""Do native work page by page: here, or shared among helper processes. The outcomes are the same either way."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from queue import Queue
from typing import IO

import msgspec
from msgspec.structs import replace

from afpdf.engine.document import PdfDocument
from afpdf.engine.page import failed_page
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError, EngineCrashError
from afpdf.model.evidence import Page
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.messages import Job, Outcome, Send, Step, Summary
from afpdf.pipeline.remote import Cancellation, replies

STEPS_PER_HELPER = 4  # a helper's start, with opening the file and loading its fonts, costs about two pages
READ_AHEAD_STEPS = 16  # lets a helper run on while another is on a slow page, and bounds the images in memory


def open_document(job: Job) -> PdfDocument:
    return PdfDocument(job.input.content, password=job.password, limits=job.options.limits)


def outcomes(document: PdfDocument, job: Job, steps: Sequence[Step], *, meanwhile: bool = False) -> Iterator[Outcome]:
    """The outcome of each step, in order. With other work to do `meanwhile`, even one step is worth a helper."""
    workers = job.options.workers or 1
    helpers = min(workers, len(steps) // STEPS_PER_HELPER)
    if helpers > 1 or job.guarded or (meanwhile and workers > 1):
        return _from_helpers(job, steps, max(helpers, 1))
    return (_as_if_sent(_take(document, step)) for step in steps)


def send_outcomes(job: Job, stream: IO[bytes], send: Send) -> Summary:
    """The task of a helper."""
    with open_document(job) as document:
        for step in job.steps:
            send(_take(document, step))
    return Summary()


def _take(document: PdfDocument, step: Step) -> Outcome:
    if step.action == "read":
        return Outcome(*document.read_page(step.page, step.image))
    try:
        if step.action == "bitmap":
            return Outcome(picture=document.picture(step.page, step.index))
        return Outcome(picture=document.render(step.page, step.image or ImageSpec(), step.box))
    except DamagedError as error:
        return Outcome(problem=str(error))


def _as_if_sent(outcome: Outcome) -> Outcome:
    """A helper's page arrives with a float in every float's place. A whole number would be written differently."""
    if outcome.page is None:
        return outcome
    return replace(outcome, page=msgspec.msgpack.decode(msgspec.msgpack.encode(outcome.page), type=Page))


def _from_helpers(job: Job, steps: Sequence[Step], count: int) -> Iterator[Outcome]:
    """Deal the steps out in turn, starting now. If this worker fails meanwhile, its helpers end with it."""
    queues = [Queue[Outcome | Exception](READ_AHEAD_STEPS) for _ in range(count)]
    threads = [
        threading.Thread(target=_supervise, args=(job, steps[lane::count], queue), daemon=True)
        for lane, queue in enumerate(queues)
    ]
    for thread in threads:
        thread.start()
    return _gather(queues, threads, len(steps))


def _gather(queues: list[Queue[Outcome | Exception]], threads: list[threading.Thread], total: int) -> Iterator[Outcome]:
    for position in range(total):
        outcome = queues[position % len(queues)].get()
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
