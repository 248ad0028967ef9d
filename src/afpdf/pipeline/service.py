"""What a worker process does with a request."""

from __future__ import annotations

import gc
import mmap
import traceback
from importlib import import_module

import msgspec
import numpy as np
from msgspec.structs import replace

from afpdf.isolation.channel import Channel
from afpdf.isolation.worker import end_children_with_this, limit_memory
from afpdf.model.errors import AfpdfError, InternalError
from afpdf.model.options import DocLang
from afpdf.pipeline.messages import Failure, Job, Reply
from afpdf.pipeline.remote import memory_bytes, out_of_memory
from afpdf.pipeline.run import cores
from afpdf.pipeline.tasks import perform

# A worker is short-lived and makes few cycles, so it collects only after this many new containers (some 100 MB).
COLLECT_AFTER_OBJECTS = 1_000_000
# Once glibc has freed a block this large, it keeps smaller ones for reuse. A page's bitmap is then faulted in once.
KEPT_BLOCK_BYTES = 30 << 20
# numpy asks for huge pages for a large array. Freed again, they serve the heap, which spares a third of the faults.
HUGE_HEAP_BYTES = KEPT_BLOCK_BYTES - (2 << 20)
SPARE_BYTES = 64 << 20  # more than any library that a worker loads
LOADED_ON_FIRST_USE = (
    "afpdf.organizer.run",
    "afpdf.render.doclang.package",
    "afpdf.pipeline.exports",
    "afpdf.pipeline.extraction",
    "hashlib",
    "numpy.ma",
    "PIL.ImageOps",
    "PIL.TiffImagePlugin",
    "encodings.utf_16_le",
    "encodings.utf_32_le",
)

_decode = msgspec.msgpack.Decoder(Job).decode
_is_warm = False


def preload(everything: bool) -> None:
    """In the template: load what every document needs, or `everything` that any document may."""
    global _is_warm
    _is_warm = everything
    import_module("afpdf.pipeline.archive")
    bytes(KEPT_BLOCK_BYTES)
    if cores() == 1:  # with more, a worker imports it while a helper reads
        import_module("afpdf.organizer.run")
    if everything:
        import pkgutil

        engine = import_module("afpdf.engine")
        for module in pkgutil.walk_packages(engine.__path__, "afpdf.engine."):
            if module.name != "afpdf.engine.pdfium.build":  # it loads all of pypdfium2, and no document needs it
                import_module(module.name)
        for name in LOADED_ON_FIRST_USE:
            import_module(name)
        import_module("afpdf.engine.preparation").prepare()
        import_module("PIL.Image").preinit()
        import_module("afpdf.render.doclang.schema").official_schema(DocLang().version)


def serve(request: bytes, channel: Channel) -> None:
    def send(reply: Reply) -> None:
        channel.send(msgspec.msgpack.encode(reply))

    job = replace(_decode(request), cold=not _is_warm)
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    gc.enable()
    try:
        limit_memory(memory_bytes(job.options.limits))
        if job.options.ocr.mode != "off":
            end_children_with_this()
        np.empty(HUGE_HEAP_BYTES, np.uint8)
        send(perform(job, send))
    except Exception as error:
        traceback.clear_frames(error.__traceback__)  # frees what a MemoryError's frames still hold
        typed = _typed(error, job)
        send(Failure(typed.code, str(typed).encode(errors="replace").decode()))


def _memory_is_short() -> bool:
    """Near the limit, imports, threads and libraries fail with errors of their own."""
    try:
        mmap.mmap(-1, SPARE_BYTES).close()
    except (OSError, MemoryError):
        return True
    return False


def _typed(error: Exception, job: Job) -> AfpdfError:
    if isinstance(error, AfpdfError):
        return error
    if isinstance(error, MemoryError) or _memory_is_short():
        return out_of_memory(job.options.limits)
    places = [f"{frame.f_globals.get('__name__')}:{line}" for frame, line in traceback.walk_tb(error.__traceback__)]
    fault = f"{type(error).__name__}: {error} (at {[place for place in places if place.startswith('afpdf.')][-1]})"
    if isinstance(error, ImportError):
        return InternalError(f"afpdf is not installed properly. {fault}. Run `afpdf engine install` for the repair.")
    return InternalError(f"afpdf met a fault of its own. {fault}. Please report it with the file.")
