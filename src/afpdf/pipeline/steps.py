"""Do native work page by page: here, or shared among helper processes. The outcomes are the same either way."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from queue import Queue
from typing import IO

from msgspec.structs import replace

from afpdf.engine.document import PdfDocument
from afpdf.engine.page import failed_page
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.errors import DamagedError, EngineCrashError, InternalError
from afpdf.model.evidence import Page
from afpdf.model.picture import ImageSpec
from afpdf.pipeline.messages import Job, Outcome, Send, Step, Summary
from afpdf.pipeline.remote import Cancellation, replies

PAGES_PER_HELPER = 4  # a helper's start, with opening the file and loading its fonts, costs about two pages
READ_AHEAD_STEPS = 16  # lets a helper run on while another is on a slow page, and bounds the images in memory
MAX_STEPS_MEANWHILE = 200  # the same bound for all helpers while this process has other work: some 60 MB of pages


def open_document(job: Job) -> AbstractContextManager[PdfDocument]:
    """A worker leaves it open, since the end of the process frees it sooner."""
    document = PdfDocument(job.input.content, password=job.password, limits=job.options.limits)
    return nullcontext(document) if job.isolated else document


def outcomes(document: PdfDocument, job: Job, steps: Sequence[Step], *, spare_cores: int = 0) -> Iterator[Outcome]:
    """The outcome of each step, in order. While this process has other work, helpers take them on its `spare_cores`."""
    helpers = min(spare_cores or job.options.workers or 1, len({step.page for step in steps}) // PAGES_PER_HELPER)
    if steps and (helpers > 1 or job.guarded or spare_cores):
        count = max(helpers, 1)
        return _from_helpers(job, steps, count, 1 + MAX_STEPS_MEANWHILE // count if spare_cores else READ_AHEAD_STEPS)
    return (_take(document, step) for step in steps)


def send_outcomes(job: Job, stream: IO[bytes], send: Send) -> Summary:
    """The task of a helper."""
    if job.core is not None:
        with suppress(OSError):  # the core may have been taken away since
            os.sched_setaffinity(0, [job.core])
    pages: list[Page] = []
    with open_document(job) as document:
        for step in job.steps:
            if step.action != "catalog":
                send(outcome := _take(document, step))
                if outcome.page and job.steps[-1].action == "catalog":
                    pages.append(outcome.page)
            elif len(pages) == step.index:
                send(Outcome(catalog=replace(document.evidence(pages), pages=())))
            else:  # this helper took over after a crash
                send(Outcome())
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
        threading.Thread(target=_supervise, args=(replace(job, core=core), share, queue), daemon=True)
        for core, share, queue in zip(_cores_for(count), shares, queues, strict=True)
    ]
    for thread in threads:
        thread.start()
    return _gather([queues[lanes[step.page]] for step in steps], threads)


def _cores_for(count: int) -> Sequence[int | None]:
    """A core each, if the helpers fill the machine. A scheduler may leave those that wake one another on one core."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return cores if len(cores) == count else [None] * count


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
