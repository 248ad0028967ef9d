"""`afpdf export`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from afpdf import batch
from afpdf.cli.events import COMPLETE, FAILED, PARTIAL, Events, write_bytes
from afpdf.cli.jobs import facts, finish, job_for, partial, run_one, run_to_memory
from afpdf.cli.progress import progress
from afpdf.model.errors import AfpdfError, UsageError
from afpdf.pipeline.inputs import describe_pages
from afpdf.pipeline.messages import Summary


def export(args: Namespace, events: Events) -> int:
    source, *others = args.inputs
    if args.format == "doclang" and args.section is not None:
        raise UsageError("An archive holds whole pages. Use --pages, or --section with --markdown, --text or --json.")
    if others or os.path.isdir(source):
        return _export_many(args, events)
    if args.out == "-" or (source == "-" and args.out is None):
        return _export_raw(args, events)
    return _export_one(args, events)


def _export_raw(args: Namespace, events: Events) -> int:
    """Standard output holds the document alone, so only what is amiss becomes an event."""
    if args.format == "doclang" and sys.stdout.isatty():
        raise UsageError("An archive is binary and is not written to a terminal. Redirect it, or name a file with -o.")
    job = job_for(args.format, args, args.inputs[0])
    if args.format == "markdown" and job.options.output.image_files:
        raise UsageError("Images are saved beside a file. Name one with -o, or pass --set output.image_files=false.")
    summary, output = run_to_memory(job, args, events)
    write_bytes(sys.stdout, output)
    if summary.status == "partial":
        return partial(events, summary, {"output": "-"} | facts(summary))
    for diagnostic in summary.diagnostics:
        if diagnostic.severity != "info":
            events.warn(diagnostic.message, code=diagnostic.code, pages=describe_pages(diagnostic.pages))
    return COMPLETE


def _export_one(args: Namespace, events: Events) -> int:
    (source,) = args.inputs
    job = job_for(args.format, args, source)
    if args.out and not os.path.isdir(args.out) and not args.out.endswith(("/", os.sep)):
        output = Path(args.out)
    else:
        named = Path(job.input.name if source == "-" else source)
        output = batch.plan([named], Path(args.out) if args.out else None, batch.SUFFIXES[args.format])[0].output
    where = {"input": source, "output": str(output)}
    if args.skip_existing and output.is_file():
        return events.result(where | {"status": "skipped"})
    summary = run_one(
        job, args, events, lambda job, show: batch.export(job, output, force=args.force, on_progress=show)
    )
    return finish(events, summary, **where, status=summary.status)


def _export_many(args: Namespace, events: Events) -> int:
    if "-" in (*args.inputs, args.out):
        raise UsageError("- stands for one document. Give files or folders, and a folder after -o.")
    if args.out and os.path.isfile(args.out):
        raise UsageError(f"{args.out} is a file. Several documents need a folder after -o.")
    template = job_for(args.format, args, None)
    documents = batch.plan(
        list(map(Path, args.inputs)), Path(args.out) if args.out else None, batch.SUFFIXES[args.format]
    )
    wanted = [document for document in documents if not (args.skip_existing and os.path.isfile(document.output))]
    with progress(events, "documents", as_events=bool(args.log)) as on_progress:
        outcomes = batch.export_all(template, wanted, force=args.force, on_progress=on_progress)
    return _finish_many(events, [_entry(document, outcomes.get(document)) for document in documents])


def _entry(document: batch.Document, outcome: Summary | AfpdfError | None) -> dict[str, Any]:
    if isinstance(outcome, AfpdfError):
        error = {"code": outcome.code, "message": str(outcome)}
        return {"input": str(document.source), "status": "failed", "error": error}
    where = {"input": str(document.source), "output": str(document.output)}
    return where | ({"status": "skipped"} if outcome is None else {"status": outcome.status} | facts(outcome))


def _finish_many(events: Events, entries: list[dict[str, Any]]) -> int:
    counts = Counter(entry["status"] for entry in entries)
    result = {
        "counts": {key: counts[key] for key in ("complete", "partial", "failed", "skipped")},
        "documents": entries,
    }
    if counts["failed"] == len(entries):
        first = entries[0]["error"]
        return events.error(first["code"], f"No document was saved. {first['message']}", FAILED, result=result)
    if counts["failed"] or counts["partial"]:
        trouble = f"Of {len(entries)} documents, {counts['failed']} failed and {counts['partial']} lost pages"
        return events.error("partial", f"{trouble}. The rest were saved; see `result`.", PARTIAL, result=result)
    return events.result(result)
