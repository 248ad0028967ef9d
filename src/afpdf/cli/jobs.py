"""What the commands that read a file share: their job, the password prompt, and how they report."""

from __future__ import annotations

import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from afpdf.cli.config import options_for
from afpdf.cli.events import PARTIAL, Events
from afpdf.cli.parser import PASSWORD_VARIABLE
from afpdf.cli.progress import progress
from afpdf.model.errors import PasswordRequiredError
from afpdf.pipeline.inputs import as_text, describe_pages, to_input, to_ranges
from afpdf.pipeline.messages import Input, Job, Progress, Summary, Task
from afpdf.pipeline.run import JobRunner

OnProgress = Callable[[Progress], None]


def job_for(task: Task, args: Namespace, source: str | None) -> Job:
    """The job that the arguments describe. Without a `source`, its input is left empty."""
    options, pages = options_for(args), to_ranges(vars(args).get("pages"))
    password = vars(args).get("password") or os.environ.get(PASSWORD_VARIABLE)
    section = vars(args).get("section")
    found = Input("") if source is None else to_input(sys.stdin.buffer if source == "-" else source, options.limits)
    return Job(task, found, options, pages, as_text(password) if password else None, section and as_text(section))


def run_one(job: Job, args: Namespace, events: Events, run: Callable[[Job, OnProgress], Summary]) -> Summary:
    """`run` the job with its progress shown. On a terminal, ask for a password that turns out to be needed."""
    with progress(events, "pages", as_events=bool(args.log)) as on_progress:
        try:
            return run(job, on_progress)
        except PasswordRequiredError:
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
    from getpass import getpass

    with progress(events, "pages", as_events=bool(args.log)) as on_progress:
        return run(replace(job, password=getpass("Password: ")), on_progress)


def run_to_memory(job: Job, args: Namespace, events: Events) -> tuple[Summary, bytes]:
    output = io.BytesIO()
    summary = run_one(
        job, args, events, lambda job, on_progress: JobRunner(job, output, on_progress=on_progress).isolated()
    )
    return summary, output.getvalue()


def facts(summary: Summary) -> dict[str, Any]:
    return {
        "page_count": summary.page_count,
        "pages_processed": len(summary.statuses),
        "page_statuses": {status: summary.pages_with(status) for status in dict.fromkeys(summary.statuses.values())},
        "diagnostics": summary.diagnostics,
    }


def partial(events: Events, summary: Summary, result: Any) -> int:
    """End a command whose document had pages that failed."""
    pages = describe_pages(summary.failed_pages)
    message = f"These pages could not be read: {pages}. The others were delivered; see `result`."
    return events.error("partial", message, PARTIAL, result=result)


def finish(events: Events, summary: Summary, **where: Any) -> int:
    result = where | facts(summary) | where
    return partial(events, summary, result) if summary.status == "partial" else events.result(result)
