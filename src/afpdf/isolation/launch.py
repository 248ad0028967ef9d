"""Start and end workers. This module loads before the template starts, so it imports little."""

from __future__ import annotations

import atexit
import os
import socket
import struct
import subprocess
import sys
from contextlib import suppress
from threading import Lock

from afpdf.isolation.channel import Channel

CAN_FORK = hasattr(os, "fork")
EXIT_REPORT = struct.Struct("qq")  # a worker's exit code and its peak resident memory in bytes
FROM_CALLER, FROM_WORKER = b"c", b"w"

ENVIRONMENT = {
    # afpdf does no linear algebra, and thread pools cost start-up time and address space.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    # Keep a freed page bitmap for the next page, which would otherwise fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


def _start_python(module: str, *arguments: object, **streams: object) -> subprocess.Popen[bytes]:
    """Call `module.main` in a new interpreter that finds the same packages as this one and ignores its `__main__`."""
    code = f"import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; from {module} import main; main(*{arguments!r})"
    command = [sys.executable, "-P", "-c", code, *map(os.fspath, sys.path)]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | ENVIRONMENT, **streams)  # type: ignore[call-overload, no-any-return]


class ForkedWorker:
    """A child of the template, which ends it as soon as the `leash` socket closes."""

    def __init__(self, control: socket.socket, origin: bytes) -> None:
        self._data, their_data = socket.socketpair()
        self._leash, their_leash = socket.socketpair()
        for end in (self._data, self._leash):
            end.settimeout(None)  # the caller may have set a default
        self.channel = Channel(self._data.makefile("rb"), self._data.makefile("wb"))
        with their_data, their_leash, suppress(OSError):  # without a template, the channel is at its end
            socket.send_fds(control, [origin], [their_data.fileno(), their_leash.fileno()])

    def kill(self) -> None:
        """End the worker and wake whoever reads from it. Any thread may call this, at any time."""
        for end, how in ((self._leash, socket.SHUT_WR), (self._data, socket.SHUT_RDWR)):
            with suppress(OSError):
                end.shutdown(how)

    def close(self) -> tuple[int, int]:
        """Wait until the worker is gone. Returns its exit code and peak memory in bytes, or zeros."""
        self.kill()
        self.channel.close()
        with self._data, self._leash, suppress(OSError, struct.error):
            return EXIT_REPORT.unpack(self._leash.recv(EXIT_REPORT.size))
        return 0, 0


class SpawnedWorker:
    """A new interpreter, for platforms that cannot fork."""

    def __init__(self, service: str) -> None:
        self._process = _start_python("afpdf.isolation.worker", service, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdout and self._process.stdin
        self.channel = Channel(self._process.stdout, self._process.stdin)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> tuple[int, int]:
        self.kill()
        self.channel.close()
        return self._process.wait(), 0


Worker = ForkedWorker | SpawnedWorker


class Launcher:
    """Starts workers for a service: a module with `preload(everything)` and `serve(request, channel)`."""

    _template: subprocess.Popen[bytes] | None
    _control: socket.socket | None

    def __init__(self, service: str) -> None:
        self._service = service
        self._forget()
        atexit.register(self.stop)
        if CAN_FORK:
            os.register_at_fork(after_in_child=self._forget)

    def warm_up(self) -> None:
        """Start the template unless it runs, and return without waiting for its imports."""
        with self._lock:
            if not CAN_FORK or self._origin == FROM_WORKER or (self._template and self._template.poll() is None):
                return
            self.stop()
            self._control, theirs = socket.socketpair()
            with theirs:
                self._control.settimeout(None)
                ends = (theirs.fileno(), self._control.fileno())
                arguments = (self._service, os.getpid(), *ends)
                self._template = _start_python(
                    "afpdf.isolation.template",
                    *arguments,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    pass_fds=ends,
                )

    def start(self) -> Worker:
        if not CAN_FORK:
            return SpawnedWorker(self._service)
        self.warm_up()
        assert self._control
        return ForkedWorker(self._control, self._origin)

    def adopt(self, control: socket.socket) -> None:
        """In a forked worker: start further workers from the template that this one came from."""
        self._control, self._origin = control, FROM_WORKER

    def stop(self) -> None:
        """End the template. Its workers end when their callers' channels close."""
        if self._template and self._control:
            self._control.close()
            with self._template:  # closing its standard input tells it to end its workers and exit
                self._template = self._control = None

    def _forget(self) -> None:
        """A forked copy of the caller needs a template of its own."""
        self._lock = Lock()
        self._template = self._control = None
        self._origin = FROM_CALLER


launcher = Launcher("afpdf.pipeline.service")
