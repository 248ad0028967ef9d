"""What a worker process does with a request."""

from __future__ import annotations

import gc
import os
import traceback
from importlib import import_module

import msgspec

from afpdf.isolation.channel import Channel
from afpdf.isolation.worker import limit_memory
from afpdf.model.errors import AfpdfError, InternalError
from afpdf.pipeline.messages import Failure, Job, Reply
from afpdf.pipeline.remote import memory_bytes, out_of_memory
from afpdf.pipeline.tasks import perform

# A worker is short-lived and makes few cycles, so it collects only after this many new containers (some 100 MB).
COLLECT_AFTER_OBJECTS = 1_000_000

_decode = msgspec.msgpack.Decoder(Job).decode


def preload(everything: bool) -> None:
    """In the template: load what every document needs, or `everything` that any document may."""
    import_module("afpdf.pipeline.archive")
    if everything:
        for module in ("pikepdf", "afpdf.pipeline.exports", "afpdf.pipeline.extraction"):
            import_module(module)


def serve(request: bytes, channel: Channel) -> None:
    def send(reply: Reply) -> None:
        channel.send(msgspec.msgpack.encode(reply))

    job = _decode(request)
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    gc.enable()
    try:
        limit_memory(memory_bytes(job.options.limits))
        send(perform(job, send))
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # frees what a MemoryError's frames still hold
        typed = _typed(error, job)
        send(Failure(typed.code, str(typed).encode(errors="replace").decode()))


def _typed(error: Exception, job: Job) -> AfpdfError:
    if isinstance(error, AfpdfError):
        return error
    if isinstance(error, MemoryError):
        return out_of_memory(job.options.limits)
    place = traceback.extract_tb(error.__traceback__)[-1]
    fault = f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}:{place.lineno})"
    if isinstance(error, ImportError):
        return InternalError(f"afpdf is not installed properly. {fault}. Run `afpdf engine install` for the repair.")
    return InternalError(f"afpdf met a fault of its own. {fault}. Please report it with the file.")
