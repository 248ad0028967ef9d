"""`afpdf extract`, `outline`, `organize` and `validate`: the commands that answer with what they read."""

from __future__ import annotations

import json
from argparse import Namespace

from msgspec.structs import replace

from afpdf.cli.events import Events
from afpdf.cli.jobs import finish, job_for, partial, run_to_memory
from afpdf.model.errors import UsageError
from afpdf.pipeline.inputs import describe_pages
from afpdf.pipeline.messages import Task


def extract(args: Namespace, events: Events) -> int:
    return _report("json", args, events)


def outline(args: Namespace, events: Events) -> int:
    if args.depth is not None and args.depth < 1:
        raise UsageError("--depth counts levels from 1.")
    summary, output = run_to_memory(replace(job_for("outline", args, args.input), depth=args.depth), args, events)
    pages = {status: describe_pages(summary.pages_with(status)) for status in dict.fromkeys(summary.statuses.values())}
    return finish(events, summary, page_statuses=pages, **json.loads(output))


def organize(args: Namespace, events: Events) -> int:
    return _report("organize", args, events)


def _report(task: Task, args: Namespace, events: Events) -> int:
    summary, report = run_to_memory(job_for(task, args, args.input), args, events)
    if summary.status == "partial":
        return partial(events, summary, json.loads(report))
    return events.encoded_result(report)


def validate(args: Namespace, events: Events) -> int:
    _, output = run_to_memory(job_for("validate", args, args.input), args, events)
    problems = json.loads(output)
    if errors := [problem for problem in problems if problem["severity"] == "error"]:
        message = f"The archive is invalid. The first of {len(errors)} errors in `problems`: {errors[0]['message']}"
        return events.error("invalid_archive", message, input=args.input, problems=problems)
    return events.result({"input": args.input, "valid": True, "problems": problems})
