"""A caller's hold on one worker: its `channel`, `kill` from any thread, and `close` when done."""

from __future__ import annotations

import os
import select
import socket
import struct
import subprocess
import sys
from contextlib import suppress

from afpdf.isolation.channel import Channel

EXIT_REPORT = struct.Struct("qq")  # a worker's exit code and its peak resident memory in bytes
# A request says whether other documents come before or after it, which makes it worth loading all that any may need.
ALONE, ONE_OF_MANY, RECEIVED = b"a", b"m", b"r"
# afpdf does no linear algebra, and thread pools cost start-up time and address space.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def start_python(
    module: str, arguments: tuple[object, ...], descriptors: tuple[int, ...] = (), streams: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Call `module.main` in a new interpreter that finds the same packages as this one and ignores its `__main__`."""
    code = f"import gc, sys; gc.disable(); sys.path[:] = sys.argv[1:]; from {module} import main; main(*{arguments!r})"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, *sys.path],
        stdin=streams,
        stdout=streams,
        stderr=subprocess.DEVNULL,
        pass_fds=descriptors,
        env=os.environ | ONE_THREAD,
    )


class ForkedWorker:
    """A child of the template, which ends it as soon as the `leash` socket closes."""

    def __init__(self, control: socket.socket, company: bytes) -> None:
        self._data, their_data = socket.socketpair()
        self._leash, their_leash = socket.socketpair()
        for end in (self._data, self._leash):
            end.settimeout(None)  # the caller may have set a default
        self.channel = Channel(self._data.makefile("rb"), self._data.makefile("wb"))
        with their_data, their_leash, suppress(OSError):  # without a template, the channel is at its end
            socket.send_fds(control, [company], [their_data.fileno(), their_leash.fileno()])
            # macOS loses sockets that are closed while in transit. `control` is readable once the template is gone.
            arrival = select.poll()
            for end in (self._leash, control):
                arrival.register(end, select.POLLIN)
            if self._leash.fileno() in dict(arrival.poll()):
                self._leash.recv(len(RECEIVED))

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
        self._process = start_python("afpdf.isolation.worker", (service,), streams=subprocess.PIPE)
        assert self._process.stdout and self._process.stdin
        self.channel = Channel(self._process.stdout, self._process.stdin)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> tuple[int, int]:
        self.kill()
        self.channel.close()
        return self._process.wait(), 0
