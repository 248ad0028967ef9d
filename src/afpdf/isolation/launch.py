"""Start the template and its workers. This module loads before the template starts, so it imports little."""

from __future__ import annotations

import atexit
import gc
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from afpdf.isolation import worker
from afpdf.isolation.handles import ALONE, ONE_OF_MANY, ONE_THREAD, ForkedWorker, SpawnedWorker, start_python

CAN_FORK = hasattr(os, "fork")


class Launcher:
    """Starts workers for a service: a module with `preload(everything)` and `serve(request, channel)`."""

    _control: socket.socket | None = None  # carries requests to the template
    _lifeline: socket.socket | None = None  # the template ends when this closes
    _company = ALONE

    def __init__(self, service: str) -> None:
        self._service = service
        self._forget()
        atexit.register(self.stop)
        if CAN_FORK:
            os.register_at_fork(after_in_child=self._forget)

    def warm_up(self, *, by_fork: bool = False) -> None:
        """Start the template unless it runs, and return without waiting for its imports.

        `by_fork` saves an interpreter's start. It is for a process that has just begun: one thread, and no document.
        """
        with self._lock:
            if not CAN_FORK or worker.template_control or self._is_running():
                return
            self.stop()
            requests, control = socket.socketpair()
            lifeline, their_lifeline = socket.socketpair()
            for end in (control, lifeline):
                end.settimeout(None)  # the caller may have set a default
            with requests, their_lifeline:
                descriptors = (requests.fileno(), control.fileno(), their_lifeline.fileno())
                arguments = (self._service, *descriptors)
                if by_fork:
                    self._wait = _fork_template(arguments, lifeline)
                else:
                    self._wait = start_python("afpdf.isolation.template", arguments, descriptors).wait
            self._control, self._lifeline = control, lifeline

    def start(self) -> ForkedWorker | SpawnedWorker:
        if not CAN_FORK:
            return SpawnedWorker(self._service)
        if worker.template_control:
            return ForkedWorker(worker.template_control, ALONE)
        self.warm_up()
        assert self._control
        company, self._company = self._company, ONE_OF_MANY
        return ForkedWorker(self._control, company)

    def expect_many(self) -> None:
        """Spare the first worker from loading what the template will load for the second."""
        self._company = ONE_OF_MANY

    def stop(self) -> None:
        """End the template and its workers, and wait until they are gone."""
        if self._control and self._lifeline:
            with self._control, self._lifeline, suppress(OSError):
                self._lifeline.shutdown(socket.SHUT_WR)
            self._control = self._lifeline = None
            with suppress(ChildProcessError):
                self._wait()

    def _is_running(self) -> bool:
        """The template never writes to the lifeline, so there is something to read only once it has ended."""
        try:
            return bool(self._lifeline and self._lifeline.recv(1, socket.MSG_DONTWAIT))
        except BlockingIOError:
            return True

    def _forget(self) -> None:
        """A forked copy of the caller needs a template of its own."""
        for inherited in filter(None, (self._control, self._lifeline)):
            inherited.close()
        self._lock = Lock()
        self._control = self._lifeline = None


def _fork_template(arguments: tuple[str, int, int, int], lifeline: socket.socket) -> Callable[[], object]:
    """Returns the function that waits for the template's end."""
    if pid := os.fork():
        return lambda: os.waitpid(pid, 0)
    try:
        gc.disable()
        lifeline.close()
        os.environ.update(ONE_THREAD)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in {0, 1, 2} - set(arguments[1:]):
            os.dup2(nowhere, standard)
        from afpdf.isolation.template import main

        main(*arguments)
    finally:
        os._exit(1)


launcher = Launcher("afpdf.pipeline.service")
