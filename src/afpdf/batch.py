"""Export files and folders: choose each output, and keep the cores busy."""

from __future__ import annotations

import math
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from afpdf.files import staging
from afpdf.isolation.launch import launcher
from afpdf.model.errors import AfpdfError, NotFoundError, OutputFailedError
from afpdf.pipeline.inputs import as_text, to_input
from afpdf.pipeline.messages import Job, Progress, Summary
from afpdf.pipeline.remote import Cancellation
from afpdf.pipeline.run import JobRunner, cores, require_programs

SUFFIXES = {"doclang": ".dclx", "markdown": ".md", "text": ".txt", "json": ".json"}


class Document(NamedTuple):
    source: Path
    output: Path


def find_pdfs(folder: Path) -> Iterator[Path]:
    """PDFs at any depth, in a fixed order. A folder that cannot be listed is yielded too, to fail in the open."""
    unlisted: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unlisted.append):
        folders.sort()
        paths = (Path(parent, name) for name in sorted(names) if is_pdf_name(name))
        yield from (path for path in paths if os.path.isfile(path) or not os.path.exists(path))  # a pipe would block
    yield from (Path(error.filename) for error in unlisted)


def is_pdf_name(name: str) -> bool:
    """macOS leaves a `._` file of attributes beside each file on foreign disks and in ZIP files; that is none."""
    return name.lower().endswith(".pdf") and not name.startswith("._")


def output_name(source: Path, suffix: str) -> Path:
    return source.with_suffix(suffix) if source.suffix.lower() == ".pdf" else source.with_name(source.name + suffix)


def distinct(paths: Iterable[Path]) -> Iterator[Path]:
    """`paths`, numbered where they would be one file on a disk that ignores letter case and accent encoding."""

    def key(path: Path) -> str:
        return unicodedata.normalize("NFC", os.path.abspath(path)).casefold()

    wanted = list(paths)
    reserved, taken = set(map(key, wanted)), set()
    for path in wanted:
        choice, number = path, 1
        while key(choice) in taken or (number > 1 and key(choice) in reserved):
            number += 1
            choice = path.with_stem(f"{path.stem}-{number}")
        taken.add(key(choice))
        yield choice


def plan(inputs: list[Path], out: Path | None, suffix: str) -> list[Document]:
    """An output for each PDF: beside it, or under `out` in the layout of its folder."""
    wanted: dict[str, Document] = {}
    for given in inputs:
        is_folder = os.path.isdir(given)
        for source in find_pdfs(given) if is_folder else [given]:
            relative = source.relative_to(given) if is_folder and source != given else Path(source.name or "source")
            output = output_name(source.parent / relative.name if out is None else out / relative, suffix)
            wanted.setdefault(os.path.abspath(source), Document(source, output))
    if not wanted:
        raise NotFoundError(f"There is no .pdf file in {', '.join(map(str, inputs))}. Check the path.")
    outputs = distinct(document.output for document in wanted.values())
    return [Document(document.source, output) for document, output in zip(wanted.values(), outputs, strict=True)]


def export(
    job: Job,
    output: Path,
    *,
    force: bool,
    on_progress: Callable[[Progress], object] | None = None,
    cancellation: Cancellation | None = None,
) -> Summary:
    """Run `job` into the file `output`, with any side files in a folder beside it."""
    folder = as_text(f"{output.stem}_images")
    with staging(output, force=force) as staged:
        if job.input.path and output.exists() and os.path.samefile(output, job.input.path):
            raise OutputFailedError(f"{output} is the input. Choose another output.")
        with staged.create(output) as stream:
            return JobRunner(
                replace(job, image_folder=folder),
                stream,
                on_file=lambda file: staged.write(output.parent / folder / file.name, file.data),
                on_progress=on_progress,
                cancellation=cancellation,
            ).isolated()


def export_all(
    template: Job, documents: list[Document], *, force: bool, on_progress: Callable[[Progress], object]
) -> dict[Document, Summary | AfpdfError]:
    """Export each document as `template` describes. One that fails does not stop the rest.

    A document gets a share of the cores by its size, so that one long file among short ones is not left to one core.
    """
    require_programs(template)
    if len(documents) > 1:
        launcher.expect_many()
    workers = template.options.workers or cores()
    sizes = {document: 1 + _size(document) for document in documents}
    waiting = sorted(documents, key=sizes.__getitem__, reverse=True)  # so that the last to end is a short one
    total = sum(sizes.values())
    cancellation = Cancellation()
    outcomes: dict[Document, Summary | AfpdfError] = {}

    def export_one(document: Document) -> None:
        options = replace(template.options, workers=math.ceil(workers * sizes[document] / total))
        try:
            job = replace(template, input=to_input(document.source, options.limits), options=options)
            outcomes[document] = export(job, document.output, force=force, cancellation=cancellation)
        except AfpdfError as error:
            outcomes[document] = error
        on_progress(Progress(len(outcomes), len(documents)))

    with ThreadPoolExecutor(workers) as pool:
        try:
            list(pool.map(export_one, waiting))
        except BaseException:
            cancellation.cancel()
            pool.shutdown(cancel_futures=True)
            raise
    return outcomes


def _size(document: Document) -> int:
    return os.path.getsize(document.source) if os.path.isfile(document.source) else 0
