"""Show how far a long job has come: a bar on a terminal, or events on request."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from afpdf.cli.events import Events
from afpdf.pipeline.messages import Progress

BAR_AFTER_S = 0.5  # a quicker job ends before a bar could be read


@contextmanager
def progress(events: Events, unit: str, *, as_events: bool) -> Iterator[Callable[[Progress], None]]:
    """Yields the function that takes each update, from any thread."""
    started, lock = time.monotonic(), threading.Lock()
    draw: Callable[[Progress], None] | None = None

    def update(state: Progress) -> None:
        nonlocal draw
        with lock:
            if as_events:
                events.progress(message=f"{state.done} of {state.total} {unit}", done=state.done, total=state.total)
            elif sys.stderr.isatty() and time.monotonic() - started > BAR_AFTER_S:
                draw = draw or stack.enter_context(_bar(unit))
                draw(state)

    with ExitStack() as stack:
        yield update


@contextmanager
def _bar(unit: str) -> Iterator[Callable[[Progress], None]]:
    from rich import console
    from rich import progress as bars

    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), unit, bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(unit)
        yield lambda state: bar.update(task, completed=state.done, total=state.total)
