"""Export a folder or an object-store prefix on a Ray cluster. Needs the `ray` extra."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import ray
from pyarrow import fs

from afpdf import batch
from afpdf.files import staging
from afpdf.model.errors import AfpdfError, NotFoundError, OutputExistsError, OutputFailedError
from afpdf.model.options import Options
from afpdf.pipeline.inputs import describe_pages, to_input
from afpdf.pipeline.messages import Input, Job, Summary
from afpdf.pipeline.run import JobRunner
from afpdf.settings import OptionsLike, resolve

DOCUMENTS_PER_TASK = 8  # enough to outweigh scheduling, and few enough to spread a small folder
MIN_TASKS = 64


def export_doclang(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    options: OptionsLike = None,
    *,
    password: str | None = None,
    force: bool = False,
    skip_existing: bool = False,
) -> ray.data.Dataset:
    """Write an archive under `out` for each PDF under `source`, and return a table with a row for each.

    Both are folders that every node can reach, or URIs such as `s3://bucket/prefix`.
    """
    resolved = resolve(options)
    job = Job("doclang", Input(""), resolve(resolved, {"workers": resolved.workers or 1}), password=password)
    (source_store, source_root), (out_store, out_root) = _locate(source), _locate(out)
    rows = _plan(source_store, source_root, out_root)
    # Decided now, so that a task that Ray runs again does not stumble on its own archives.
    found = out_store.get_file_info([row["output"] for row in rows])
    rows = [row | {"existed": file.is_file} for row, file in zip(rows, found, strict=True)]
    exporter = Exporter(source_store, out_store, job, force, skip_existing)
    tasks = min(len(rows), max(MIN_TASKS, len(rows) // DOCUMENTS_PER_TASK))
    return ray.data.from_items(rows, override_num_blocks=tasks).map(exporter.export).materialize()


def _locate(place: str | os.PathLike[str]) -> tuple[fs.FileSystem, str]:
    if "://" in str(place):
        store, root = fs.FileSystem.from_uri(str(place))
        return store, root
    return fs.LocalFileSystem(), Path(place).resolve().as_posix()


def _plan(store: fs.FileSystem, root: str, out_root: str) -> list[dict[str, Any]]:
    found = store.get_file_info(fs.FileSelector(root, recursive=True, allow_not_found=True))
    sources = sorted(file.path for file in found if file.is_file and batch.is_pdf_name(file.base_name))
    if not sources:
        raise NotFoundError(f"There is no .pdf file under {root}. Check the path.")
    outputs = batch.distinct(
        Path(out_root, PurePosixPath(path).relative_to(root)).with_suffix(".dclx") for path in sources
    )
    return [{"input": source, "output": output.as_posix()} for source, output in zip(sources, outputs, strict=True)]


class Exporter(msgspec.Struct):
    """What each Ray task needs to export its documents."""

    source_store: fs.FileSystem
    out_store: fs.FileSystem
    job: Job
    force: bool
    skip_existing: bool

    def export(self, row: dict[str, Any]) -> dict[str, Any]:
        """The document's row. Every column has a value of one type, so that the table has one schema."""
        summary, status, code, message = Summary(), "skipped", "", ""
        try:
            if self._is_wanted(row["output"], row["existed"]):
                run = JobRunner(msgspec.structs.replace(self.job, input=self._read(row["input"], self.job.options)))
                summary = run.isolated()
                self._write(row["output"], run.output())
                status = summary.status
        except AfpdfError as error:
            status, code, message = "failed", error.code, str(error)
        except OSError as error:
            status, code, message = "failed", OutputFailedError.code, f"Cannot write the archive: {error}"
        return {
            "input": row["input"],
            "output": row["output"],
            "status": status,
            "error_code": code,
            "error_message": message,
            "page_count": summary.page_count,
            "failed_pages": describe_pages(summary.failed_pages),
            "pages_without_text": describe_pages(summary.pages_with("scanned", "unreadable_text")),
            "diagnostics": msgspec.json.encode(summary.diagnostics).decode(),
        }

    def _is_wanted(self, output: str, exists: bool) -> bool:
        if exists and not (self.force or self.skip_existing):
            raise OutputExistsError(f"{output} exists. Pass force=True or skip_existing=True.")
        return not (exists and self.skip_existing)

    def _read(self, path: str, options: Options) -> Input:
        try:
            with self.source_store.open_input_stream(path) as stream:
                return to_input(stream, options.limits, PurePosixPath(path).name)
        except OSError as error:
            raise NotFoundError(f"Cannot read {path}: {error}. Check that every node can reach it.") from None

    def _write(self, path: str, data: bytes) -> None:
        if isinstance(self.out_store, fs.LocalFileSystem):
            with staging(Path(path), force=True) as staged:
                staged.write(Path(path), data)
        else:
            with self.out_store.open_output_stream(path) as stream:  # an object appears whole or not at all
                stream.write(data)
