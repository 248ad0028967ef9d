"""The warm template: a process that imports a service once, forks a worker on each request and reads no document.

A request is two sockets. The worker gets the first. The template keeps the second, the leash: when it closes, by
choice or because its holder died, the template kills the worker, reaps it and answers with how it ended.
"""

from __future__ import annotations

import gc
import os
import selectors
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from afpdf.isolation import worker
from afpdf.isolation.channel import Channel
from afpdf.isolation.handles import EXIT_REPORT, ONE_OF_MANY, RECEIVED

# A process forked from the caller keeps the lifeline open, so its death is also looked for at this interval.
PARENT_CHECK_S = 0.5
RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Template:
    def __init__(self, service: str, requests: socket.socket, control: socket.socket, lifeline: socket.socket) -> None:
        self._service = service
        self._requests = requests
        self._control = control  # the callers' end of `requests`, which workers inherit
        self._lifeline = lifeline
        self._leashes: dict[socket.socket, int] = {}
        self._selector = selectors.PollSelector()
        self._has_everything = False

    def run(self) -> None:
        """Serve until the lifeline closes or the parent dies."""
        parent = os.getppid()
        self._preload(everything=False)
        self._selector.register(self._lifeline, selectors.EVENT_READ)
        self._selector.register(self._requests, selectors.EVENT_READ)
        while os.getppid() == parent:
            for key, _ in self._selector.select(PARENT_CHECK_S):
                if key.fileobj is self._lifeline:
                    return
                if key.fileobj is self._requests:
                    self._fork()
                else:
                    self._reap(key.data)

    def close(self) -> None:
        for leash in list(self._leashes):
            self._reap(leash)

    def _preload(self, *, everything: bool) -> None:
        with suppress(Exception):  # each worker meets the same fault, and has a channel to report it on
            import_module(self._service).preload(everything)
        self._has_everything = everything
        gc.freeze()

    def _fork(self) -> None:
        company, descriptors, _, _ = socket.recv_fds(self._requests, 1, 2)
        data, leash = (socket.socket(fileno=descriptor) for descriptor in descriptors)
        data.setblocking(True)
        with suppress(OSError):
            leash.send(RECEIVED)
        if company == ONE_OF_MANY and not self._has_everything:
            self._preload(everything=True)
        with data:
            try:
                pid = os.fork()
            except OSError:  # out of processes or memory: this request fails, and the others go on
                leash.close()
                return
            if pid == 0:
                self._become_worker(data, leash)
        self._leashes[leash] = pid
        self._selector.register(leash, selectors.EVENT_READ, leash)

    def _become_worker(self, data: socket.socket, leash: socket.socket) -> NoReturn:
        try:
            for inherited in (self._requests, self._lifeline, leash, *self._leashes):
                inherited.close()
            worker.template_control = self._control
            worker.run(self._service, Channel(data.makefile("rb"), data.makefile("wb")))
        finally:
            os._exit(1)

    def _reap(self, leash: socket.socket) -> None:
        pid = self._leashes.pop(leash)
        self._selector.unregister(leash)
        os.kill(pid, signal.SIGKILL)
        with suppress(OSError):  # most workers lead no group
            os.killpg(pid, signal.SIGKILL)
        _, status, usage = os.wait4(pid, 0)
        with leash, suppress(OSError):
            leash.send(EXIT_REPORT.pack(os.waitstatus_to_exitcode(status), usage.ru_maxrss * RSS_UNIT_BYTES))


def main(service: str, *descriptors: int) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller decides what Ctrl-C means
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # an ignored SIGCHLD is inherited, and would lose exit codes
    template = Template(service, *(socket.socket(fileno=descriptor) for descriptor in descriptors))
    try:
        template.run()
    finally:
        template.close()
        os._exit(0)
