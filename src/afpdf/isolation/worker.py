"""The life of a worker: one request, one answer, and no longer than its caller."""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import NoReturn

from afpdf.isolation.channel import Channel

M_ARENA_MAX = -8
THREAD_STACK_BYTES = 1 << 20  # a worker's threads only wait and import; the default would use up address space
WORK_STACK_BYTES = 8 << 20  # for a thread that does more: as much as the main thread has
# A thread that takes a helper's reply needs several turns. At Python's 5 ms, the helper would wait most of the time.
THREAD_TURN_S = 0.0005

# In a forked worker: carries requests for further workers to the template that this one came from.
template_control: socket.socket | None = None


def limit_memory(address_space_bytes: int) -> None:
    """Cap this process on Linux, the only platform that enforces it. A lower limit that is in force stays."""
    if sys.platform == "linux":
        import ctypes
        import resource

        with suppress(AttributeError):  # glibc would reserve 64 MiB of the address space for each thread
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or address_space_bytes < soft:
            resource.setrlimit(resource.RLIMIT_AS, (address_space_bytes, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash is reported, not dumped into the user's folder


def end_children_with_this() -> None:
    """Lead a process group, which ends as a whole. For a worker that starts programs of its own."""
    if hasattr(os, "setpgid"):
        os.setpgid(0, 0)


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Do `work` in a thread during the block, and wait for it. Even after a failure, since it may be sending."""
    errors: list[Exception] = []

    def attempt() -> None:
        try:
            work()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    usual = threading.stack_size(WORK_STACK_BYTES)
    thread.start()
    threading.stack_size(usual)
    try:
        yield
    finally:
        thread.join()
    if errors:
        raise errors[0]


def _exit_with_caller(channel: Channel) -> NoReturn:
    try:
        channel.receive(0)  # nothing follows the request, so this returns when the caller has gone
    finally:
        with suppress(OSError, AttributeError):  # unless this leads no group, or the platform has none
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)


def run(service: str, channel: Channel) -> NoReturn:
    request = channel.receive(sys.maxsize)
    serve = import_module(service).serve  # first: on Windows, numpy does not load while a thread waits on a pipe
    threading.stack_size(THREAD_STACK_BYTES)
    sys.setswitchinterval(THREAD_TURN_S)
    threading.Thread(target=_exit_with_caller, args=(channel,), daemon=True).start()
    serve(request, channel)
    os._exit(0)


def main(service: str) -> NoReturn:
    """Serve over standard input and output, which a library's stray print must not reach."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a library that loads asks about it, and Windows would make it wait
    os.dup2(2, 1)
    run(service, channel)
