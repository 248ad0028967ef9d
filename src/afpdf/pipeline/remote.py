"""Run a job in a worker, and turn whatever becomes of the worker into replies or a typed error."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress

import msgspec

from afpdf.isolation.channel import Channel, MessageTooLarge
from afpdf.isolation.launch import launcher
from afpdf.model import errors
from afpdf.model.errors import AfpdfError, EngineCrashError, InternalError, ResourceLimit, TimeLimit
from afpdf.model.options import DEFAULT_MEMORY_BYTES, Limits
from afpdf.pipeline.messages import Failure, Job, Reply, Summary

# Native code that is refused memory aborts. A buffer that doubles is refused once it holds a third of the limit,
# and mapped libraries take their share, so a crash after this much of the limit was in use counts as exhaustion.
EXHAUSTED_SHARE = 0.2
ENVELOPE_BYTES = 1 << 20  # room in a reply beyond the output that it carries

_ERRORS = {kind.code: kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, AfpdfError)}
_decode = msgspec.msgpack.Decoder(Reply).decode


class Cancelled(Exception):
    """The caller gave the job up."""


class Cancellation:
    """Lets another thread end the workers of one or more jobs, present and future."""

    def __init__(self) -> None:
        self.cancelled = False
        self._actions: set[Callable[[], None]] = set()
        self._lock = threading.Lock()

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            for action in self._actions:
                action()

    @contextmanager
    def calling(self, action: Callable[[], None]) -> Iterator[None]:
        """Within the block, cancelling calls `action`."""
        with self._lock:
            if self.cancelled:
                raise Cancelled
            self._actions.add(action)
        try:
            yield
        finally:
            with self._lock:
                self._actions.remove(action)


@contextmanager
def time_limit(limits: Limits, cancellation: Cancellation) -> Iterator[None]:
    """Cancel when the time is up, and raise `TimeLimit` for it."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        cancellation.cancel()

    timer = threading.Timer(limits.timeout_s, expire)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Cancelled:
        if expired.is_set():
            raise TimeLimit.exceeded("The time taken", "timeout_s", limits.timeout_s) from None
        raise
    finally:
        timer.cancel()


def memory_bytes(limits: Limits) -> int:
    return limits.max_memory_bytes or DEFAULT_MEMORY_BYTES


def out_of_memory(limits: Limits) -> ResourceLimit:
    return ResourceLimit.exceeded("The memory needed", "max_memory_bytes", memory_bytes(limits))


def output_too_large(limits: Limits) -> ResourceLimit:
    return ResourceLimit.exceeded("The output", "max_output_bytes", limits.max_output_bytes)


def replies(job: Job, cancellation: Cancellation) -> Generator[Reply, None, None]:
    """The replies of a fresh worker, up to its `Summary`. The worker is gone when this ends, however it ends."""
    worker = launcher.start()
    try:
        with cancellation.calling(worker.kill), suppress(EOFError, OSError, msgspec.DecodeError):
            yield from _converse(worker.channel, job)
            return
    finally:
        exit_code, peak_bytes = worker.close()
    if cancellation.cancelled:
        raise Cancelled
    if sys.platform == "linux" and peak_bytes > EXHAUSTED_SHARE * memory_bytes(job.options.limits):
        raise out_of_memory(job.options.limits)
    raise _crash(exit_code)


def _converse(channel: Channel, job: Job) -> Iterator[Reply]:
    limits = job.options.limits
    channel.send(msgspec.msgpack.encode(job))
    reply = None
    while not isinstance(reply, Summary):
        try:
            reply = _decode(channel.receive(limits.max_output_bytes + ENVELOPE_BYTES))
        except MessageTooLarge:
            raise output_too_large(limits) from None
        if isinstance(reply, Failure):
            raise _ERRORS.get(reply.code, InternalError)(reply.message)
        yield reply


def _crash(exit_code: int) -> EngineCrashError:
    if not exit_code:
        remedy = "Check free memory and the limit on processes, then run `afpdf engine status`."
        return EngineCrashError(f"A worker process could not start or was lost. {remedy}")
    cause = signal.strsignal(-exit_code) if exit_code < 0 else f"exit code {exit_code}"
    return EngineCrashError(
        f"The PDF engine crashed ({cause}). Save the file again from a PDF reader, "
        "or run `afpdf engine install` if every file fails."
    )
