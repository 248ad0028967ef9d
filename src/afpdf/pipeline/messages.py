"""What a caller asks for and what it gets back. Both cross the process boundary as typed MessagePack."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from afpdf.model.diagnostics import Diagnostic
from afpdf.model.evidence import Page, PageStatus
from afpdf.model.geometry import Box
from afpdf.model.options import Options
from afpdf.model.picture import EVERYWHERE, ImageSpec, Picture, Strips

Task = Literal[
    "doclang", "markdown", "text", "json", "result", "outline", "render", "inspect", "organize", "validate", "engine",
    "steps",
]  # fmt: skip
PageRanges = tuple[tuple[int, int | None], ...]  # first and last page; None runs to the end


class Input(Struct, frozen=True):
    """A file's bytes, or its absolute `path` in the file system's encoding."""

    name: str
    data: bytes = b""
    path: bytes | None = None

    @property
    def content(self) -> bytes | Path:
        return self.data if self.path is None else Path(os.fsdecode(self.path))

    @property
    def size(self) -> int:
        return len(self.data) if self.path is None else os.path.getsize(self.path)


class Step(Struct, frozen=True, array_like=True):
    """Native work on one page: a call of the `PdfDocument` method that is named for the action."""

    action: Literal["read", "render", "cut", "picture"]
    page: int
    image: ImageSpec | None = None
    box: Box | None = None
    index: int = 0
    coloured: Strips = EVERYWHERE
    figures_follow: bool = False


class Job(Struct, frozen=True):
    """One task on one input."""

    task: Task
    input: Input
    options: Options
    pages: PageRanges | None = None
    password: str | None = None
    section: str | None = None  # the name of the one section that is wanted
    depth: int | None = None  # of "outline"
    box: Box | None = None  # of "render"
    image_folder: str = ""  # of "markdown": how its links reach the side files
    steps: tuple[Step, ...] = ()  # of "steps"
    reports_progress: bool = False
    isolated: bool = False  # its process ends with it
    cold: bool = False  # its process has yet to import the organizer
    guarded: bool = False  # every step runs in a further process, so that a crash costs that step only


class OutputChunk(Struct, tag=True, array_like=True):
    """Bytes of the main output."""

    offset: Annotated[int, Meta(ge=0)]
    data: bytes


class SideFile(Struct, tag=True, array_like=True):
    """A file that belongs beside the main output. A worker cannot choose its folder."""

    name: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,64}\.(png|jpg|json)\Z")]
    data: bytes


class Progress(Struct, tag=True, array_like=True):
    """Pages read so far."""

    done: int
    total: int


class Outcome(Struct, tag=True, array_like=True):
    """What a `Step` gave. `problem` says why a picture is missing."""

    page: Page | None = None
    picture: Picture | None = None
    problem: str = ""


class Summary(Struct, tag=True, array_like=True):
    """The last reply of a job that succeeded."""

    page_count: int = 0
    statuses: dict[int, PageStatus] = {}
    diagnostics: list[Diagnostic] = []

    @property
    def status(self) -> Literal["complete", "partial"]:
        return "partial" if self.failed_pages else "complete"

    @property
    def failed_pages(self) -> list[int]:
        """Those that could not be read at all, or by the OCR that was asked for."""
        by_ocr = [
            page for diagnostic in self.diagnostics if diagnostic.code == "ocr_failed" for page in diagnostic.pages
        ]
        return sorted({*self.pages_with("failed"), *by_ocr})

    def pages_with(self, *statuses: PageStatus) -> list[int]:
        return [number for number, status in self.statuses.items() if status in statuses]


class Failure(Struct, tag=True, array_like=True):
    """The last reply of a job that raised an `AfpdfError`."""

    code: str
    message: str


Reply = OutputChunk | SideFile | Progress | Outcome | Summary | Failure
Send = Callable[[Reply], None]
