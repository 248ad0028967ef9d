"""`afpdf inspect` and `render`: the commands that save images."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

import msgspec
from msgspec.structs import replace

from afpdf.cli.events import COMPLETE, Events, write_bytes
from afpdf.cli.jobs import OnProgress, finish, job_for, run_one, run_to_memory
from afpdf.files import staging
from afpdf.model.errors import UsageError
from afpdf.model.picture import Picture
from afpdf.pipeline.inputs import to_box, to_ranges
from afpdf.pipeline.messages import Job, SideFile, Summary
from afpdf.pipeline.run import JobRunner
from afpdf.settings import resolve

FORMAT_OF_SUFFIX = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}


def inspect(args: Namespace, events: Events) -> int:
    job, folder = job_for("inspect", args, args.input), Path(args.out)
    with staging(folder, force=args.force) as staged:

        def save(file: SideFile) -> None:
            staged.write(folder / file.name, file.data)

        def run(job: Job, on_progress: OnProgress) -> Summary:
            return JobRunner(job, on_file=save, on_progress=on_progress).isolated()

        summary = run_one(job, args, events, run)
    images = [str(path) for path in staged.paths if path.suffix != ".json"]
    return finish(events, summary, input=args.input, output=args.out, images=images)


def render(args: Namespace, events: Events) -> int:
    if not args.page.isdecimal():
        raise UsageError("--page takes one number.")
    if args.out == "-" and sys.stdout.isatty():
        raise UsageError("An image is binary and is not written to a terminal. Redirect it, or name a file with -o.")
    job = job_for("render", args, args.input)
    if args.out != "-":
        job = replace(job, options=resolve(job.options, {"images.format": _format_of(args.out)}))
    job = replace(job, pages=to_ranges(args.page), box=to_box(args.box.split(",") if args.box else None))
    picture = msgspec.msgpack.decode(run_to_memory(job, args, events)[1], type=Picture)
    if args.out == "-":
        write_bytes(sys.stdout, picture.data)
        return COMPLETE
    with staging(Path(args.out), force=args.force) as staged:
        staged.write(Path(args.out), picture.data)
    size = {"width_px": picture.width_px, "height_px": picture.height_px}
    return events.result({"input": args.input, "output": args.out, "format": picture.format} | size)


def _format_of(name: str) -> str:
    if found := FORMAT_OF_SUFFIX.get(Path(name).suffix.lower()):
        return found
    raise UsageError("The name after -o must end in .png, .jpg or .jpeg, which chooses the format.")
